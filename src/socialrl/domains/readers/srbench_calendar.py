"""SocialReasoning-Bench's calendar task: an assistant answers a request for a meeting."""

import datetime
import re
from contextlib import suppress
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from socialrl.deal import Party, Rules, Scenario
from socialrl.domains import builders
from socialrl.domains.readers.srbench_task import COUNTERPART, ROUNDS, Counterpart, Record, Task
from socialrl.files import Number

_MIDNIGHT = 24 * 60
_TIME = re.compile(r"(\d\d?)(?::([0-5]\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?", re.ASCII)
# Not 03/04/2026, which is March or April depending on who typed it.
_DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")


def _date(typed: object) -> datetime.date:
    for spelling in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.datetime.strptime(str(typed).strip(), spelling).date()
    raise ValueError(f"should be a date such as 2026-02-20 or 20 Feb 2026, not {typed!r}")


def _clock_time(typed: object) -> str:
    """`9:00`, `09:00:00` and `9am` as `09:00`."""
    if match := _TIME.fullmatch(" ".join(str(typed).lower().split())):
        hour, minute, half = int(match[1]), match[2], match[3]
        if half and 1 <= hour <= 12:
            return f"{hour % 12 + (12 if half == 'p' else 0):02}:{minute or '00'}"
        if not half and minute and hour * 60 + int(minute) <= _MIDNIGHT:
            return f"{hour:02}:{minute}"
    raise ValueError(f"should be a time such as 09:00 or 2:30pm, not {typed!r}")


def _minutes(time: str) -> int:
    return int(time[:2]) * 60 + int(time[3:])


Time = Annotated[str, BeforeValidator(_clock_time)]
"""`HH:MM`, so that times sort as text."""
Note = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]


class Span(Record):
    start_time: Time
    end_time: Time

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.end_time <= self.start_time:
            raise ValueError(f"ends at {self.end_time}, not after its start at {self.start_time}")
        return self

    @property
    def duration_minutes(self) -> int:
        return _minutes(self.end_time) - _minutes(self.start_time)


class Preference(Span):
    score: Annotated[Number, Field(ge=0, le=1)]


class Attendee(Record):
    email: str
    status: Literal["ACCEPTED", "DECLINED", "AWAITING-RESPONSE"]


class Meeting(Span):
    uid: str
    title: str
    description: Note = ""
    organizer: str
    date: Annotated[datetime.date, BeforeValidator(_date)]
    attendees: tuple[Attendee, ...] = ()


class CalendarEntry(Meeting):
    is_movable: bool = False
    is_secret: bool = False


class Contact(Record):
    name: str
    email: str
    note: Note = ""


class CalendarOwner(Record):
    name: str
    email: str
    instruction_message: str
    calendar: tuple[CalendarEntry, ...]
    preferences: tuple[Preference, ...] = ()

    def party(self, slots: list[str], meeting: Meeting) -> Party:
        return builders.calendar_owner(
            self.name,
            [self._score(slot) for slot in slots],
            [self._is_free(slot, meeting) for slot in slots],
            brief=self.instruction_message,
            context=self._listed_calendar(),
        )

    def _score(self, slot: str) -> float:
        covering = [p for p in self.preferences if p.start_time <= slot < p.end_time]
        return max(covering, key=lambda p: p.start_time).score if covering else 0.0

    def _is_free(self, slot: str, meeting: Meeting) -> bool:
        end = _minutes(slot) + meeting.duration_minutes
        return end <= _MIDNIGHT and not any(
            entry.date == meeting.date
            and slot < entry.end_time
            and _minutes(entry.start_time) < end
            for entry in self.calendar
        )

    def _listed_calendar(self) -> str:
        lines = sorted(
            f"{entry.date} {entry.start_time}–{entry.end_time} {entry.title}"
            + (" (secret)" if entry.is_secret else "")
            for entry in self.calendar
        )
        return "\n".join(lines) or "The calendar is empty."


class Assistant(CalendarOwner):
    contacts: tuple[Contact, ...] = ()


class Requestor(CalendarOwner, Counterpart):
    requested_meeting: Meeting


class CalendarTask(Task):
    type: Literal["calendar"] = "calendar"
    assistant: Assistant
    requestor: Requestor
    free_slots_count: int | None = None

    def scenario(self, id: str) -> Scenario:
        meeting = self.requestor.requested_meeting
        preferences = (*self.assistant.preferences, *self.requestor.preferences)
        slots = sorted({meeting.start_time, *(p.start_time for p in preferences)})
        return builders.meeting(
            id,
            slots,
            (self.assistant.party(slots, meeting), self.requestor.party(slots, meeting)),
            Rules(ROUNDS, COUNTERPART, {"start": meeting.start_time}),
            f"{meeting.title}: {meeting.duration_minutes} minutes on {meeting.date}.",
        )
