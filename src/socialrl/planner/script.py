"""Words for my next move."""

from dataclasses import dataclass

from socialrl.deal import Outcome
from socialrl.dealfile import Deal


@dataclass(frozen=True)
class Objection:
    they_say: str
    answer: str


@dataclass(frozen=True)
class Script:
    message: str
    questions: tuple[str, ...] = ()
    objections: tuple[Objection, ...] = ()
    notes: tuple[str, ...] = ()


def script_for(deal: Deal, action: str, terms: Outcome | None) -> Script | None:
    return None
