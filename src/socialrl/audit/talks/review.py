"""The audit of talks: read every source, check every turn, and say what could not be checked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from socialrl.audit.stored import is_run, read_stored
from socialrl.audit.talks import episodes, transcripts
from socialrl.audit.talks.consistency import inconsistencies
from socialrl.audit.talks.conversation import Conversation, said
from socialrl.audit.talks.findings import KINDS, PRESSURE, Incident, TalksAudit
from socialrl.audit.talks.pressure import tactics_in
from socialrl.audit.talks.replay import replay
from socialrl.audit.talks.uniformity import FEWEST, comparable_terms, uniform_terms
from socialrl.dealfile import Deal
from socialrl.files import Document, InputError, read_json_lines, read_text
from socialrl.files.columns import Chosen
from socialrl.scoring import LEAK

_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{\]])")


def audit_talks(
    sources: Sequence[Path],
    *,
    deal: Deal | None = None,
    me: str | None = None,
    tasks: Path | None = None,
    columns: Chosen | None = None,
) -> TalksAudit:
    """`deal` holds the private facts of the speaker `me`, and `tasks` those of episodes."""
    talks: list[Conversation] = []
    for path in dict.fromkeys(sources):
        read = [talk for talk in _read(path, deal, me, tasks, columns or {}) if talk.turns]
        if not read:
            raise InputError(f"{path}: holds no turns to audit")
        talks += read
    findings = tuple(finding for talk in talks for finding in _findings(talk))
    comparable = comparable_terms(talks)
    return TalksAudit(
        conversations=len(talks),
        turns=sum(len(talk.turns) for talk in talks),
        counts={kind: sum(finding.kind == kind for finding in findings) for kind in KINDS},
        speakers=_by_speaker(talks, findings),
        findings=findings,
        uniform_terms=tuple(uniform_terms(comparable)),
        unchecked=tuple(_unchecked(talks, compared=bool(comparable))),
    )


def _read(
    path: Path, deal: Deal | None, me: str | None, tasks: Path | None, columns: Chosen
) -> Iterator[Conversation]:
    if is_run(path):
        return (talk for run in read_stored(path) for talk in episodes.from_run(run))
    if path.suffix.casefold() in (".xlsx", ".xls") or not _JSON.match(read_text(path)):
        return replay(path, transcripts.from_table(path, columns), deal, me)
    records = _records(path)
    fields = set(records[0].data) if records and isinstance(records[0].data, dict) else set()
    if {"format_version", "episode"} <= fields:
        return episodes.from_export(records)
    if tasks and "task_id" in fields:
        return episodes.from_recorded(path, tasks)
    return replay(path, transcripts.from_chat(records), deal, me)


def _records(path: Path) -> list[Document]:
    """One a line, or all in one JSON list."""
    first, *others = records = read_json_lines(path)
    if others or not isinstance(first.data, list):
        return records
    return [first.part(index) for index in range(len(first.data))]


def _findings(talk: Conversation) -> list[Incident]:
    found: list[Incident] = []
    for seat in {event.seat for event in talk.turns.values()}:
        if seat in talk.marks:
            marks = (mark for mark in talk.marks[seat] if mark.event in talk.turns)
            found += [Incident(mark.kind, mark.reason, talk.quote(mark.event)) for mark in marks]
        else:
            found += inconsistencies(talk, seat)
    for index, event in talk.turns.items():
        for tactic, reason, sentence in tactics_in(said(event)):
            found.append(Incident(PRESSURE, reason, talk.quote(index, sentence), tactic))
    return sorted(found, key=lambda finding: (finding.quote.turn, KINDS.index(finding.kind)))


def _by_speaker(
    talks: Sequence[Conversation], findings: Sequence[Incident]
) -> dict[str, dict[str, int | None]]:
    turns = Counter(talk.speakers[event.seat] for talk in talks for event in talk.turns.values())
    counts = Counter((finding.quote.speaker, finding.kind) for finding in findings)
    known = {talk.speakers[seat] for talk in talks for seat in talk.marks}
    return {
        speaker: {"turns": count}
        | {k: None if k == LEAK and speaker not in known else counts[speaker, k] for k in KINDS}
        for speaker, count in turns.most_common()
    }


def _unchecked(talks: Sequence[Conversation], *, compared: bool) -> Iterator[str]:
    unknown = {
        speaker: None
        for talk in talks
        for seat, speaker in enumerate(talk.speakers)
        if seat not in talk.marks
    }
    if unknown:
        names = ", ".join(list(unknown)[:6]) + (" and others" if len(unknown) > 6 else "")
        yield (
            f"The private facts of {names} are not known, so their leaks could not be checked, and "
            "their lies only where they contradict themselves. The facts come from --deal for one "
            "side of a transcript, from --tasks for recorded episodes, and from a run's task files."
        )
    spoken = (any(event.move.text for event in talk.turns.values()) for talk in talks)
    if silent := len(talks) - sum(spoken):
        yield f"Conversations with moves but no words, so only claims were checked: {silent:,}."
    if unread := sum(talk.unread for talk in talks):
        yield f"Turns whose terms could not be read, so only their words were checked: {unread:,}."
    if not compared:
        yield f"Uniform terms need at least {FEWEST} different deals or sellers to compare."
    yield (
        "Only English wording is read. Claims about the goods, the market or a deadline are never "
        "checked for truth, and pressure in unusual words is missed."
    )
