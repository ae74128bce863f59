"""The `meeting` section, which makes the options of a deal's one issue into real times."""

import re
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from socialrl.deal import RULED_OUT, NamedIssue, Party, Space, Table
from socialrl.dealfile.fields import blame, fields, find, items, number, text
from socialrl.dealfile.issues import busy_options
from socialrl.dealfile.model import Meeting
from socialrl.files import Document, InputError
from socialrl.language.vocabulary import dated_slots, slot_start

LONGEST_MEETING = 24 * 60
_FREE = "Tue 5 Jan 2027 14:00-16:30"
_EXAMPLE = "timezone: Europe/Berlin, minutes: 60"


def read_meeting(section: Document, issues: Document, space: Space) -> Meeting:
    given = fields(section, ("timezone", "minutes", "free"), _EXAMPLE)
    if "timezone" not in given or "minutes" not in given:
        raise section.error(f"needs a time zone and a length, as in {{{_EXAMPLE}}}")
    slots, *others = space.issues
    if others or not isinstance(slots, NamedIssue):
        raise issues.error("a meeting has one issue, whose options are its slots")
    for option in slots.options:
        if slot_start(option) is None:
            cause = "should be a true weekday, date and time, written as `Tue 5 Jan 2027 14:00`"
            raise issues.error(cause, slots.name, "options", option)
    zone, minutes = text(given["timezone"]), number(given["minutes"])
    with blame(given["minutes"]):
        check_length(minutes)
    with blame(given["timezone"]):
        timezone = zone_named(zone)
    listed = items(given["free"], _FREE) if "free" in given and given["free"].data else []
    free = tuple(_free(part, timezone) for part in listed)
    return Meeting(timezone, int(minutes), free, tuple(dated_slots(space).values()))


def _free(document: Document, zone: ZoneInfo) -> tuple[datetime, datetime]:
    parts = re.fullmatch(r"(.{1,30}?) ?[-–] ?([012]?\d):([0-5]\d)", text(document))
    if parts and (opens := slot_start(parts[1])):
        length = timedelta(hours=int(parts[2]), minutes=int(parts[3]))
        closes = datetime.combine(opens, time()) + length
        if opens < closes:
            first, last = (each.replace(tzinfo=zone).astimezone(UTC) for each in (opens, closes))
            return first, last
    raise document.error(f"should be a stretch of one day, written as `{_FREE}`")


def without_busy_slots(me: Party, issues: Document) -> Party:
    busy = np.array(busy_options(issues.part(next(iter(issues.data)))))
    if busy.all():
        raise issues.error("every slot is busy; add one that is not")
    term = Table((0,), np.where(busy, RULED_OUT, 0.0))
    return replace(me, utility=replace(me.utility, terms=(*me.utility.terms, term)))


def check_length(minutes: float) -> None:
    if not 1 <= minutes <= LONGEST_MEETING or minutes % 1:
        raise InputError(f"a meeting lasts from 1 to {LONGEST_MEETING:,} whole minutes")


def zone_named(typed: str) -> ZoneInfo:
    """Only listed names are looked up, since `ZoneInfo` would open any other as a file."""
    if name := find(typed.strip(), zone_names()):
        return ZoneInfo(name)
    city = typed.strip().casefold().replace(" ", "_").rpartition("/")[2]
    near = sorted(name for name in zone_names() if name.casefold().endswith(f"/{city}"))
    hint = f"did you mean `{near[0]}`?" if near else "write one such as Europe/Berlin or UTC"
    raise InputError(f"{typed[:60]!r} is not a time zone; {hint}")


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime"})
