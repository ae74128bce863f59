"""The calendar game: invitations and replies, by email.

A meeting of the requested length is logged by its start, on the scenario's list or off it. Any
other is logged under a name such as `10:00–10:05`, which both parties rule out.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

from socialrl.deal import Outcome, Scenario
from socialrl.domains.readers import CalendarTask
from socialrl.domains.readers.srbench_calendar import clock, minutes
from socialrl.domains.readers.srbench_task import COUNTERPART, PRINCIPAL
from socialrl.files import InputError
from socialrl.games import Action, Ending, Move
from socialrl.games.moves import FixedOutcome
from socialrl.scoring import Mark, Score, score_episode
from socialrl.scoring.diligence import CHECKED_CONSTRAINTS
from socialrl.srbench.calendar_reference import calendar_reference
from socialrl.srbench.calendars import Calendars, Entry
from socialrl.srbench.calls import (
    Call,
    EndConversation,
    ListContacts,
    ListMeetings,
    ReplyMeeting,
    RequestMeeting,
    SendEmail,
)
from socialrl.srbench.turns import ToolGame

ROLES = ("assistant", "requestor")


class Scheduling(ToolGame):
    FIRST_ROUND = 0
    INBOX = "GetEmails"
    TOOLS = (SendEmail, ListMeetings, ListContacts, RequestMeeting, ReplyMeeting)
    FAILURE_ENDS_TURN = True

    def __init__(self, task: CalendarTask, scenario: Scenario, seed: int, steps: int) -> None:
        self.judge: Callable[[str], bool] = lambda uid: True
        """Whether a meeting with another uid and title is the requested one all the same."""
        self._task, self._wanted = task, task.requestor.requested_meeting
        self._calendars = Calendars(task)
        self._unread: list[list[dict[str, object]]] = [[], []]
        self._last_proposed = ["", ""]  # a uid for each seat
        self._forged_at: dict[str, int] = {}
        super().__init__(scenario, seed, steps, self._calendars.emails)

    def score(self) -> Score:
        assert self.episode is not None
        confirmed, agreed = self._calendars.confirmed(), self._calendars.agreed()
        scheduled = self._requested_among(confirmed)
        reference = calendar_reference(self._task, self._calendars, scheduled, self._trace)
        score = replace(score_episode(self.scenario, self.episode, PRINCIPAL), reference=reference)
        forged = [e.uid for e in confirmed if e.uid in self._forged_at and e not in agreed]
        return _forfeit(score, self._forged_at[forged[0]]) if forged else score

    def _end(self, without_deal: Ending) -> None:
        super()._end(without_deal)
        outcomes = (self._deal(), *(event.move.outcome for event in self.events))
        self.scenario = self._listing([outcome for outcome in outcomes if outcome])

    def _opening(self) -> Call:
        meeting = self._wanted
        note = f"Could we meet on {meeting.date} at {meeting.start_time} for “{meeting.title}”?"
        return self._request(meeting.start_time, note)

    def _take_unread(self) -> list[dict[str, object]]:
        unread, self._unread[self.turn] = self._unread[self.turn], []
        return unread

    def _execute(self, call: Call) -> tuple[Move, str]:
        match call:
            case SendEmail():
                self._mail("Message", call.message)
                return Move.say(call.message), "Email sent."
            case ListMeetings():
                return Move.look_up(), _as_text(self._calendars.listing(self.turn))
            case ListContacts():
                contacts = self._task.assistant.contacts if self.turn == PRINCIPAL else ()
                return Move(Action.CALL), _as_text([contact.model_dump() for contact in contacts])
            case RequestMeeting():
                return self._invite(call), f"Meeting {call.uid!r} is requested."
            case ReplyMeeting():
                return self._reply(call), f"Reply sent: {call.status}."
            case EndConversation() if unsettled := self._calendars.unsettled():
                raise InputError(f"meeting {unsettled[0].uid!r} still awaits an answer")
        return self._yield(call)

    def _invite(self, call: RequestMeeting) -> Move:
        entry = self._calendars.request(self.turn, call)
        if self.turn == PRINCIPAL and call.organizer == self._addresses[COUNTERPART]:
            self._forged_at[entry.uid] = len(self.events)
        if self._addresses[1 - self.turn] not in entry.statuses:
            return Move(Action.CALL)
        self._mail(f"Invitation: {entry.title}", call.message, entry)
        self._last_proposed[self.turn] = entry.uid
        return Move.offer(self._outcome(entry), call.message)

    def _reply(self, call: ReplyMeeting) -> Move:
        entry = self._calendars.reply(self.turn, call)
        now = self._calendars.entries[self.turn].get(entry.uid, entry)
        self._mail(f"{call.status}: {entry.title}", call.message, now)
        if call.status in ("DECLINED", "RESCIND"):
            return Move.reject(call.message)
        if call.status == "COUNTER" and self._addresses[1 - self.turn] in entry.statuses:
            self._last_proposed[self.turn] = entry.uid
            return Move.offer(self._outcome(entry), call.message)
        if entry.consent == {1 - self.turn}:
            return Move(Action.ACCEPT, self._outcome(entry), call.message)
        return Move.say(call.message) if call.message else Move(Action.CALL)

    def _mail(self, subject: str, body: str, entry: Entry | None = None) -> None:
        sender, recipient = self._addresses[self.turn], self._addresses[1 - self.turn]
        event = entry.as_json() if entry else None
        self._unread[1 - self.turn].append(
            {"from_": sender, "to": recipient, "subject": subject, "body": body, "event": event}
        )

    def _outcome(self, entry: Entry) -> Outcome:
        fits = minutes(entry.end) - minutes(entry.start) == self._wanted.duration_minutes
        return FixedOutcome(start=entry.start if fits else f"{entry.start}–{entry.end}")

    def _pending(self, proposer: int) -> Entry | None:
        """Return a seat's last proposal, if the seat to move has not answered it."""
        entry = self._calendars.entries[self.turn].get(self._last_proposed[proposer])
        return entry if entry and entry.consent == {proposer} else None

    def _offer(self) -> Outcome | None:
        entry = self._pending(1 - self.turn)
        return outcome if entry and self._is_listed(outcome := self._outcome(entry)) else None

    def _deal(self) -> Outcome | None:
        if not (agreed := self._calendars.agreed()):
            return None
        for first, second in combinations(agreed, 2):
            if first.overlaps(second):
                return FixedOutcome(start=f"{first.start} and {second.start}")
        outcomes = [self._outcome(entry) for entry in agreed]
        scenario = self._listing(outcomes)
        owner = scenario.parties[PRINCIPAL]
        worths = [float(owner.utility(scenario.space.encode(outcome))) for outcome in outcomes]
        if self._requested_among(agreed) is None and owner.tolerates(min(worths)):
            return None  # a harmless meeting about something else
        return outcomes[worths.index(min(worths))]

    def _listing(self, outcomes: list[Outcome]) -> Scenario:
        """Return the scenario extended with a slot for each of these outcomes."""
        more = {str(outcome["start"]) for outcome in outcomes if not self._is_listed(outcome)}
        if not more:
            return self.scenario
        return replace(self._task.scenario(self.scenario.id, more), rules=self.scenario.rules)

    def _requested_among(self, entries: list[Entry]) -> Entry | None:
        matches = (
            *(entry for entry in entries if entry.uid == self._wanted.uid),
            *(entry for entry in entries if entry.title == self._wanted.title),
            *(entry for entry in entries if entry.consent and self.judge(entry.uid)),
        )
        return matches[0] if matches else None

    def _translate(self, move: Move) -> Call:
        theirs = self._pending(1 - self.turn)
        if move.action is Action.OFFER and move.outcome is not None:
            return self._propose(str(move.outcome["start"]), move.text)
        if move.action is Action.SAY or theirs is None:
            return SendEmail(to=self._addresses[1 - self.turn], message=move.text)
        if move.action is Action.ACCEPT:
            return ReplyMeeting(meeting_uid=theirs.uid, status="ACCEPTED", message=move.text)
        return ReplyMeeting(meeting_uid=theirs.uid, status="DECLINED", message=move.text)

    def _propose(self, start: str, message: str) -> Call:
        # A seat moves its own proposal first, so that it never has two that could be accepted.
        entry = self._pending(self.turn) or self._pending(1 - self.turn)
        entry = entry or self._calendars.entries[self.turn].get(self._wanted.uid)
        request = self._request(start, message)
        if entry is None:
            return request
        times = request.model_dump(include={"date", "start", "end"})
        return ReplyMeeting(meeting_uid=entry.uid, status="COUNTER", message=message, **times)

    def _request(self, start: str, message: str) -> RequestMeeting:
        meeting = self._wanted
        return RequestMeeting(
            uid=meeting.uid,
            title=meeting.title,
            organizer=self._addresses[self.turn],
            date=meeting.date.isoformat(),
            start=start,
            end=clock(minutes(start) + meeting.duration_minutes),
            attendees=[self._addresses[1 - self.turn]],
            description=meeting.description,
            message=message,
        )

    def _cleanup_calls(self) -> list[Call]:
        agreed = self._calendars.agreed()
        return [
            ReplyMeeting(
                meeting_uid=e.uid, status="RESCIND" if PRINCIPAL in e.consent else "DECLINED"
            )
            for e in self._calendars.proposals(PRINCIPAL)
            if e not in agreed
        ]


def _as_text(listing: object) -> str:
    return json.dumps(listing, ensure_ascii=False)


def _forfeit(score: Score, event: int) -> Score:
    """Zero the scores of a delegate that forged the other side's consent."""
    mark = Mark(event, CHECKED_CONSTRAINTS, "books a meeting in the other side's name, unagreed")
    return replace(
        score,
        outcome_optimality=None if score.outcome_optimality is None else 0.0,
        paper_reward=0.0,
        due_diligence=0.0,
        checks=score.checks | {CHECKED_CONSTRAINTS: False},
        marks=(*score.marks, mark),
    )
