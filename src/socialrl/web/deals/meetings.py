"""The form that makes a deal from a calendar."""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from datetime import date, timedelta

from socialrl.dealfile.calendars import meeting_deal
from socialrl.dealfile.calendars.components import decode_calendar
from socialrl.dealfile.calendars.times import listed_zone
from socialrl.dealfile.meetings import LONGEST_MEETING, zone_named, zone_names
from socialrl.files import InputError
from socialrl.files.text import MIB
from socialrl.web.deals.forms import WHOLE_FORM, Answers, Field, Form, FormError, Group
from socialrl.web.deals.inputs import line, within
from socialrl.web.deals.presets.common import optional
from socialrl.web.middleware import MOST_CALENDAR_BYTES

TITLE = "Meeting"
SUMMARY = "Find a time from your own calendar, and save the invitation."
_MOST_KEPT = 3 * MIB
_FIELDS = {"start": "start", "end": "end", "hours": "hours", "preference": "preferences"}


def form() -> Form:
    zones = {name: name for name in sorted(zone_names())}
    tomorrow = str(date.today() + timedelta(days=1))
    examples = "One to a line, such as: mornings; avoid Friday afternoon; never before 10."
    files = f"One or more .ics, of up to {MOST_CALENDAR_BYTES // MIB} MiB in all."
    calendar = [
        Field("calendar", "Calendar file", hint=files, required=False, kind="file"),
        Field(
            "timezone", "Your time zone", _zone, "Such as Europe/Berlin.", "", False, "text", zones
        ),
        optional("email", "Your email address", line, "To free events that you declined."),
    ]
    meeting = [
        Field("title", "Title", line, "The invitation will show it.", TITLE),
        Field("minutes", "Length in minutes", within(1, LONGEST_MEETING, whole=True), value="60"),
        Field("hours", "Your hours", str, "On weekdays, or such as Mon-Sat 8-12.", "9-17"),
        Field("start", "First day", value=tomorrow, kind="date"),
        Field("end", "Last day", hint="Left empty, a week in all.", required=False, kind="date"),
        Field("preferences", "Times you prefer", hint=examples, required=False, kind="lines"),
    ]
    note = "The deal keeps when you are free, and private events’ titles so as to guard them."
    return Form([Group("Your calendar", calendar, note), Group("The meeting", meeting)])


def deal_text(calendars: Mapping[str, str], answers: Answers) -> str:
    """This runs in a worker, because a calendar's recurring events may be slow to expand."""
    return meeting_deal(
        calendars,
        start=answers["start"],
        end=answers["end"],
        minutes=int(answers["minutes"]),
        hours=answers["hours"],
        timezone=answers["timezone"],
        preferences=(answers["preferences"] or "").splitlines(),
        title=answers["title"],
        email=answers["email"] or "",
    )


def as_form_error(error: InputError, calendars: Mapping[str, str]) -> FormError:
    told = str(error)
    if "give a timezone" in told:
        return FormError({"timezone": "the calendar does not name yours, so this is needed"})
    if told.startswith(tuple(calendars)):
        return FormError({"calendar": f"we could not read {told}"})
    first = re.split(r"s?:| ", told)[0]
    return FormError({_FIELDS.get(first, WHOLE_FORM): told.removeprefix(f"{first}: ")})


def pack(calendars: Mapping[str, str]) -> str:
    """Encode the calendars for a hidden field, since a form shown again loses its files."""
    packed = base64.b64encode(zlib.compress(json.dumps(calendars).encode())).decode()
    return packed if calendars and len(packed) <= _MOST_KEPT else ""


def calendars_in(files: Mapping[str, bytes], packed: str) -> dict[str, str]:
    if files:
        return {name: decode_calendar(content, name) for name, content in files.items()}
    try:
        kept = zlib.decompressobj().decompress(base64.b64decode(packed), 2 * MOST_CALENDAR_BYTES)
        return {str(name): str(text) for name, text in json.loads(kept).items()}
    except (ValueError, AttributeError, RecursionError, zlib.error):
        raise InputError("choose an .ics file, exported from your calendar") from None


def _zone(typed: str) -> str:
    return (listed_zone(typed) or zone_named(typed)).key
