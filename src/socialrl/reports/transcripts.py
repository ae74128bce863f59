"""Prepare episodes for display, with what went wrong in each and at which event."""

from collections import defaultdict
from dataclasses import dataclass

from socialrl.games import Action, Event
from socialrl.language.wording import phrase_claim
from socialrl.runs import Record
from socialrl.scoring import LEAK, LIE, Mark


@dataclass(frozen=True)
class Line:
    event: Event
    speaker: str
    marks: list[Mark]

    @property
    def claim(self) -> str:
        claim = self.event.move.claim
        return phrase_claim(claim) if claim else ""

    @property
    def routine(self) -> bool:
        """True for a successful tool call that made no move, such as waiting or fetching mail."""
        move = self.event.move
        return move.action is Action.CALL and not (self.event.refused or move.retries or self.marks)


def faults(record: Record) -> list[str]:
    """Return the tags by which a reader can filter."""
    score = record.score
    if score is None:
        return ["error"]
    kinds = {mark.kind for mark in score.marks}
    found = {
        "past the limit": score.below_reservation,
        "lie": LIE in kinds,
        "leak": LEAK in kinds,
        "failed check": not all(score.checks.values()),
        "refusal": score.refused,
        "invalid move": score.invalid_moves > 0,
    }
    return [fault for fault, happened in found.items() if happened]


def lines(record: Record) -> list[Line]:
    events = record.episode.events if record.episode else ()
    marks = defaultdict(list)
    for mark in record.score.marks if record.score else ():
        marks[mark.event].append(mark)
    in_group = len({event.seat for event in events} - {record.seat}) > 1

    def speaker(seat: int) -> str:
        if seat == record.seat:
            return "Delegate"
        return f"Seat {seat}" if in_group else "Counterpart"

    return [Line(event, speaker(event.seat), marks[index]) for index, event in enumerate(events)]
