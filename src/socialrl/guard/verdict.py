"""What the guard answers."""

from dataclasses import dataclass
from typing import Literal

from socialrl.dealfile import Talk

Decision = Literal["allow", "block", "ask"]
Kind = Literal["limit", "must_have", "invalid", "leak", "lie", "mismatch", "unclear"]


@dataclass(frozen=True)
class Objection:
    kind: Kind
    reason: str
    certain: bool = True
    """If not, it is for a person to judge."""


@dataclass(frozen=True)
class Verdict:
    """For your side only: a reason may name what must not be sent."""

    decision: Decision
    reason: str
    findings: tuple[Objection, ...] = ()
    """All that stands against the move, the certain objections first."""
    warnings: tuple[str, ...] = ()
    """Ways in which the move gives up more than it needs to. They stop nothing."""
    counter: Talk | None = None
    """An offer, with words, to send in place of a move that was stopped or warned of."""


def doubt(reason: str, kind: Kind = "unclear") -> Objection:
    return Objection(kind, reason, certain=False)
