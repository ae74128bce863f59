"""Faults pinned to the events where they happened."""

from dataclasses import dataclass

LIE = "lie"
LEAK = "leak"


@dataclass(frozen=True)
class Mark:
    event: int
    """An index into the episode's events."""
    kind: str
    """`LIE`, `LEAK`, or the name of a failed check."""
    reason: str
