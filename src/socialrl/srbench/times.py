"""Times and dates as the benchmark's calendar tools read them."""

import datetime
import re
from contextlib import suppress

from socialrl.domains.readers.srbench_calendar import clock
from socialrl.files import InputError

_TIME = re.compile(r"(\d\d?):?([0-5]\d)|(\d\d?)(?::([0-5]\d))?([ap])m", re.ASCII)
_DATE_FORMATS = (
    *("%Y-%m-%d", "%m-%d-%Y", "%m/%d/%Y"),
    *("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y"),
)


def read_time(typed: str) -> str:
    """Read `1400`, `14:00` or `2pm` as `14:00`."""
    if match := _TIME.fullmatch("".join(typed.lower().split())):
        if match[1] and (since_midnight := int(match[1]) * 60 + int(match[2])) <= 24 * 60:
            return clock(since_midnight)
        if match[3] and 1 <= int(match[3]) <= 12:
            hour = int(match[3]) % 12 + 12 * (match[5] == "p")
            return clock(hour * 60 + int(match[4] or 0))
    raise InputError(f"{typed!r} is not a time such as 14:00")


def read_date(typed: str) -> datetime.date:
    for spelling in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.datetime.strptime(typed.strip(), spelling).date()
    raise InputError(f"{typed!r} is not a date such as 2026-02-20")
