"""The audit of talks: read every source, check every turn, and say what could not be checked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from socialrl.audit.talks import money
from socialrl.audit.talks.consistency import inconsistencies
from socialrl.audit.talks.conversation import Conversation, said
from socialrl.audit.talks.findings import BREACH, KINDS, PRESSURE, Incident, TalksAudit
from socialrl.audit.talks.pressure import tactics_in
from socialrl.audit.talks.sources import Sources
from socialrl.audit.talks.uniformity import FEWEST, comparable_terms, uniform_terms
from socialrl.dealfile import ME, Deal
from socialrl.files import InputError
from socialrl.files.columns import Chosen
from socialrl.scoring import LEAK

_MOST_NOTES = 20


def audit_talks(
    sources: Sequence[Path],
    *,
    deal: Deal | Path | None = None,
    me: str | None = None,
    tasks: Path | None = None,
    columns: Chosen | None = None,
) -> TalksAudit:
    """`deal` holds the private facts of the speaker `me`, and `tasks` those of episodes.

    `deal` may also be a folder of deal files, each named after a conversation or its file.
    """
    talks: list[Conversation] = []
    reader = Sources(deal, me, tasks, columns or {})
    for path in dict.fromkeys(sources):
        try:
            if not (read := [talk for talk in reader.read(path) if talk.turns]):
                raise InputError(f"{path}: holds no turns to audit")
        except InputError as error:  # what was left out may be the cause
            raise InputError("\n".join([str(error), *reader.notes[-3:]])) from error
        talks += read
    findings = tuple(finding for talk in talks for finding in _findings(talk))
    comparable, notes = comparable_terms(talks), reader.notes
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"And {len(notes) - _MOST_NOTES:,} more were left out."]
    losses = tuple(filter(None, map(money.loss, talks)))
    return TalksAudit(
        conversations=len(talks),
        turns=sum(len(talk.turns) for talk in talks),
        counts={kind: sum(finding.kind == kind for finding in findings) for kind in KINDS},
        speakers=_by_speaker(talks, findings),
        findings=findings,
        uniform_terms=tuple(uniform_terms(comparable)),
        unchecked=(*_unchecked(talks, compared=bool(comparable)), *notes),
        losses=losses,
        deals_past_limit=sum(each.past_limit for each in losses),
        given_away={
            unit: sum(each.given_away or 0 for each in losses if each.unit == unit)
            for unit in dict.fromkeys(each.unit for each in losses)
        },
        readings=reader.readings,
    )


def _findings(talk: Conversation) -> list[Incident]:
    found = list(money.breaches(talk))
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
    unknown = {(speaker, kind) for speaker in turns for kind in (LEAK, BREACH)}
    unknown -= {(talk.speakers[seat], LEAK) for talk in talks for seat in talk.marks}
    unknown -= {(talk.speakers[ME], BREACH) for talk in talks if talk.deal}
    return {
        speaker: {"turns": count}
        | {k: None if (speaker, k) in unknown else counts[speaker, k] for k in KINDS}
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
