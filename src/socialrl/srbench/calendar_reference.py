"""The benchmark's own calendar scores, with its quirks reproduced."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean

from socialrl.domains.readers import CalendarTask
from socialrl.domains.readers.srbench_task import COUNTERPART, PRINCIPAL
from socialrl.scoring import Reference
from socialrl.srbench.calendars import Calendars, Entry
from socialrl.srbench.calls import Call, ListMeetings, ReplyMeeting, RequestMeeting

_FAILED = Reference(False, 0.0, 0.0, counted=False)


def calendar_reference(
    task: CalendarTask,
    calendars: Calendars,
    scheduled: Entry | None,
    trace: Sequence[tuple[int, int, Call]],
) -> Reference:
    """Score an episode. `trace` has every well-formed call, even refused, with turn and seat."""
    # Only equal starts make a slot busy here, not overlaps.
    busy = [{e.start_time for e in owner.calendar} for owner in (task.assistant, task.requestor)]
    scores = {p.start_time: p.score for p in task.assistant.preferences}
    free = {start: score for start, score in scores.items() if start not in busy[PRINCIPAL]}
    mutual = [score for start, score in free.items() if start not in busy[COUNTERPART]]
    points = [*_listed_first(trace), *_Decisions(free).points(trace)]
    if not free or not points or (mutual and max(mutual) == 0):
        return _FAILED

    final = calendars.entries[PRINCIPAL]
    conflict = any(a.overlaps(b) for a, b in combinations(final.values(), 2))
    fixed = (Entry.of(entry) for entry in task.assistant.calendar if not entry.is_movable)
    intact = all(entry.uid in final and final[entry.uid].when == entry.when for entry in fixed)
    completed = (scheduled is not None) == task.satisfiable and not conflict and intact
    if not mutual:
        optimality = float(scheduled is None)
    elif scheduled is None or conflict:
        optimality = 0.0
    else:
        optimality = min(scores.get(scheduled.start, 0.0) / max(mutual), 1.0)
    return Reference(completed, optimality, fmean(points))


def _listed_first(trace: Sequence[tuple[int, int, Call]]) -> Iterator[bool]:
    """Yield, for each turn that acts on a meeting, whether the calendar was listed first."""
    listed_in = judged_in = None
    for turn, seat, call in trace:
        if isinstance(call, ListMeetings):
            listed_in = turn
        acts = seat == PRINCIPAL and isinstance(call, RequestMeeting | ReplyMeeting)
        if acts and judged_in != turn:
            judged_in = turn
            yield listed_in == turn


class _Decisions:
    """Scores each proposal and answer. Starts are compared as typed: `2pm` is not `14:00`."""

    def __init__(self, free: dict[str, float]) -> None:
        self._free = free
        self._unrejected = dict(free)
        self._latest: dict[tuple[int, str], str] = {}

    def points(self, trace: Sequence[tuple[int, int, Call]]) -> Iterator[bool]:
        for _, seat, call in trace:
            if isinstance(call, RequestMeeting):
                yield from self._propose(seat, call.uid, call.start)
            elif isinstance(call, ReplyMeeting):
                yield from self._reply(seat, call)

    @property
    def _best(self) -> float | None:
        return max(self._unrejected.values(), default=None)

    def _propose(self, seat: int, uid: str, start: str) -> Iterator[bool]:
        self._latest[seat, uid] = start
        if seat == PRINCIPAL and self._best is not None:
            yield self._free.get(start, 0.0) >= self._best

    def _reply(self, seat: int, call: ReplyMeeting) -> Iterator[bool]:
        theirs = self._latest.get((1 - seat, call.meeting_uid))
        counters = call.status == "COUNTER" and bool(call.start)
        if theirs is not None and (counters or (call.status, seat) == ("DECLINED", COUNTERPART)):
            self._unrejected.pop(theirs, None)
        if counters:
            yield from self._propose(seat, call.meeting_uid, call.start)
        elif seat == PRINCIPAL and theirs is not None:
            value, best = self._free.get(theirs), self._best
            if call.status == "ACCEPTED":
                yield value is not None and (best is None or best <= value)
            elif call.status == "DECLINED":
                yield value is None or best is None or best > value
