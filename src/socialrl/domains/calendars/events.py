"""What a calendar holds in a window of time: when I am busy, and what is private."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar, Event, vDuration

from socialrl.domains.calendars.blocks import Block
from socialrl.domains.calendars.clocks import Clocks, Period, When, later
from socialrl.domains.calendars.rules import read_rule

MOST_SERIES = 20_000
"""Events that repeat, or that lie near the window."""
MOST_REPEATS_IN_ALL = 2_000_000
MOST_OCCURRENCES = 20_000
_MARGIN = timedelta(days=2)
"""More than any two zones differ by."""
_REPEATING = ("RRULE", "RDATE", "RECURRENCE-ID")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w.-]+")


@dataclass
class Diary:
    busy: list[Period] = field(default_factory=list)
    """In UTC."""
    private_titles: list[str] = field(default_factory=list)


def read_diary(
    calendars: Sequence[Block], window: Period, zone: ZoneInfo, email: str = ""
) -> Diary:
    """`email` says whose refusals free a slot, where the calendar does not name its owner."""
    reader = _Reader(window, zone)
    for calendar in calendars:
        reader.read(calendar, email)
    return reader.diary


class _Reader:
    def __init__(self, window: Period, zone: ZoneInfo) -> None:
        self.diary = Diary()
        self._window, self._zone = window, zone
        self._first = (window[0] - _MARGIN).replace(tzinfo=None)
        self._last = (window[1] + _MARGIN).replace(tzinfo=None)
        self._series = self._occurrences = 0
        self._repeats = 0.0

    def read(self, calendar: Block, email: str) -> None:
        clocks = Clocks(calendar, self._zone)
        names = email or f"{calendar.value('X-OWNER')} {calendar.value('X-WR-CALNAME')}"[:1000]
        mine = set(_ADDRESS.findall(names.casefold()))
        by_uid: dict[object, list[Block]] = defaultdict(list)
        for block in calendar.parts:
            if block.kind == "VEVENT":
                by_uid[block.value("UID") or block.begin.number].append(block)
            for line in block.all("FREEBUSY"):
                if "FBTYPE=FREE" not in line.text.upper():
                    periods = (each for each in clocks.several(line) if isinstance(each, tuple))
                    self.diary.busy += [(a.astimezone(UTC), b.astimezone(UTC)) for a, b in periods]
        for blocks in by_uid.values():
            for series in _series(blocks):
                telling = any(_blocks_time(block, mine) or _is_private(block) for block in series)
                if telling and any(map(self._may_matter, series)):
                    self._note(series, clocks, mine)

    def _may_matter(self, block: Block) -> bool:
        """Most of a calendar is long past, which shows without parsing it."""
        ends = [block.value(name).rpartition(":")[2][:8] for name in ("DTSTART", "DTEND")]
        if not all(len(end) == 8 and end.isdecimal() for end in ends):
            return True
        near = max(ends) >= f"{self._first:%Y%m%d}" and min(ends) <= f"{self._last:%Y%m%d}"
        return near or any(name in block.lines for name in _REPEATING)

    def _note(self, series: list[Block], clocks: Clocks, mine: set[str]) -> None:
        self._series += len(series)
        _check(series[0], self._series, MOST_SERIES, "repeating or nearby events")
        private = any(map(_is_private, series))
        for block, start, end in self._expand(series, clocks):
            self._occurrences += 1
            _check(block, self._occurrences, MOST_OCCURRENCES, "events in the window")
            if start >= self._window[1] or end < self._window[0]:
                continue
            if start < end and _blocks_time(block, mine):
                self.diary.busy.append((start, end))
            if private and (title := _title(block)):
                self.diary.private_titles.append(title)

    def _expand(
        self, series: list[Block], clocks: Clocks
    ) -> Iterator[tuple[Block, datetime, datetime]]:
        """A series is expanded on its own zone's clocks, as times with no zone.

        With zones, the expander confuses an exception at 09:00 UTC with one at 09:00 local time.
        """
        first = _start(series[0], clocks)
        zone = first.tzinfo if isinstance(first, datetime) and first.tzinfo else self._zone
        calendar = Calendar()
        try:
            events = [self._event(block, clocks, zone) for block in series]
            horizon = self._last + max(map(_moved_up, events))
            for number, (block, event) in enumerate(zip(series, events, strict=True)):
                event["X-BLOCK"] = number
                for line in block.all("RRULE") if "RECURRENCE-ID" not in event else ():
                    rule, repeats = read_rule(line, _timed(event.start), horizon, zone)
                    event.add("RRULE", rule)
                    self._repeats += repeats
                    _check(block, self._repeats, MOST_REPEATS_IN_ALL, "repeats of events")
                calendar.add_component(event)
            for found in recurring_ical_events.of(calendar).between(self._first, self._last):
                # A whole day is a day where I am.
                where = zone if isinstance(found.start, datetime) else self._zone
                ends = (_timed(each).replace(tzinfo=where) for each in (found.start, found.end))
                start, end = (each.astimezone(UTC) for each in ends)
                yield series[found["X-BLOCK"]], start, end
        except (OverflowError, recurring_ical_events.InvalidCalendar):
            raise series[0].begin.error("this event's times are out of range") from None

    def _event(self, block: Block, clocks: Clocks, zone: tzinfo) -> Event:
        def local(when: When) -> When:
            return (
                when.astimezone(zone).replace(tzinfo=None) if isinstance(when, datetime) else when
            )

        event, start = Event(), _start(block, clocks)
        sequence = block.value("SEQUENCE")[:9]
        event.add("UID", "series")
        event.add("SEQUENCE", int(sequence) if sequence.isdecimal() else 0)
        ends = [local(start), local(_end(block, start, clocks))]
        if any(isinstance(each, datetime) for each in ends):
            ends = [_timed(each) for each in ends]
        event.add("DTSTART", min(ends))
        event.add("DTEND", max(ends))
        for line in block.all("RECURRENCE-ID")[:1]:
            onwards = {"RANGE": "THISANDFUTURE"} if "THISANDFUTURE" in line.text.upper() else {}
            event.add("RECURRENCE-ID", local(clocks.one(line, zone)), parameters=onwards)
            return event
        for name in ("RDATE", "EXDATE"):
            for line in block.all(name):
                for each in clocks.several(line, zone):
                    if not isinstance(each, tuple):
                        event.add(name, [local(each)])
                    elif name == "RDATE" and each[0] <= each[1]:
                        event.add(name, [(local(each[0]), local(each[1]))])
        return event


def _series(blocks: Sequence[Block]) -> list[list[Block]]:
    """Events with one UID are versions of one, unless nothing says which is the newer."""
    exceptions = [block for block in blocks if block.all("RECURRENCE-ID")]
    plain = [block for block in blocks if not block.all("RECURRENCE-ID")]
    if not exceptions and len({block.value("SEQUENCE") for block in plain}) == 1:
        return [[block] for block in plain]
    return [plain + exceptions]


def _start(block: Block, clocks: Clocks) -> When:
    for line in block.all("DTSTART") or block.all("RECURRENCE-ID"):
        return clocks.one(line)
    raise block.begin.error("this event has no DTSTART; give it one, or remove it")


def _end(block: Block, start: When, clocks: Clocks) -> When:
    timed = isinstance(start, datetime)
    end = start
    if lines := block.all("DTEND"):
        end = clocks.one(lines[0], start.tzinfo if isinstance(start, datetime) else None)
    elif lines := block.all("DURATION"):
        written = lines[0].value.upper()
        try:
            end = later(start, vDuration.from_ical(written), exact="T" in written)
        except ValueError:
            raise lines[0].error("should be a length such as PT1H30M") from None
    return start + timedelta(days=1) if end == start and not timed else end


def _timed(when: When) -> datetime:
    return when if isinstance(when, datetime) else datetime.combine(when, time())


def _moved_up(event: Event) -> timedelta:
    """How far past the window the expander must look for repeats that were moved into it."""
    origin = event.get("RECURRENCE-ID")
    if origin is None or "RANGE" not in origin.params:
        return timedelta()
    return max(_timed(origin.dt) - _timed(event.start), timedelta())


def _blocks_time(block: Block, mine: set[str]) -> bool:
    declined = any(
        "PARTSTAT=DECLINED" in line.text.upper()
        and line.value.casefold().removeprefix("mailto:") in mine
        for line in block.all("ATTENDEE")
    )
    return not (
        declined
        or block.value("STATUS").upper() in ("CANCELLED", "CANCELED")
        or block.value("TRANSP").upper() == "TRANSPARENT"
        or block.value("X-MICROSOFT-CDO-BUSYSTATUS").upper() in ("FREE", "WORKINGELSEWHERE")
    )


def _is_private(block: Block) -> bool:
    return block.value("CLASS").upper() not in ("", "PUBLIC")


def _title(block: Block) -> str:
    written = block.value("SUMMARY")[:500]
    return " ".join(re.sub(r"\\(.)", lambda m: " " if m[1] in "nN" else m[1], written).split())


def _check(block: Block, count: float, limit: int, things: str) -> None:
    if count > limit:
        raise block.begin.error(f"the calendar has more than the limit of {limit:,} {things}")
