"""What an issue's name and options say about how people will speak of it."""

import re
from functools import lru_cache

from socialrl.deal import NamedIssue, NumericIssue

_MONEY = re.compile(
    r"(?<![a-z])(?:price|cost|salary|pay|wage|fee|rent|bonus|budget|deposit)s?(?![a-z])"
)
_PERIODS = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
    "annual": "year",
}
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")


def is_money(issue: NumericIssue) -> bool:
    return not issue.shared and bool(_MONEY.search(issue.name.lower()))


def period_of(issue: NumericIssue) -> str | None:
    """The period in a name such as `monthly rent`."""
    name = issue.name.lower()
    return next((period for word, period in _PERIODS.items() if word in name), None)


@lru_cache(maxsize=256)
def clock_slots(issue: NamedIssue) -> dict[int, str]:
    """Options such as `14:30` by their minutes since midnight."""
    clocks = [_CLOCK.fullmatch(option) for option in issue.options]
    return {int(c[1]) * 60 + int(c[2]): c[0] for c in clocks if c}


def singular(noun: str) -> str:
    regular = len(noun) > 3 and noun.endswith("s") and not noun.endswith(("ss", "us", "ies", "xes"))
    return noun[:-1] if regular else noun
