"""Read dates as people type them. One that could mean two days is refused."""

import re
import reprlib
from collections.abc import Iterable
from datetime import date

from dateutil import parser

from socialrl.files import InputError
from socialrl.language.vocabulary import MONTHS, WEEKDAYS, date_words

_MONTH = f"(?:{'|'.join(f'{month}|{month[:3]}' for month in MONTHS)}|sept)(?![a-z])\\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = re.compile(
    r"\d{4}([-/.])\d\d?\1\d\d?(?!\d)|\d\d?([-/.])\d\d?\2\d{4}(?!\d)"
    rf"|(?:{_DAY}(?: of)?[-. ]*{_MONTH}|{_MONTH} ?{_DAY})[-, ]+\d{{4}}(?!\d)",
    re.IGNORECASE,
)
"""A day, a month and a year in full."""
_ATTEMPT = re.compile(rf"\d+([-/.]) ?\d+\1 ?\d|(?<![a-z]){_MONTH}", re.IGNORECASE)
_WEEKDAY = rf"(?:(?P<weekday>{'|'.join(day[:3] for day in WEEKDAYS)})[a-z]*\.?,? )?"
_CLOCK = r"(?:[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?Z?)?"
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}")


def looks_like_date(typed: str) -> bool:
    """Test whether a date was meant, even one that cannot be read."""
    return bool(_ATTEMPT.search(typed))


def parse_date(typed: str, *, day_first: bool | None = None) -> date:
    """Read one date. `day_first` settles the likes of 03/04/2027. A time of day is dropped."""
    plain = " ".join(typed.split())
    found = DATE.search(plain)
    before = found and re.fullmatch(_WEEKDAY, plain[: found.start()], re.IGNORECASE)
    if not (found and before and re.fullmatch(_CLOCK, plain[found.end() :], re.IGNORECASE)):
        raise InputError(
            "should be a date with its day, month and full year, such as 2027-03-01 or "
            f"1 March 2027, not {reprlib.repr(typed)}"
        )
    day = _day(found[0], day_first)
    weekday = WEEKDAYS[day.weekday()]
    if before["weekday"] and not weekday.startswith(before["weekday"].lower()):
        raise InputError(f"{date_words(day)} is a {weekday.title()}; check the date")
    return day


def day_first_in(cells: Iterable[str]) -> bool | None:
    """Return the order of day and month in a column, if dates such as 25/03/2027 agree on it."""
    pairs = [(int(at[1]), int(at[2])) for cell in cells if (at := _DAY_AND_MONTH.match(cell))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def _day(typed: str, day_first: bool | None) -> date:
    if not _DAY_AND_MONTH.fullmatch(typed):
        orders = [False]
    else:
        orders = [True, False] if day_first is None else [day_first]
    try:
        days = [parser.parse(typed, dayfirst=order).date() for order in orders]
    except ValueError:
        raise InputError(f"{typed} is not a day in the calendar") from None
    if days[0] != days[-1]:
        raise InputError(
            f"{typed} could be {date_words(days[0])} or {date_words(days[1])}; write the one "
            "that you mean"
        )
    return days[0]
