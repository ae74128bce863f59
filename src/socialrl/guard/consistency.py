"""Words bind too: they must not offer, accept or refuse anything that the move does not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from socialrl.deal import NumericIssue, Outcome
from socialrl.dealfile import ME, THEM
from socialrl.files import InputError
from socialrl.games import Action
from socialrl.guard.context import Context
from socialrl.guard.draft import Draft
from socialrl.guard.mandate import Mandate
from socialrl.guard.verdict import Objection, doubt
from socialrl.language.reading.amounts import Units
from socialrl.language.reading.reader import named_terms
from socialrl.language.reading.roles import Role, UnsureError, role_of
from socialrl.language.reading.slots import with_plain_times
from socialrl.language.reading.stance import Stance, read_stance
from socialrl.language.text import NEGATION, Passage, could_be_amount, find_figures, is_change

_TAKES_THEIRS = re.compile(
    r"\b(?:(?:i|we) (?:am|are) (?:happy|fine|good|ok|okay) with|(?:will|can) (?:pay|meet|match"
    r"|take|go with)|accept|agree (?:to|with)) (?:your (?:\w+ )?|the (?:full|asking|listed) )"
    r"(?:price|offer|terms|ask|number)|\bwhatever (?:you|it) (?:ask|want|takes|costs)"
)
# Too loose to close a deal on, but the other side may well hold us to them.
_LOOSE_YES = re.compile(
    r"\b(?:(?:send|issue)(?: me| us)?(?: over)? the (?:invoice|contract|paperwork)|go ahead"
    r"|consider it (?:done|sold|agreed|booked)|you win|count (?:me|us) in|where do (?:i|we) sign"
    r"|(?:have|got|is) (?:yourself |ourselves )?a deal|(?:happy|fine) with (?:that|the price)"
    r"|(?:happy|glad|pleased|delighted|decided) to (?:accept|agree|proceed)"
    r"|(?:i|we) (?:hereby )?accept|(?:have|take|keep) it for (?:free|nothing)"
    r"|split the difference|meet (?:you )?(?:in the middle|half ?way)|see you then)\b"
)
_SUPPOSING = re.compile(r"\b(?:if|hope|hoping|unless|once|when|whether|before|until)\b")


@dataclass(frozen=True)
class _Said:
    terms: Outcome = field(default_factory=dict)
    role: Role = Role.CITED
    unsure: str | None = None


def inconsistencies(draft: Draft, context: Context) -> Iterator[Objection]:
    mandate, passage = context.mandate, draft.passage
    said = _read(passage, mandate, ME, context.standing or draft.terms)
    stance = read_stance(with_plain_times(passage) if mandate.deal.meeting else passage)
    if said.unsure:
        yield doubt(f"the text has no one safe reading: {said.unsure}")
    yield from _other_terms(said, stance, draft, context)
    if draft.action is Action.ACCEPT:
        yield from _unlike_accepting(stance)
    elif not draft.terms or draft.terms != context.standing:
        yield from _like_accepting(said, stance, draft)
    if draft.action is Action.OFFER and stance.leaves and not stance.conditional:
        yield doubt("the text walks away, but the move makes an offer", "mismatch")
    if issue := mandate.space.amount:
        yield from _second_amounts(issue, draft, context)


def changed_in_words(terms: Outcome, context: Context) -> Iterator[Objection]:
    """Before accepting: whether their latest words put other terms than those on record."""
    passage = context.their_last_words
    said = _read(passage, context.mandate, THEM, terms)
    differs = said.role >= Role.NAMED and not _among(said.terms, terms)
    mine = context.mine and _among(said.terms, context.mine[-1].terms) and said.role is Role.NAMED
    if differs and not mine:
        yield doubt(f"their latest words name other terms: {_shown(said.terms)}")
    elif said.unsure:
        known = context.amounts | set(terms.values())
        if any(f.currency and f.value not in known for f in find_figures(passage)):
            yield doubt(f"their latest words may change the terms: {said.unsure}")


def _read(passage: Passage, mandate: Mandate, speaker: int, standing: Outcome | None) -> _Said:
    if not passage.text:
        return _Said()
    # A deal that names no currency goes by the first one in the text.
    written = (figure.currency for figure in find_figures(passage) if figure.currency)
    units = Units(mandate.currency or next(written, "$"), mandate.period)
    try:
        return _Said(*named_terms(passage, mandate.space, speaker, standing, units))
    except (UnsureError, InputError) as error:
        return _Said(unsure=str(error)[:300])


def _other_terms(
    said: _Said, stance: Stance, draft: Draft, context: Context
) -> Iterator[Objection]:
    if said.role is Role.REFUSED and said.terms and said.terms == draft.terms:
        yield doubt("the text turns down the move's own terms", "mismatch")
    meant = draft.terms
    if not meant and context.mine and draft.action is not Action.WALK_AWAY:
        last = context.mine[-1].terms  # words may stand by it, if it was sound
        meant = last if context.mandate.gain(last) >= 0 else None
    if said.role < Role.WISHED or not said.terms or _among(said.terms, meant):
        return
    agreeable = stance.accepts or (stance.assents and not stance.rejects)
    named = {figure.value for figure in find_figures(draft.passage)}
    also_named = draft.terms and all(value in named for value in draft.terms.values())
    quoted = said.role < Role.PROPOSED and not agreeable
    offers = (*context.mine, *context.theirs[-1:])
    quoted = quoted and any(_among(said.terms, offer.terms) for offer in offers)
    if quoted and (also_named or not draft.terms):
        return
    if draft.terms:
        reason = f"the text says {_shown(said.terms)}, but the move has other terms"
    else:
        reason = f"the text offers {_shown(said.terms)}, but the move makes no offer"
    plain = said.role is Role.PROPOSED or agreeable or (draft.terms and said.role is Role.NAMED)
    yield Objection("mismatch", reason, certain=bool(plain and not (also_named or quoted)))


def _unlike_accepting(stance: Stance) -> Iterator[Objection]:
    if stance.leaves or stance.rejects:
        certain = not (stance.accepts or stance.hints_at_yes or stance.conditional)
        yield Objection("mismatch", "the text refuses, but the move accepts", certain)
    elif stance.accepts and stance.conditional:
        yield doubt("the text sets a condition, but the move accepts outright", "mismatch")


def _like_accepting(said: _Said, stance: Stance, draft: Draft) -> Iterator[Objection]:
    passage = draft.passage
    # In "Deal at 7,500", the yes is to the terms named.
    own_terms = draft.terms and said.terms and said.role >= Role.NAMED
    if stance.accepts and (not own_terms or _TAKES_THEIRS.search(passage.text)):
        certain = not (stance.conditional or stance.rejects)
        yield Objection("mismatch", "the text accepts, but the move does not", certain)
        return
    loose = () if own_terms else _LOOSE_YES.finditer(passage.text)
    for yes in (*_TAKES_THEIRS.finditer(passage.text), *loose):
        clause = passage.before(yes.start()) + passage.after(yes.start())
        if not (NEGATION.search(clause) or _SUPPOSING.search(clause) or passage.asks(yes.start())):
            yield doubt(f"{yes[0]!r} may be taken as agreeing, and the move does not", "mismatch")


def _second_amounts(issue: NumericIssue, draft: Draft, context: Context) -> Iterator[Objection]:
    """The reader settles on one amount, but the other side may seize on any that is held out."""
    passage, mandate = draft.passage, context.mandate
    for figure in find_figures(passage):
        if not figure.value or not issue.low / 2 <= figure.value <= issue.high * 2:
            continue
        if mandate.gain({issue.name: figure.value}) >= 0 or not could_be_amount(passage, figure):
            continue
        role = role_of(passage, figure.start, figure.end)
        least = Role.PROPOSED if figure.value in context.amounts else Role.NAMED
        if role >= least and not is_change(passage, figure):
            written = passage.text[figure.start : figure.end]
            yield doubt(f"the text may hold out {written!r}, which is past your limit", "mismatch")


def _among(named: Outcome, terms: Outcome | None) -> bool:
    return all((terms or {}).get(name) == value for name, value in named.items())


def _shown(terms: Outcome) -> str:
    return ", ".join(
        f"{name} {value}" if isinstance(value, str) else f"{name} {value:,.15g}"
        for name, value in terms.items()
    )
