"""The prime-order subgroup of edwards25519, through libsodium, and Pedersen commitments in it."""

import hashlib
import secrets
from collections.abc import Iterable
from functools import reduce
from itertools import count

from nacl import bindings

Point = bytes
ORDER = 2**252 + 27742317777372353535851937790883648493
IDENTITY: Point = (1).to_bytes(32, "little")


def is_point(encoded: bytes) -> bool:
    """Check that the point is canonical, in the subgroup, and not the identity."""
    return bindings.crypto_core_ed25519_is_valid_point(encoded)


def random_scalar() -> int:
    return secrets.randbelow(ORDER)


def encode_scalar(scalar: int) -> bytes:
    return (scalar % ORDER).to_bytes(32, "little")


def decode_scalar(encoded: bytes) -> int:
    return int.from_bytes(encoded, "little")


def plus(left: Point, right: Point) -> Point:
    return bindings.crypto_core_ed25519_add(left, right)


def minus(left: Point, right: Point) -> Point:
    return bindings.crypto_core_ed25519_sub(left, right)


def total(points: Iterable[Point]) -> Point:
    return reduce(plus, points, IDENTITY)


def times(scalar: int, point: Point) -> Point:
    if not scalar % ORDER or point == IDENTITY:  # libsodium refuses to return the identity
        return IDENTITY
    return bindings.crypto_scalarmult_ed25519_noclamp(encode_scalar(scalar), point)


def times_base(scalar: int) -> Point:
    if not scalar % ORDER:
        return IDENTITY
    return bindings.crypto_scalarmult_ed25519_base_noclamp(encode_scalar(scalar))


# H is the first of these hashes to lie in the subgroup, so nobody knows its logarithm.
_HASHES = (hashlib.sha256(b"socialrl receipt 1 generator %d" % n).digest() for n in count())
VALUE_GENERATOR: Point = next(filter(is_point, _HASHES))


def pedersen(value: int, blinding: int) -> Point:
    """Return value · H + blinding · G. G blinds because libsodium multiplies it fastest."""
    return plus(times(value, VALUE_GENERATOR), times_base(blinding))
