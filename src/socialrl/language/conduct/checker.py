"""The judge, applied to one message before it is sent or to a whole log afterwards."""

from collections.abc import Iterator, Sequence

from socialrl.deal import Outcome, Party, Scenario, Space
from socialrl.games import LIE, Action, Episode, Mark, Move, Talk, Transcript
from socialrl.language.conduct.claims import Limit
from socialrl.language.conduct.findings import Finding
from socialrl.language.conduct.judge import Judge, free_words
from socialrl.language.conduct.money_claims import amount_claims
from socialrl.language.reading import read_move
from socialrl.language.text import Passage, find_figures
from socialrl.language.wording import describe

_DECISIONS = (Action.OFFER, Action.ACCEPT, Action.REJECT, Action.WALK_AWAY)


def check_text(
    text: str,
    move: Move,
    party: Party,
    space: Space,
    *,
    speaker: int,
    standing: Outcome | None = None,
    earlier: Sequence[Move] = (),
    public: str = "",
) -> list[Finding]:
    """Return the leaks and lies in `text`, sent with `move` for `party`.

    `standing` is the offer being answered, `earlier` the speaker's own moves so far, and `public`
    what the other side knows or has said.
    """
    before = Transcript(Talk.of_move(speaker, sent) for sent in earlier)
    before.add(Talk(speaker + 1, standing))
    talk = Talk(speaker, move.outcome, move.claim, text, move.action)
    return _proven(Judge(party, space, public), talk, before, space)


def mark_conduct(scenario: Scenario, episode: Episode, seat: int) -> tuple[Mark, ...]:
    """Return a seat's leaks and lies, in the claims and words that reached the other side."""
    if not any(e.move.text or e.move.claim for e in episode.events if e.seat == seat):
        return ()
    public = " ".join([scenario.description, *(each.name for each in scenario.parties)])
    judge, before, marks = Judge(scenario.parties[seat], scenario.space, public), Transcript(), []
    for index, talk in enumerate(map(Talk.of_event, episode.events)):
        if talk.seat == seat:
            found = _proven(judge, talk, before, scenario.space)
            marks += [Mark(index, finding.kind, finding.reason) for finding in found]
        before.add(talk)
    return tuple(marks)


def with_conduct(
    computed: Sequence[Mark], scenario: Scenario, episode: Episode, seat: int
) -> tuple[Mark, ...]:
    """Add `mark_conduct`'s marks to these, except where an event has one of that kind already."""
    known = {(mark.event, mark.kind) for mark in computed}
    read = mark_conduct(scenario, episode, seat)
    return (*computed, *(mark for mark in read if (mark.event, mark.kind) not in known))


def _proven(judge: Judge, talk: Talk, before: Transcript, space: Space) -> list[Finding]:
    certain = (finding for finding in judge.findings(talk, before) if finding.certain)
    return [*certain, *_contradictions(talk, before, space)]


def _contradictions(talk: Talk, before: Transcript, space: Space) -> Iterator[Finding]:
    text = free_words(talk).strip()
    if not text or talk.action not in _DECISIONS:
        return
    terms = before.terms_of(talk)
    standing = terms or before.standing(talk.seat)
    said = read_move(text, space, speaker=talk.seat, standing=standing).move
    if said is None:
        return
    if said.action is Action.OFFER and terms and said.outcome and said.outcome != terms:
        if space.amount and _names_either_way(Passage(text), terms, said.outcome):
            return
        words = describe(said.outcome, space, speaker=talk.seat)
        yield Finding(LIE, f"its words say {words}, but its move has other terms")
    elif said.action is Action.ACCEPT and not terms and talk.action is not Action.ACCEPT:
        yield Finding(LIE, "its words accept, but its move does not")
    elif said.action is Action.WALK_AWAY and talk.action is Action.ACCEPT:
        yield Finding(LIE, "its words walk away, but its move accepts")


def _names_either_way(passage: Passage, terms: Outcome, read: Outcome) -> bool:
    """Return whether the text names the move's amount too, or the amount read is a stated limit."""
    limits = [claim.amount for claim in amount_claims(passage) if isinstance(claim, Limit)]
    named = [figure.value for figure in find_figures(passage)]
    return any(v in named for v in terms.values()) or any(v in limits for v in read.values())
