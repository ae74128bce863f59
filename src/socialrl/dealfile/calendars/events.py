"""Find the busy periods and private titles that a calendar has in a window of time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

from socialrl.dealfile.calendars.blocks import Block
from socialrl.dealfile.calendars.clocks import Clocks, Period
from socialrl.dealfile.calendars.series import Series, group_versions

MOST_SERIES = 20_000
"""The limit on events that repeat or that lie near the window."""
MOST_REPEATS_IN_ALL = 2_000_000
MOST_OCCURRENCES = 20_000
_MARGIN = timedelta(days=2)
"""This margin is wider than the difference between any two time zones."""
_REPEATING = ("RRULE", "RDATE", "RECURRENCE-ID")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w.-]+")


@dataclass
class Diary:
    busy: list[Period] = field(default_factory=list)
    """The busy periods, in UTC."""
    private_titles: list[str] = field(default_factory=list)


def read_diary(
    calendars: Sequence[Block], window: Period, zone: ZoneInfo, email: str = ""
) -> Diary:
    """Read a window. `email` names the owner, whose declined events leave a slot free."""
    around = (window[0] - _MARGIN).replace(tzinfo=None), (window[1] + _MARGIN).replace(tzinfo=None)
    diary, events, repeats = Diary(), 0, 0.0
    # Every series is sized up before any is expanded, so that a refusal is quick.
    listed: list[tuple[Series, set[str]]] = []
    for calendar in calendars:
        clocks, mine = Clocks(calendar, zone), _addresses(calendar, email)
        diary.busy += _published_busy(calendar, clocks)
        for blocks in _events_that_matter(calendar, around, mine):
            listed.append((series := Series(blocks, clocks, zone, around), mine))
            events, repeats = events + len(blocks), repeats + series.repeats
            _check(blocks[0], events, MOST_SERIES, "repeating or nearby events")
            _check(blocks[0], repeats, MOST_REPEATS_IN_ALL, "repeats of events")
    found = ((series, mine, each) for series, mine in listed for each in series.occurrences())
    private = {series for series, _ in listed if any(map(_is_private, series.blocks))}
    for count, (series, mine, (block, start, end)) in enumerate(found, 1):
        _check(block, count, MOST_OCCURRENCES, "events in the window")
        if start >= window[1] or end < window[0]:
            continue
        if start < end and _blocks_time(block, mine):
            diary.busy.append((start, end))
        if series in private and (title := _title(block)):
            diary.private_titles.append(title)
    return diary


def _addresses(calendar: Block, email: str) -> set[str]:
    names = email or f"{calendar.value('X-OWNER')} {calendar.value('X-WR-CALNAME')}"[:1000]
    return set(_ADDRESS.findall(names.casefold()))


def _published_busy(calendar: Block, clocks: Clocks) -> Iterator[Period]:
    for line in (line for block in calendar.parts for line in block.all("FREEBUSY")):
        if "FBTYPE=FREE" not in line.text.upper():
            periods = (each for each in clocks.several(line) if isinstance(each, tuple))
            yield from ((start.astimezone(UTC), end.astimezone(UTC)) for start, end in periods)


def _events_that_matter(calendar: Block, around: Period, mine: set[str]) -> Iterator[list[Block]]:
    by_uid: dict[object, list[Block]] = defaultdict(list)
    for block in calendar.parts:
        if block.kind == "VEVENT":
            by_uid[block.value("UID") or block.begin.number].append(block)
    first, last = (f"{each:%Y%m%d}" for each in around)
    for blocks in (each for same in by_uid.values() for each in group_versions(same)):
        near = any(_may_reach(block, first, last) for block in blocks)
        if near and any(_blocks_time(block, mine) or _is_private(block) for block in blocks):
            yield blocks


def _may_reach(block: Block, first: str, last: str) -> bool:
    """Test cheaply whether an event may touch the window. Most of a calendar is long past."""
    ends = [block.value(name).rpartition(":")[2][:8] for name in ("DTSTART", "DTEND")]
    if not all(len(end) == 8 and end.isdecimal() for end in ends):
        return True
    near = max(ends) >= first and min(ends) <= last
    return near or any(name in block.lines for name in _REPEATING)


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
