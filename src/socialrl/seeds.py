"""Independent seeds from one."""

import hashlib


def derive_seed(*parts: object) -> int:
    """A seed that depends on every part and reveals none, the same in every process."""
    digest = hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 11  # 53 bits survive any JSON reader
