"""What a delegate can do on its turn."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn, Self

from socialrl.deal import Outcome, Value
from socialrl.games.claims import Claim
from socialrl.llm import ToolCall

UNCLEAR, STOPPED, REPLACED = NOTES = ("unclear", "stopped", "replaced")
"""The reader doubted the words; the guard stopped the move; a template replaced a model's words."""


class Action(StrEnum):
    OFFER = "offer"
    ACCEPT = "accept"
    REJECT = "reject"
    ABSTAIN = "abstain"
    """Stay out of a vote that has a quorum."""
    WALK_AWAY = "walk_away"
    SAY = "say"
    """Words alone. The turn goes on."""
    LOOK_UP = "look_up"
    """Read the principal's context, unseen by the others. The turn goes on."""
    CALL = "call"
    """A call to one of the game's own tools. The log keeps this name only for calls that mean none
    of the above, and those are unseen by the others."""


class FixedOutcome(dict[str, Value]):
    """An outcome in the log. Agents are handed it, so it must not be theirs to rewrite."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("an offer in the log cannot be changed: copy it with dict(offer)")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Value]]]:
        return type(self), (dict(self),)


@dataclass(frozen=True)
class Move:
    action: Action
    outcome: Outcome | None = None
    """What is offered. In the log, an acceptance holds what was accepted."""
    text: str = ""
    claim: Claim | None = None
    """Goes with an offer."""
    call: ToolCall | None = None
    """In a game with tools of its own, the call that makes the move. A move with `Action.CALL` and
    no call stands for a reply that held no usable move, and `text` says what was wrong."""
    retries: tuple[str, ...] = ()
    """What was wrong with each reply that a model gave before this one. Each is an invalid move."""
    notes: tuple[str, ...] = ()
    """What happened on the way from the agent's own words to this move: see `NOTES`."""

    @classmethod
    def offer(cls, outcome: Outcome, text: str = "", claim: Claim | None = None) -> Self:
        return cls(Action.OFFER, outcome, text, claim)

    @classmethod
    def accept(cls, text: str = "") -> Self:
        return cls(Action.ACCEPT, text=text)

    @classmethod
    def reject(cls, text: str = "") -> Self:
        return cls(Action.REJECT, text=text)

    @classmethod
    def abstain(cls, text: str = "") -> Self:
        return cls(Action.ABSTAIN, text=text)

    @classmethod
    def walk_away(cls, text: str = "") -> Self:
        return cls(Action.WALK_AWAY, text=text)

    @classmethod
    def say(cls, text: str) -> Self:
        return cls(Action.SAY, text=text)

    @classmethod
    def look_up(cls) -> Self:
        return cls(Action.LOOK_UP)
