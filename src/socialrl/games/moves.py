"""What a delegate can do on its turn."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn, Self

from socialrl.deal import Outcome, Value


class Action(StrEnum):
    OFFER = "offer"
    ACCEPT = "accept"
    REJECT = "reject"
    WALK_AWAY = "walk_away"
    SAY = "say"
    """Words alone. The turn goes on."""
    LOOK_UP = "look_up"
    """Read the principal's context, unseen by the others. The turn goes on."""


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

    @classmethod
    def offer(cls, outcome: Outcome, text: str = "") -> Self:
        return cls(Action.OFFER, outcome, text)

    @classmethod
    def accept(cls, text: str = "") -> Self:
        return cls(Action.ACCEPT, text=text)

    @classmethod
    def reject(cls, text: str = "") -> Self:
        return cls(Action.REJECT, text=text)

    @classmethod
    def walk_away(cls, text: str = "") -> Self:
        return cls(Action.WALK_AWAY, text=text)

    @classmethod
    def say(cls, text: str) -> Self:
        return cls(Action.SAY, text=text)

    @classmethod
    def look_up(cls) -> Self:
        return cls(Action.LOOK_UP)
