"""Find the busy periods and private titles that a calendar has in a window of time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, timedelta
from zoneinfo import ZoneInfo

from socialrl.dealfile.calendars.components import Component
from socialrl.dealfile.calendars.series import Series, group_versions
from socialrl.dealfile.calendars.times import Period, TimeReader, parse_value

MOST_SERIES = 20_000
"""The limit on events that repeat or that lie near the window."""
MOST_REPEATS_IN_ALL = 2_000_000
MOST_OCCURRENCES = 20_000
_MARGIN = timedelta(days=2)
"""This margin is wider than the difference between any two time zones."""
_REPEATING = ("RRULE", "RDATE", "RECURRENCE-ID")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w.-]+")


@dataclass
class Availability:
    busy: list[Period] = field(default_factory=list)
    """The busy periods, in UTC."""
    private_titles: list[str] = field(default_factory=list)


def read_availability(
    calendars: Sequence[Component], window: Period, zone: ZoneInfo, email: str = ""
) -> Availability:
    """Read a window. `email` names the owner, whose declined events leave a slot free."""
    around = (window[0] - _MARGIN).replace(tzinfo=None), (window[1] + _MARGIN).replace(tzinfo=None)
    availability, events, repeats = Availability(), 0, 0.0
    # Every series is sized up before any is expanded, so that a refusal is quick.
    listed: list[tuple[Series, set[str]]] = []
    for calendar in calendars:
        times, mine = TimeReader(calendar, zone), _addresses(calendar, email)
        availability.busy += _published_busy(calendar, times)
        for components in _events_that_matter(calendar, around, mine):
            listed.append((series := Series(components, times, zone, around), mine))
            events, repeats = events + len(components), repeats + series.repeats
            _check(components[0], events, MOST_SERIES, "repeating or nearby events")
            _check(components[0], repeats, MOST_REPEATS_IN_ALL, "repeats of events")
    found = ((series, mine, each) for series, mine in listed for each in series.occurrences())
    private = {series for series, _ in listed if any(map(_is_private, series.components))}
    for count, (series, mine, (component, start, end)) in enumerate(found, 1):
        _check(component, count, MOST_OCCURRENCES, "events in the window")
        if start >= window[1] or end < window[0]:
            continue
        if start < end and _blocks_time(component, mine):
            availability.busy.append((start, end))
        if series in private and (title := _title(component)):
            availability.private_titles.append(title)
    return availability


def _addresses(calendar: Component, email: str) -> set[str]:
    names = email or f"{calendar.value('X-OWNER')} {calendar.value('X-WR-CALNAME')}"[:1000]
    return set(_ADDRESS.findall(names.casefold()))


def _published_busy(calendar: Component, times: TimeReader) -> Iterator[Period]:
    for line in (line for component in calendar.parts for line in component.all("FREEBUSY")):
        if "FBTYPE=FREE" not in line.text.upper():
            periods = (each for each in times.several(line) if isinstance(each, tuple))
            yield from ((start.astimezone(UTC), end.astimezone(UTC)) for start, end in periods)


def _events_that_matter(
    calendar: Component, around: Period, mine: set[str]
) -> Iterator[list[Component]]:
    by_uid: dict[object, list[Component]] = defaultdict(list)
    for component in calendar.parts:
        if component.kind == "VEVENT":
            by_uid[component.value("UID") or component.begin.number].append(component)
    first, last = (each.date() for each in around)
    for components in (each for same in by_uid.values() for each in group_versions(same)):
        near = any(_may_reach(component, first, last) for component in components)
        if near and any(
            _blocks_time(component, mine) or _is_private(component) for component in components
        ):
            yield components


def _may_reach(component: Component, first: date, last: date) -> bool:
    """Test cheaply whether an event may touch the window. Most of a calendar is long past."""
    if any(name in component.lines for name in _REPEATING):
        return True
    start, end = (component.value(name).rpartition(":")[2][:8] for name in ("DTSTART", "DTEND"))
    try:
        day, length = date.fromisoformat(start), component.value("DURATION").upper() or "P0D"
        ends = day, date.fromisoformat(end) if end else day + parse_value(length)
    except (ValueError, TypeError, OverflowError):
        return True  # the full reading says what is wrong
    return max(ends) >= first and min(ends) <= last


def _blocks_time(component: Component, mine: set[str]) -> bool:
    declined = any(
        "PARTSTAT=DECLINED" in line.text.upper()
        and line.value.casefold().removeprefix("mailto:") in mine
        for line in component.all("ATTENDEE")
    )
    return not (
        declined
        or component.value("STATUS").upper() in ("CANCELLED", "CANCELED")
        or component.value("TRANSP").upper() == "TRANSPARENT"
        or component.value("X-MICROSOFT-CDO-BUSYSTATUS").upper() in ("FREE", "WORKINGELSEWHERE")
    )


def _is_private(component: Component) -> bool:
    return component.value("CLASS").upper() not in ("", "PUBLIC")


def _title(component: Component) -> str:
    written = component.value("SUMMARY")[:500]
    return " ".join(re.sub(r"\\(.)", lambda m: " " if m[1] in "nN" else m[1], written).split())


def _check(component: Component, count: float, limit: int, things: str) -> None:
    if count > limit:
        raise component.begin.error(f"the calendar has more than the limit of {limit:,} {things}")
