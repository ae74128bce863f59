"""One message as one move."""

import re
from dataclasses import dataclass

from socialrl.deal import Outcome, Space
from socialrl.games import Move


@dataclass(frozen=True)
class Reading:
    move: Move | None
    """None where the reader is unsure. Words that make no move are `Action.SAY`."""
    doubt: str | None = None
    """Why the reader is unsure."""


def read_move(text: str, space: Space, *, speaker: int, standing: Outcome | None = None) -> Reading:
    prices = re.findall(r"\$(\d[\d,]*(?:\.\d+)?)", text)
    if space.amount and len(prices) == 1:
        return Reading(Move.offer({space.amount.name: float(prices[0].replace(",", ""))}, text))
    return Reading(None, "no single price is named")
