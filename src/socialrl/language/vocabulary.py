"""What an issue's name and options say about how people will speak of it."""

import re

from socialrl.deal import NumericIssue

_MONEY = re.compile(
    r"(?<![a-z])(?:price|cost|salary|pay|wage|fee|rent|bonus|budget|deposit)s?(?![a-z])"
)
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")


def is_money(issue: NumericIssue) -> bool:
    return not issue.shared and bool(_MONEY.search(issue.name.lower()))


def clock_minutes(option: str) -> int | None:
    """Minutes since midnight, for an option such as `14:30`."""
    clock = _CLOCK.fullmatch(option)
    return int(clock[1]) * 60 + int(clock[2]) if clock else None


def singular(noun: str) -> str:
    regular = len(noun) > 3 and noun.endswith("s") and not noun.endswith(("ss", "us", "ies", "xes"))
    return noun[:-1] if regular else noun
