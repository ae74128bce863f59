"""Read a calendar's times and their time zones."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Timezone, vDDDTypes
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from socialrl.dealfile.calendars.components import Component, Line
from socialrl.dealfile.calendars.rules import check_zone_rule
from socialrl.dealfile.meetings import zone_names

When = date | datetime
Period = tuple[datetime, datetime]
parse_value: Callable[[str], Any] = vDDDTypes.from_ical
"""Parses a date, a time or a duration."""
_MOST_CHANGES = 500
_LABEL_YEAR = 2025
_OBSERVANCE = ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE", "RDATE")
_TZID = re.compile(r';TZID=("[^"]*"|.*?(?=;[\w-]+=|$))', re.IGNORECASE)
_STAMP = re.compile(r"\d{8}(?:T\d{6})?Z?")
_LABEL = re.compile(r"\((?:utc|gmt)(?:([-+])(\d\d?)[:.](\d\d))?\) *(.+)")
_LISTED = {name.casefold(): name for name in zone_names()} | {
    windows.casefold(): name for windows, name in WINDOWS_TO_OLSON.items()
}


def listed_zone(name: str) -> ZoneInfo | None:
    """Look up an IANA, Windows or Thunderbird (`/mozilla.org/1/Europe/Berlin`) zone name."""
    steps = _plain(name).split("/")[-4:]
    endings = ("/".join(steps[n:]) for n in range(len(steps) if name.startswith("/") else 1))
    found = (_LISTED.get(ending, "") for ending in endings)
    return next((ZoneInfo(each) for each in found if each in zone_names()), None)


def _labelled_zone(name: str) -> ZoneInfo | None:
    """Look up a zone as Outlook shows it, such as `(UTC+01:00) Amsterdam, Berlin`.

    The offset alone would lose summer time, so a name in the label must have that offset.
    """
    if not (label := _LABEL.fullmatch(_plain(name))):
        return None
    sign, hours, minutes, words = label.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
    for place in map(str.strip, re.split(r"[,(]| - ", words)):
        named = (place.replace(" time", " standard time"), f"{place} standard time")
        city = "/" + place.replace(" ", "_")
        for key in (key for key in _LISTED if key in named or key.endswith(city)):
            zone = listed_zone(key)
            seasons = (datetime(_LABEL_YEAR, month, 1, tzinfo=zone) for month in (1, 7))
            if zone and min(each.utcoffset() or timedelta() for each in seasons) == offset:
                return zone
    return ZoneInfo("UTC") if words == "coordinated universal time" and not offset else None


class TimeReader:
    def __init__(self, calendar: Component, mine: ZoneInfo) -> None:
        self._named = listed_zone(calendar.value("X-WR-TIMEZONE"))
        self._floating = self._named or mine
        self._defined = {
            _plain(b.value("TZID")): b for b in calendar.parts if b.kind == "VTIMEZONE"
        }
        self._zones: dict[str, tzinfo] = {}

    def one(self, line: Line, floating: tzinfo | None = None) -> When:
        match self.several(line, floating):
            case [date() as when]:
                return when
        raise line.error("should be one date or time, such as 20270105T140000")

    def several(self, line: Line, floating: tzinfo | None = None) -> list[When | Period]:
        """Read dates, aware times and periods. Times that name no zone are in `floating`."""
        # Outlook leaves colons in a zone's name unquoted, but no time holds one.
        parameters, _, values = line.text.rpartition(":")
        named = _TZID.search(parameters)
        zone = self._zone(named[1], line) if named else floating or self._floating
        written = filter(None, values.upper().replace(" ", "").split(","))
        try:
            return [self._read(each, zone) for each in written]
        except (ValueError, OverflowError):
            cause = f"{values[:40]!r} is not a date or time, such as 20270105T140000"
            raise line.error(cause) from None

    def _read(self, written: str, zone: tzinfo) -> When | Period:
        first, slash, last = written.partition("/")
        if not _STAMP.fullmatch(first):
            raise ValueError(first)
        when: When = parse_value(first if "T" in first else first.removesuffix("Z"))
        if isinstance(when, datetime):
            # A calendar that names its zone writes UTC, but repeats by that zone's clocks.
            in_utc = first.endswith("Z")
            when = when.astimezone(self._named or UTC) if in_utc else when.replace(tzinfo=zone)
        if not slash:
            return when
        end = parse_value(last) if "P" in last else self._read(last, zone)
        end = later(when, end, exact="T" in last) if isinstance(end, timedelta) else end
        if not isinstance(when, datetime) or not isinstance(end, datetime):
            raise ValueError(written)
        return when, end

    def _zone(self, name: str, line: Line) -> tzinfo:
        if name not in self._zones:
            zone: tzinfo | None = listed_zone(name.strip('"'))
            if zone is None and _plain(name) in self._defined:
                zone = _defined_zone(self._defined[_plain(name)])
            if (zone := zone or _labelled_zone(name)) is None:
                raise line.error(
                    f"the time zone {name[:60]!r} is neither known nor defined in the file; "
                    "put a name such as Europe/Berlin in its place"
                )
            self._zones[name] = zone
        return self._zones[name]


def later(when: When, length: timedelta, *, exact: bool) -> When:
    """Add a duration. Hours are exact, whereas days follow the clocks when they change."""
    if exact and isinstance(when, datetime):
        return (when.astimezone(UTC) + length).astimezone(when.tzinfo)
    return when + length


def _plain(name: str) -> str:
    return re.sub(r'["\\]', "", name).strip().casefold()


def _defined_zone(component: Component) -> tzinfo:
    if len(component.parts) > _MOST_CHANGES:
        raise component.begin.error(
            f"this time zone has more than the limit of {_MOST_CHANGES} parts"
        )
    rows = ["BEGIN:VTIMEZONE", "TZID:defined in the file"]
    for part in component.parts:
        for line in part.all("RRULE"):
            check_zone_rule(line)
        kept = [f"{name}:{line.value}" for name in _OBSERVANCE for line in part.all(name)]
        rows += [f"BEGIN:{part.kind}", *kept, f"END:{part.kind}"]
    with suppress(ValueError, KeyError, IndexError, TypeError):
        parsed = Timezone.from_ical("\r\n".join([*rows, "END:VTIMEZONE", ""]).encode())
        assert isinstance(parsed, Timezone)
        zone: tzinfo = parsed.to_tz(lookup_tzid=False)
        return zone
    raise component.begin.error(
        "this time zone's definition cannot be read; export the calendar again"
    )
