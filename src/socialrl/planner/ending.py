"""How the talks ended, if they have."""

from dataclasses import dataclass
from typing import Literal

from socialrl.deal import Outcome
from socialrl.dealfile import Deal


@dataclass(frozen=True)
class Ending:
    status: Literal["agreed", "ended"]
    terms: Outcome | None
    gain: float
    summary: str


def ending_of(deal: Deal) -> Ending | None:
    return None
