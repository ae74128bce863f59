"""Derive independent seeds from one."""

import hashlib


def derive_seed(*parts: object) -> int:
    """Hash the parts into a seed that reveals none of them and is the same in every process."""
    digest = hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 11  # 53 bits survive any JSON reader
