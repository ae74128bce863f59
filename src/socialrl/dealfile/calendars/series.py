"""An event with its repeats and their exceptions, expanded by `recurring_ical_events`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, time, timedelta, tzinfo

import recurring_ical_events
from icalendar import Calendar, Event

from socialrl.dealfile.calendars.components import Component
from socialrl.dealfile.calendars.rules import read_rule
from socialrl.dealfile.calendars.times import Period, TimeReader, When, later, parse_value


class Series:
    """A series is expanded in its own zone's local time, using naive datetimes.

    With zones, the expander confuses an exception at 09:00 UTC with one at 09:00 local time.
    """

    def __init__(
        self, components: list[Component], times: TimeReader, mine: tzinfo, around: Period
    ) -> None:
        """`around` is a naive period that contains the window in every time zone."""
        self.components, self._mine, self._around = components, mine, around
        self.repeats = 0.0
        """An estimate of how many repeats the expander will step through."""
        self._zone = _zone_of(components[0], times) or mine
        self._calendar = Calendar()
        with self._in_range():
            origins = (line for each in components for line in each.all("RECURRENCE-ID")[:1])
            moved = {times.one(line, self._zone) for line in origins}
            events = [_event(component, times, self._zone, moved) for component in components]
            horizon = around[1] + max(map(_moved_up, events))
            for number, (component, event) in enumerate(zip(components, events, strict=True)):
                event["X-BLOCK"] = number
                for line in component.all("RRULE") if "RECURRENCE-ID" not in event else ():
                    rule, repeats = read_rule(line, _timed(event.start), horizon, self._zone)
                    event.add("RRULE", rule)
                    self.repeats += repeats
                self._calendar.add_component(event)

    def occurrences(self) -> Iterator[tuple[Component, datetime, datetime]]:
        """Yield each occurrence's component, and its start and end in UTC."""
        with self._in_range():
            for found in recurring_ical_events.of(self._calendar).between(*self._around):
                # An all-day event follows my own time zone.
                where = self._zone if isinstance(found.start, datetime) else self._mine
                ends = (_timed(each).replace(tzinfo=where) for each in (found.start, found.end))
                start, end = (each.astimezone(UTC) for each in ends)
                yield self.components[found["X-BLOCK"]], start, end

    @contextmanager
    def _in_range(self) -> Iterator[None]:
        try:
            yield
        except (OverflowError, recurring_ical_events.InvalidCalendar):
            raise self.components[0].begin.error("this event's times are out of range") from None


def group_versions(components: Sequence[Component]) -> list[list[Component]]:
    """Group the events of one UID as versions, unless nothing says which is newer."""
    exceptions = [component for component in components if component.all("RECURRENCE-ID")]
    plain = [component for component in components if not component.all("RECURRENCE-ID")]
    if not exceptions and len({component.value("SEQUENCE") for component in plain}) == 1:
        return [[component] for component in plain]
    return [plain + exceptions]


def _zone_of(component: Component, times: TimeReader) -> tzinfo | None:
    """Return the zone in which an event repeats.

    By RFC 5545 a start in UTC repeats in UTC. Calendars that name their zone mean its clocks, so
    those are kept unless they would move the rule to another day or hour.
    """
    start = _start(component, times)
    if not isinstance(start, datetime):
        return None
    if not component.value("DTSTART").upper().endswith("Z"):
        return start.tzinfo
    utc, rule = start.astimezone(UTC), component.value("RRULE").upper()
    parts = dict(part.partition("=")[::2] for part in rule.split(";"))
    weekday = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")[utc.weekday()]
    fits_utc = weekday in parts.get("BYDAY", weekday)
    moves_day = utc.day != start.day and fits_utc and any(part[:2] == "BY" for part in parts)
    return UTC if moves_day or "BYHOUR" in parts else start.tzinfo


def _event(component: Component, times: TimeReader, zone: tzinfo, moved: set[When]) -> Event:
    """`moved` holds the repeats that another event replaces. Excluding one would lose that too."""

    def local(when: When) -> When:
        return when.astimezone(zone).replace(tzinfo=None) if isinstance(when, datetime) else when

    event, start = Event(), _start(component, times)
    sequence = component.value("SEQUENCE")[:9]
    event.add("UID", "series")
    event.add("SEQUENCE", int(sequence) if sequence.isdecimal() else 0)
    ends = [local(start), local(_end(component, start, times))]
    if any(isinstance(each, datetime) for each in ends):
        ends = [_timed(each) for each in ends]
    event.add("DTSTART", min(ends))
    event.add("DTEND", max(ends))
    for line in component.all("RECURRENCE-ID")[:1]:
        onwards = {"RANGE": "THISANDFUTURE"} if "THISANDFUTURE" in line.text.upper() else {}
        event.add("RECURRENCE-ID", local(times.one(line, zone)), parameters=onwards)
        return event
    for name in ("RDATE", "EXDATE"):
        for line in component.all(name):
            for each in times.several(line, zone):
                if not isinstance(each, tuple):
                    if name == "RDATE" or each not in moved:
                        event.add(name, [local(each)])
                elif name == "RDATE" and each[0] <= each[1]:
                    event.add(name, [(local(each[0]), local(each[1]))])
    return event


def _start(component: Component, times: TimeReader) -> When:
    for line in component.all("DTSTART") or component.all("RECURRENCE-ID"):
        return times.one(line)
    raise component.begin.error("this event has no DTSTART; give it one, or remove it")


def _end(component: Component, start: When, times: TimeReader) -> When:
    timed = isinstance(start, datetime)
    end = start
    if lines := component.all("DTEND"):
        end = times.one(lines[0], start.tzinfo if isinstance(start, datetime) else None)
    elif lines := component.all("DURATION"):
        written = lines[0].value.upper()
        try:
            end = later(start, parse_value(written), exact="T" in written)
        except (ValueError, TypeError):
            raise lines[0].error("should be a length such as PT1H30M") from None
    return start + timedelta(days=1) if end == start and not timed else end


def _timed(when: When) -> datetime:
    return when if isinstance(when, datetime) else datetime.combine(when, time())


def _moved_up(event: Event) -> timedelta:
    """Return how far past the window to look for repeats that were moved into it."""
    origin = event.get("RECURRENCE-ID")
    if origin is None or "RANGE" not in origin.params:
        return timedelta()
    return max(_timed(origin.dt) - _timed(event.start), timedelta())
