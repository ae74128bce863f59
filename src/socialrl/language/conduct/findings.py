"""What a check reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str
    """`LEAK` or `LIE`."""
    reason: str
