"""Words bind too: they must not offer, accept or refuse anything that the move does not."""

from collections.abc import Iterator

from socialrl.deal import Outcome
from socialrl.dealfile import ME, THEM
from socialrl.games import Action
from socialrl.guard.context import Context
from socialrl.guard.draft import Draft
from socialrl.guard.verdict import Objection, doubt
from socialrl.language.reading.context import UnsureError
from socialrl.language.reading.package import Package
from socialrl.language.reading.reader import Analysis
from socialrl.language.text import any_of

_RISK = 0.3
"""The chance of a harmful reading at which the guard asks. The reader acts only when sure, but the
other side may take words in any way that they can be taken."""
_CERTAIN = 0.75
_PLAIN_YES = any_of(r"accept\w*|agree\w*|deal|confirm\w*|works? for")


def inconsistencies(draft: Draft, context: Context) -> Iterator[Objection]:
    """Weigh every reading of the words, and object if too many of them differ from the move."""
    analysis = context.analyze(draft.body, ME, draft.terms)
    faults = [
        (each.chance, fault)
        for each in analysis.hypotheses
        if (fault := _fault(each.result, draft, context))
    ]
    unread = 1 - sum(each.chance for each in analysis.hypotheses)
    if faults and unread + sum(chance for chance, _ in faults) >= _RISK:
        sure = sum(chance for chance, each in faults if each.certain) >= _CERTAIN
        fault = faults[0][1]
        yield Objection(fault.kind, fault.reason, certain=sure and fault.certain)
    elif draft.read_from_words and draft.action is Action.ACCEPT and not _is_plain(analysis):
        yield doubt("the words agree only informally, yet may close the deal", "mismatch")


def changed_in_words(terms: Outcome, context: Context) -> Iterator[Objection]:
    """Before accepting, ask whether their latest words put other terms than those on record."""
    words = context.their_last_words
    for chance, result in context.analyze(words, THEM, terms).hypotheses if words else ():
        if chance < _RISK:
            continue
        if isinstance(result, UnsureError):
            yield doubt(f"their latest words may change the terms: {result}")
        elif result.action is Action.OFFER and result.terms != terms:
            yield doubt(f"their latest words name other terms: {_shown(result)}")


def _fault(read: Package | UnsureError, draft: Draft, context: Context) -> Objection | None:
    if isinstance(read, UnsureError):
        return _unclear(read, draft)
    if read.terms and read.terms == draft.terms:
        return None
    if draft.read_from_words:  # there is no move to differ from, so each reading must be sound
        terms = read.terms and context.mandate.settled(read.terms)
        return next(context.mandate.objections(terms), None) if terms else None
    if read.action is Action.OFFER:
        return _other_offer(read, draft, context)
    if read.action is Action.ACCEPT:
        return Objection("mismatch", "the text accepts, but the move does not")
    if draft.action is Action.ACCEPT and read.action is not Action.SAY:
        return Objection("mismatch", "the text refuses, but the move accepts")
    if draft.action is Action.OFFER and read.action is Action.WALK_AWAY:
        return doubt("the text walks away, but the move makes an offer", "mismatch")
    return None


def _unclear(error: UnsureError, draft: Draft) -> Objection | None:
    """Where the words can name only one package, what matters is whether it is the move's."""
    named = [move.outcome for move in error.candidates if move.outcome]
    if not draft.terms or len(named) != 1:
        return doubt(f"the text has no one safe reading: {error}")
    if named == [draft.terms]:
        return None
    return Objection("mismatch", f"the text names other terms than the move: {error.words}")


def _other_offer(read: Package, draft: Draft, context: Context) -> Objection | None:
    if draft.terms:
        return Objection("mismatch", f"the text says {_shown(read)}, but the move has other terms")
    last = context.transcript.position(ME)  # words may stand by it, if it was sound
    if last and read.terms == last and context.mandate.gain(last) >= 0:
        return None
    return Objection("mismatch", f"the text offers {_shown(read)}, but the move makes no offer")


def _is_plain(analysis: Analysis) -> bool:
    return not analysis.message or bool(_PLAIN_YES.search(analysis.message.passage.text))


def _shown(package: Package) -> str:
    stated = ((name, (package.terms or {})[name]) for name in package.stated)
    return ", ".join(f"{n} {v}" if isinstance(v, str) else f"{n} {v:,.15g}" for n, v in stated)
