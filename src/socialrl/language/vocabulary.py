"""What an issue's name and options say about how people will speak of it."""

import re
from datetime import date, datetime
from functools import lru_cache

from socialrl.deal import DateIssue, NamedIssue, NumericIssue, Space

_COURTESY = """
    a able about again ahead all along also am an and any appreciate appreciated are as ask asking
    at back be been both but by can chance come coming consider considered considering conversation
    could dear delighted discuss discussing discussion do does eager enthusiastic exchange excited
    feel find finding following for forward from get getting give given glad good grateful great
    happy have having hear hearing hello here hey hi hope hoping how however i if in instead
    interest interested is it just keen kind kindly know let like look looking love make making many
    may me meet message might mind move moving much mutually my note now of offer offering on
    opportunity our out over patience perhaps please pleased possible proposal propose proposed
    proposing put question reach reaching really regards reply response return revised said say see
    sending shall share sharing side sincerely so sound sounds suggest suggestion suit suits take
    taking talk terms thank thanks that the there these think thinking this thought thoughts through
    time to together toward towards truly understand understanding update updated us very want
    wanted warm warmly was way we welcome well what whether will willing wish wishes with wonder
    wondering work working works would you your yours
"""
COURTESY_WORDS = frozenset(_COURTESY.split())
"""Words that can dress a move, and make no claim."""
_MONEY = re.compile(
    r"(?<![a-z])(?:price|cost|salary|pay|wage|fee|rent|bonus|budget|deposit)s?(?![a-z])"
)
_CURRENCY = re.compile(r"[$€£¥₹]|\b(?!PTO|PCS)[A-Z]{3}\b|\b(?:dollars?|euros?|pounds)\b")
_RATE = re.compile(r"(?:per|an?|each)\b|/")
_EQUITY = re.compile(r"(?<![a-z])equity(?![a-z])")
_NO_SUM = re.compile(r"%|percent|(?<![a-z])(?:pct|bps|points|shares|units|options)(?![a-z])")
_PERIODS = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
    "annual": "year",
}
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")
# Spelled out here, since `strftime` and `calendar` follow the machine's language.
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_SHORT_MONTHS = [month[:3].title() for month in MONTHS]
_SLOT = re.compile(rf"\w{{3}} (\d\d?) ({'|'.join(_SHORT_MONTHS)}) ([12]\d{{3}}) (\d\d):(\d\d)")


def is_money(issue: NumericIssue) -> bool:
    name = issue.name.lower()
    if isinstance(issue, DateIssue):
        return False
    if names_currency(issue.unit):
        return True
    if issue.unit and not _RATE.match(issue.unit):  # `per seat` leaves it to the name
        return False
    # Equity may also be a percentage of the company, or a number of shares.
    grant = _EQUITY.search(name) and issue.high > 100 and not _NO_SUM.search(name)
    return not issue.shared and bool(_MONEY.search(name) or grant)


def names_currency(unit: str) -> bool:
    return bool(_CURRENCY.search(unit))


def period_of(issue: NumericIssue) -> str | None:
    """The period in a name such as `monthly rent`."""
    name = issue.name.lower()
    return next((period for word, period in _PERIODS.items() if word in name), None)


@lru_cache(maxsize=256)
def clock_slots(issue: NamedIssue) -> dict[int, str]:
    """Options such as `14:30` by their minutes since midnight."""
    clocks = [_CLOCK.fullmatch(option) for option in issue.options]
    return {int(c[1]) * 60 + int(c[2]): c[0] for c in clocks if c}


def date_words(day: date | str) -> str:
    """Such as `1 March 2027`, from a date or an ISO string."""
    day = date.fromisoformat(day) if isinstance(day, str) else day
    return f"{day.day} {MONTHS[day.month - 1].title()} {day.year}"


def day_name(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()][:3].title()} {day.day} {_SHORT_MONTHS[day.month - 1]}"


def slot_name(start: datetime) -> str:
    """Such as `Tue 5 Jan 2027 14:00`."""
    return f"{day_name(start)} {start.year} {start:%H:%M}"


def slot_start(option: str) -> datetime | None:
    """The time on the clock, if `slot_name` wrote this option."""
    if not (parts := _SLOT.fullmatch(option)):
        return None
    month = _SHORT_MONTHS.index(parts[2]) + 1
    try:
        start = datetime(int(parts[3]), month, int(parts[1]), int(parts[4]), int(parts[5]))
    except ValueError:
        return None
    return start if slot_name(start) == option else None


@lru_cache(maxsize=64)
def dated_slots(space: Space) -> dict[str, datetime]:
    """Each option's start, where the whole deal is a choice among dated slots."""
    first, *others = space.issues
    if others or not isinstance(first, NamedIssue):
        return {}
    starts = {option: start for option in first.options if (start := slot_start(option))}
    return starts if len(starts) == first.size else {}


def singular(noun: str) -> str:
    regular = len(noun) > 3 and noun.endswith("s") and not noun.endswith(("ss", "us", "ies", "xes"))
    return noun[:-1] if regular else noun
