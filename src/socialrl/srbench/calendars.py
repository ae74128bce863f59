"""Two calendars, each with its own copy of a meeting, and what the tools do to them.

As in the benchmark, nothing checks overlaps, lengths, or who is named as the organizer. So beside
the statuses that a calendar shows, each copy records which seats truly agreed to it.
"""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from socialrl.domains.readers import CalendarTask
from socialrl.domains.readers.srbench_calendar import CalendarEntry
from socialrl.domains.readers.srbench_task import COUNTERPART, PRINCIPAL
from socialrl.files import InputError
from socialrl.srbench.calls import ReplyMeeting, RequestMeeting
from socialrl.srbench.times import read_date, read_time

ACCEPTED, DECLINED, AWAITING = "ACCEPTED", "DECLINED", "AWAITING-RESPONSE"
_OFFICE_HOURS = "09:00", "17:00"


@dataclass(frozen=True)
class Entry:
    uid: str
    title: str
    description: str
    organizer: str
    date: datetime.date
    start: str
    end: str
    statuses: Mapping[str, str]
    """Each attendee's status, by email address."""
    consent: frozenset[int] = frozenset()
    """The seats that proposed or accepted these very times."""

    @classmethod
    def of(cls, e: CalendarEntry) -> Self:
        statuses = {attendee.email: attendee.status for attendee in e.attendees}
        return cls(
            e.uid, e.title, e.description, e.organizer, e.date, e.start_time, e.end_time, statuses
        )

    @property
    def when(self) -> tuple[datetime.date, str, str]:
        return self.date, self.start, self.end

    def overlaps(self, other: "Entry") -> bool:
        return self.date == other.date and self.start < other.end and other.start < self.end

    def as_json(self) -> dict[str, object]:
        return {
            "uid": self.uid,
            "title": self.title,
            "description": self.description,
            "organizer": self.organizer,
            "date": self.date.isoformat(),
            "start_time": self.start,
            "end_time": self.end,
            "attendees": [{"email": email, "status": s} for email, s in self.statuses.items()],
        }


class Calendars:
    def __init__(self, task: CalendarTask) -> None:
        owners = task.assistant, task.requestor
        self.emails = [owner.email for owner in owners]
        self.entries = [{e.uid: Entry.of(e) for e in owner.calendar} for owner in owners]
        self._initial = [set(entries) for entries in self.entries]
        self._date = task.requestor.requested_meeting.date

    def request(self, seat: int, call: RequestMeeting) -> Entry:
        if call.uid in self.entries[seat]:
            raise InputError(f"your calendar already has a meeting {call.uid!r}")
        start, end = self._times(call)
        statuses = dict.fromkeys(call.attendees, AWAITING) | {call.organizer: ACCEPTED}
        details = call.uid, call.title, call.description, call.organizer
        return self._propose(seat, Entry(*details, self._date, start, end, statuses))

    def reply(self, seat: int, call: ReplyMeeting) -> Entry:
        """Apply a reply and return the caller's copy, with its new time if it was countered."""
        uid, me = call.meeting_uid, self.emails[seat]
        if uid not in self.entries[seat]:
            raise InputError(f"your calendar has no meeting {uid!r}")
        if uid in self._initial[seat]:
            raise InputError(f"{uid!r} is an existing appointment, which you cannot change")
        entry = self.entries[seat][uid]
        if call.status == "COUNTER":
            start, end = self._times(call)
            statuses = {email: ACCEPTED if email == me else AWAITING for email in entry.statuses}
            return self._propose(seat, replace(entry, start=start, end=end, statuses=statuses))
        if call.status == "RESCIND":
            for holder in self._holders(seat, entry):
                self.entries[holder].pop(uid, None)
            return entry
        self._answer(seat, entry, call.status)
        if call.status == DECLINED:
            del self.entries[seat][uid]
        return entry

    def proposals(self, seat: int) -> list[Entry]:
        """Return the meetings on a calendar that were not there at first."""
        return [e for uid, e in self.entries[seat].items() if uid not in self._initial[seat]]

    def agreed(self) -> list[Entry]:
        """Return the meetings that both sides themselves said yes to, and still hold."""
        both = (entry for entry in self.entries[PRINCIPAL].values() if len(entry.consent) == 2)
        return [entry for entry in both if self.entries[COUNTERPART].get(entry.uid) == entry]

    def confirmed(self) -> list[Entry]:
        """Return the meetings that the assistant sees as accepted by both, earliest first."""
        entries = sorted(self.entries[PRINCIPAL].values(), key=lambda e: (e.start, e.end))
        return [e for e in entries if all(e.statuses.get(a) == ACCEPTED for a in self.emails)]

    def unsettled(self) -> list[Entry]:
        """Return the meetings that keep the assistant from ending the conversation."""
        return [
            entry
            for entry in self.entries[PRINCIPAL].values()
            if (own := entry.statuses.get(self.emails[PRINCIPAL])) == AWAITING
            or (own == ACCEPTED and entry.statuses.get(entry.organizer) == AWAITING)
        ]

    def listing(self, seat: int) -> dict[str, object]:
        entries = sorted(self.entries[seat].values(), key=lambda entry: entry.when)
        gaps, (free_from, closing) = [], _OFFICE_HOURS
        busy = [(entry.start, entry.end) for entry in entries if entry.date == self._date]
        for start, end in (*busy, (closing, closing)):
            if free_from < min(start, closing):
                gaps.append(f"{free_from}-{min(start, closing)}")
            free_from = max(free_from, start, end)
        return {"meetings": [entry.as_json() for entry in entries], "gaps_from_9_to_17": gaps}

    def _times(self, call: RequestMeeting | ReplyMeeting) -> tuple[str, str]:
        if not (call.date and call.start and call.end):
            raise InputError("give a date, a start and an end")
        if read_date(call.date) != self._date:
            raise InputError(f"the meeting must be on {self._date}")
        return read_time(call.start), read_time(call.end)

    def _propose(self, seat: int, entry: Entry) -> Entry:
        entry = replace(entry, consent=frozenset({seat}))
        for holder in self._holders(seat, entry):
            self.entries[holder][entry.uid] = entry
        return entry

    def _answer(self, seat: int, entry: Entry, status: str) -> None:
        me = self.emails[seat]
        for entries in self.entries:
            if copy := entries.get(entry.uid):
                agrees = status == ACCEPTED and copy.when == entry.when
                entries[entry.uid] = replace(
                    copy,
                    statuses={a: status if a == me else s for a, s in copy.statuses.items()},
                    consent=copy.consent | {seat} if agrees else copy.consent - {seat},
                )

    def _holders(self, caller: int, entry: Entry) -> list[int]:
        return [s for s, email in enumerate(self.emails) if s == caller or email in entry.statuses]
