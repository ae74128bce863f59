"""Non-interactive proofs that commitments each hold a value in [0, 2^bits).

A commitment is split into one for each bit, Cᵢ = bᵢ · 2ⁱH + rᵢG. Each comes with a Schnorr proof
that Cᵢ or Cᵢ − 2ⁱH is a multiple of G (Cramer, Damgård and Schoenmakers, 1994). All share one
Fiat–Shamir challenge.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from socialrl.receipts.curve import (
    ORDER,
    VALUE_GENERATOR,
    Point,
    decode_scalar,
    encode_scalar,
    is_point,
    minus,
    plus,
    random_scalar,
    times,
    times_base,
    total,
)

BYTES_A_BIT = 128
"""The bit's commitment, the challenge for the branch "0", and both branches' responses."""


class Range(NamedTuple):
    commitment: Point
    bits: int


class Opening(NamedTuple):
    value: int
    blinding: int


class RangeProofs(NamedTuple):
    challenge: bytes
    ranges: list[bytes]


class ProofError(Exception):
    """A proof does not hold, or cannot be made. The message says why."""


def prove_ranges(
    statement: bytes, ranges: Sequence[Range], openings: Sequence[Opening]
) -> RangeProofs:
    """Prove the ranges. A value outside its range gives a proof that does not verify."""
    provers = [
        _bit_provers(opening, each.bits) for each, opening in zip(ranges, openings, strict=True)
    ]
    challenge = _challenge(statement, ranges, [bit.announced for bits in provers for bit in bits])
    answers = [b"".join(bit.answer(challenge) for bit in bits) for bits in provers]
    return RangeProofs(encode_scalar(challenge), answers)


def check_ranges(statement: bytes, ranges: Sequence[Range], proofs: RangeProofs) -> None:
    if [len(proof) for proof in proofs.ranges] != [each.bits * BYTES_A_BIT for each in ranges]:
        raise ProofError("the proof is not of the size that these terms need")
    challenge, announced = _scalar(proofs.challenge), []
    for each, proof in zip(ranges, proofs.ranges, strict=True):
        bits = [proof[at : at + BYTES_A_BIT] for at in range(0, len(proof), BYTES_A_BIT)]
        if not all(is_point(bit[:32]) for bit in bits):
            raise ProofError("the proof holds a point that is not in the group")
        if total(bit[:32] for bit in bits) != each.commitment:
            raise ProofError("the proof is not about these terms and this commitment")
        announced += [_announced(bit, place, challenge) for place, bit in enumerate(bits)]
    if _challenge(statement, ranges, announced) != challenge:
        raise ProofError("the proof, or something that it covers, has been changed")


class _BitProver:
    """Proves the true branch, and simulates the other from a challenge chosen beforehand."""

    def __init__(self, bit: int, place: int, blinding: int) -> None:
        self._bit, self._blinding, self._nonce = bit, blinding, random_scalar()
        self._other_challenge, self._other_response = random_scalar(), random_scalar()
        zero = times_base(blinding)
        self._commitment = (zero, plus(zero, _power(place)))[bit]
        true = times_base(self._nonce)
        simulated = plus(
            times_base(self._other_response - self._other_challenge * blinding),
            times(self._other_challenge * (1 - 2 * bit), _power(place)),
        )
        self.announced = self._commitment + (simulated + true if bit else true + simulated)

    def answer(self, challenge: int) -> bytes:
        own = challenge - self._other_challenge
        response = self._nonce + own * self._blinding
        scalars = (
            (self._other_challenge, self._other_response, response)
            if self._bit
            else (own, response, self._other_response)
        )
        return self._commitment + b"".join(map(encode_scalar, scalars))


def _bit_provers(opening: Opening, bits: int) -> list[_BitProver]:
    blindings = [random_scalar() for _ in range(bits - 1)]
    blindings.append(opening.blinding - sum(blindings))
    return [_BitProver(opening.value >> n & 1, n, r) for n, r in enumerate(blindings)]


def _announced(bit: bytes, place: int, challenge: int) -> bytes:
    """Return what the prover must have announced for these responses to be right."""
    commitment = bit[:32]
    if_zero, zero_response, one_response = (_scalar(bit[at : at + 32]) for at in (32, 64, 96))
    zero = minus(times_base(zero_response), times(if_zero, commitment))
    lowered = minus(commitment, _power(place))
    one = minus(times_base(one_response), times(challenge - if_zero, lowered))
    return commitment + zero + one


def _challenge(statement: bytes, ranges: Sequence[Range], announced: Sequence[bytes]) -> int:
    """Hash the transcript. Each part has a fixed size or a count, so it is unambiguous."""
    parts = [b"socialrl receipt 1 challenge", hashlib.sha512(statement).digest()]
    parts.append(len(ranges).to_bytes(4, "little"))
    parts += [each.commitment + each.bits.to_bytes(4, "little") for each in ranges]
    return decode_scalar(hashlib.sha512(b"".join([*parts, *announced])).digest()) % ORDER


def _scalar(encoded: bytes) -> int:
    if (scalar := decode_scalar(encoded)) >= ORDER:
        raise ProofError("the proof holds a scalar that is not reduced")
    return scalar


@cache
def _power(place: int) -> Point:
    return times(2**place, VALUE_GENERATOR)
