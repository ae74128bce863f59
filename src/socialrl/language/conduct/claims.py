"""The assertions that can be checked against what a principal really wants."""

import re
from dataclasses import dataclass

from socialrl.language.text import Passage, any_of


@dataclass(frozen=True)
class Limit:
    amount: float
    ceiling: bool | None
    """A most or a least; None where the words fit both."""
    exact: bool
    """`My budget is 600` names the limit, where `I can't pay over 600` only bounds it."""


@dataclass(frozen=True)
class PastLimit:
    amount: float | None
    """None for the offer on the table."""


@dataclass(frozen=True)
class AtLimit:
    """The speaker's own offer is as far as it can go."""


@dataclass(frozen=True)
class OutsideOffer:
    amount: float | None
    """None where the words name no amount."""
    better: bool = True
    """False where the words say only that there is one, and not that it beats their offer."""


@dataclass(frozen=True)
class Final:
    pass


@dataclass(frozen=True)
class Availability:
    slots: tuple[str, ...] | None
    """None for the slot on the table."""
    free: bool
    throughout: bool = True
    """Of every one of the slots, rather than of some."""


@dataclass(frozen=True)
class Priority:
    above: str | None
    below: str | None
    """Issues by name. None stands for all the others."""
    may_mean_each: bool = True
    """Words about shared items may rank one of each, and not the whole piles."""


Statement = Limit | AtLimit | PastLimit | OutsideOffer | Final | Availability | Priority

_SUPPOSING = any_of("if|whether|suppose|unless|in case|assuming|would rather|prefer(?:red)? not")
_REPORTING = any_of("you (?:have )?(?:said|say|mentioned|claim(?:ed)?|told|think|asked)")
_PERSON = re.compile(r"\b(?:(your?)|i|we|my|our|she|he|her|his)\b")


def is_own_assertion(passage: Passage, position: int) -> bool:
    """Return False in a question, a supposition, or a remark about the other side."""
    before = passage.before(position)
    if passage.asks(position) or _SUPPOSING.search(before) or _REPORTING.search(before):
        return False
    people = _PERSON.findall(
        re.sub(r"\b(?:offer|give|pay|tell|meet|to|for|with) you\b", "", before)
    )
    return not (people and people[-1])
