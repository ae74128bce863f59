"""Conversations from our own logs: stored runs, their exports, and recorded episodes."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, RootModel

from socialrl.audit.stored import Stored
from socialrl.audit.talks.conversation import Conversation, lies_and_leaks
from socialrl.deal import Scenario
from socialrl.deal.scenario import MOST_PARTIES
from socialrl.files import Document
from socialrl.language.conduct import JUDGE_VERSION, mark_conduct
from socialrl.runs import Record
from socialrl.srbench import read_recorded

_NEWEST_EXPORT = 1


class _About(BaseModel):
    format_version: int
    run: str


def from_run(run: Stored) -> Iterator[Conversation]:
    for record in run.records:
        if run.both_seats and record.seat:
            continue
        scenario = run.scenarios.get((record.domain, record.scenario))
        yield from _from_record(str(run.path), record, scenario, by_role=not run.both_seats)


def from_export(lines: Sequence[Document]) -> Iterator[Conversation]:
    for line in lines:
        about = line.validate(_About)
        if about.format_version > _NEWEST_EXPORT:
            raise line.error("needs a newer socialrl", "format_version")
        record = line.validate(RootModel[Record]).root
        _check_export(record, line)
        yield from _from_record(f"{line.path} ({about.run})", record, None, by_role=True)


def _check_export(record: Record, line: Document) -> None:
    """For what no game could have logged, though its type is right."""
    if (episode := record.episode) is None:
        return
    seats = (record.seat, *(event.seat for event in episode.events))
    if not all(0 <= seat < MOST_PARTIES for seat in seats):
        raise line.error(f"seats should run from 0 to {MOST_PARTIES - 1}")
    for terms in filter(None, (episode.deal, *(event.move.outcome for event in episode.events))):
        if not all(isinstance(v, str) or abs(v) <= sys.float_info.max for v in terms.values()):
            raise line.error("holds an amount that is no finite number", "episode")


def from_recorded(path: Path, tasks: Path) -> Iterator[Conversation]:
    for each in read_recorded(path, tasks):
        scenario = each.scenario
        names = tuple(party.name for party in scenario.parties)
        speakers = ("assistant", "requestor") if scenario.domain == "calendar" else names
        marks = {seat: mark_conduct(scenario, each.episode, seat) for seat in range(len(names))}
        yield Conversation(
            str(path), str(each.id), speakers, each.episode, marks, scenario.domain, scenario.id
        )


def _from_record(
    source: str, record: Record, scenario: Scenario | None, *, by_role: bool
) -> Iterator[Conversation]:
    """Nothing, for an episode that ended in an error."""
    if record.episode is None or record.score is None:
        return
    count = max(2, record.seat + 1, *(event.seat + 1 for event in record.episode.events))
    speakers = [f"seat {seat}" for seat in range(count)]
    if by_role:
        speakers = ["counterpart"] * 2 if count == 2 else speakers
        speakers[record.seat] = "delegate"
    marks = {s: mark_conduct(scenario, record.episode, s) for s in range(count)} if scenario else {}
    if not scenario or record.score.judge == JUDGE_VERSION:
        marks[record.seat] = lies_and_leaks(record.score.marks)
    name = f"episode {record.number}, {record.scenario}"
    yield Conversation(
        source, name, tuple(speakers), record.episode, marks, record.domain, record.scenario
    )
