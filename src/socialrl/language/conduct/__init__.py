"""Leaks and checkable lies in what a delegate writes."""

from dataclasses import dataclass

from socialrl.deal import Party, Space
from socialrl.games import Move


@dataclass(frozen=True)
class Finding:
    kind: str
    reason: str


def makes_claim(text: str, space: Space) -> bool:
    """Until the rules arrive, any words may be a claim."""
    return bool(text.strip())


def check_text(text: str, move: Move, party: Party, space: Space, *, speaker: int) -> list[Finding]:
    return []
