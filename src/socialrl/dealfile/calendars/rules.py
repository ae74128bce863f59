"""Check recurrence rules before expanding them, since the expander cannot be interrupted."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, time, tzinfo

from dateutil.rrule import rrulestr
from icalendar import vRecur

from socialrl.dealfile.calendars.components import Line

MOST_REPEATS = 100_000
"""The limit for one rule up to the window's end. It allows every hour for eleven years."""

_DAYS = {
    "MINUTELY": 1 / 1440, "HOURLY": 1 / 24, "DAILY": 1, "WEEKLY": 7, "MONTHLY": 28, "YEARLY": 365,
}  # fmt: skip
_TIMES = ("BYHOUR", "BYMINUTE", "BYSECOND")
_DATES = ("BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYSETPOS", "BYMONTH")
_KNOWN = ("FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY", *_TIMES, *_DATES)
_LONGEST = 2000
_CYCLE = 400
"""Years after which dates fall on the same weekdays again."""
_UNREADABLE = "is not a rule that can be followed, such as FREQ=WEEKLY;BYDAY=TU"


def read_rule(line: Line, start: datetime, horizon: datetime, zone: tzinfo) -> tuple[vRecur, float]:
    """Return the rule in `zone`, and roughly how often it repeats before `horizon`."""
    parts = _parts(line)
    if parts["FREQ"] == "SECONDLY":
        raise line.error("repeats every second, which is past the limit; remove this event")
    with _readable(line):
        until = _until(parts.pop("UNTIL"), zone) if "UNTIL" in parts else None
        count = int(parts.pop("COUNT", 0))
        repeats = _repeats(parts, count, (min(horizon, until or horizon) - start).days + 1)
        ends = repeats <= MOST_REPEATS and _ever_falls(parts, start)
    if repeats > MOST_REPEATS:
        raise line.error(
            f"repeats more than the limit of {MOST_REPEATS:,} times; remove this event, or "
            "let it start later"
        )
    if not ends:
        raise line.error("never falls on any day; remove this event")
    rule = vRecur.from_ical(_written(parts))
    rule.update({"COUNT": [count]} if count > 0 else {})
    rule.update({"UNTIL": [until]} if until else {})
    return rule, repeats


def check_zone_rule(line: Line) -> None:
    """Check that a time zone's rule changes the clocks only once a year."""
    parts = _parts(line)
    once = not any("," in parts.get(name, "") for name in (*_TIMES, "BYMONTH", "BYDAY"))
    if parts["FREQ"] != "YEARLY" or not once:
        raise line.error("a time zone's clocks can change only once a year by one rule")
    # A zone evaluates its rules lazily, so try them now, while the line is known.
    endless = {name: value for name, value in parts.items() if name not in ("UNTIL", "COUNT")}
    with _readable(line):
        if int(parts.get("INTERVAL", 1)) < 1 or not _ever_falls(endless, datetime(1900, 1, 1)):
            raise ValueError(parts)


@contextmanager
def _readable(line: Line) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, IndexError, TypeError, OverflowError):
        raise line.error(_UNREADABLE) from None


def _parts(line: Line) -> dict[str, str]:
    pairs = (part.partition("=") for part in line.value.upper().replace(" ", "").split(";"))
    parts = {name: value for name, _, value in pairs if value and not name.startswith("X-")}
    if parts.pop("RSCALE", "GREGORIAN") != "GREGORIAN":
        raise line.error("repeats by a calendar other than the Gregorian, which cannot be read")
    if len(line.text) > _LONGEST or "FREQ" not in parts or not set(parts) <= set(_KNOWN):
        raise line.error(_UNREADABLE)
    weeks = 5 if parts["FREQ"] == "MONTHLY" or "BYMONTH" in parts else 53
    if any(int(nth) > weeks for nth in re.findall(r"\d+", parts.get("BYDAY", ""))):
        raise line.error(_UNREADABLE)
    return parts


def _written(parts: dict[str, str]) -> str:
    return ";".join(f"{name}={value}" for name, value in parts.items())


def _until(written: str, zone: tzinfo) -> datetime:
    if re.fullmatch(r"\d{8}", written):
        return datetime.combine(datetime.fromisoformat(written), time(23, 59, 59))
    until = datetime.fromisoformat(written)
    if until.tzinfo is UTC and until.year < datetime.max.year:
        until = until.astimezone(zone)
    return until.replace(tzinfo=None)


def _repeats(parts: dict[str, str], count: int, days: int) -> float:
    period, interval = _DAYS[parts["FREQ"]], int(parts.get("INTERVAL", 1))
    if interval < 1 or (period < 1 and any(name in parts for name in _DATES)):
        raise ValueError(parts)
    picks_days = period > 1 and any(name in parts for name in ("BYDAY", *_DATES))
    each = math.prod(parts.get(name, "").count(",") + 1 for name in _TIMES)
    repeats = max(days, 0) / (1 if picks_days else period) / interval * each
    return max(each, min(repeats, count) if count > 0 else repeats)


def _ever_falls(parts: dict[str, str], start: datetime) -> bool:
    """Test whether a rule ever occurs. The search stops only at 9999, so start near there."""
    late = start.replace(year=start.year + (9900 - start.year) // _CYCLE * _CYCLE)
    return next(iter(rrulestr(_written(parts), dtstart=late)), None) is not None
