"""One message as one move: its terms and its stance, and whether the two agree."""

from dataclasses import dataclass, field

from socialrl.deal import NumericIssue, Outcome, Space, Value
from socialrl.files import InputError
from socialrl.games import Action, Move
from socialrl.language.reading.amounts import Units, read_amount
from socialrl.language.reading.roles import Role, UnsureError
from socialrl.language.reading.slots import read_slot, with_plain_times
from socialrl.language.reading.splits import read_split
from socialrl.language.reading.stance import Stance, read_stance
from socialrl.language.reading.terms import read_terms
from socialrl.language.text import Passage, find_figures, normalize
from socialrl.language.vocabulary import dated_slots, is_money, slot_start

LONGEST_MESSAGE = 4000
"""In characters."""


@dataclass(frozen=True)
class Reading:
    move: Move | None
    """None where the reader is unsure. Words that make no move are `Action.SAY`."""
    doubt: str | None = None
    """Why the reader is unsure."""
    named: Outcome = field(default_factory=dict)
    """The terms that the words themselves name, even where they are too few to make a move."""


def read_move(
    text: str,
    space: Space,
    *,
    speaker: int,
    standing: Outcome | None = None,
    currency: str = "$",
    period: str | None = None,
) -> Reading:
    """The move that `speaker` makes with these words.

    `standing` is the offer that the speaker is answering. `period` is what the deal's amounts are
    paid per, if anything: hour, day, week, month or year. Only the action says what is meant:
    a move other than an offer holds an outcome too, if the text names the terms that it answers.
    """
    if len(text) > LONGEST_MESSAGE:
        return Reading(None, f"it is longer than {LONGEST_MESSAGE:,} characters")
    passage = Passage(text)
    terms: Outcome = {}
    try:
        terms, role = named_terms(passage, space, speaker, standing, Units(currency, period))
        outcome = _completed(terms, space, standing) if terms else None
        stance = read_stance(with_plain_times(passage) if dated_slots(space) else passage)
        action = _action(stance, outcome, role, standing)
        if action is Action.ACCEPT and standing and _names_other_money(passage, standing):
            raise UnsureError("it accepts, but names an amount that was not offered")
        return Reading(Move(action, outcome, text), named=terms)
    except (UnsureError, InputError) as doubt:
        return Reading(None, str(doubt), terms)


def named_terms(
    passage: Passage, space: Space, speaker: int, standing: Outcome | None, units: Units
) -> tuple[dict[str, Value], Role]:
    if slots := dated_slots(space):
        name = space.names[0]
        slot, role = read_slot(
            passage, slots, slot_start(str(standing[name])) if standing else None
        )
        return ({name: slot} if slot else {}), role
    shared = [i for i in space.issues if isinstance(i, NumericIssue) and i.shared]
    others = [issue for issue in space.issues if issue not in shared]
    if (issue := space.amount) and not shared and (is_money(issue) or not _names(passage, issue)):
        usual = float(standing[issue.name]) if standing else None
        amount, role = read_amount(passage, issue, units, usual)
        return ({} if amount is None else {issue.name: amount}), role
    terms, role = read_terms(passage, others, units, strict=not shared)
    mine = read_split(passage, shared, settled=standing is not None) if shared else {}
    for item in shared:
        if item.name in mine:
            terms[item.name] = item.high - mine[item.name] if speaker else mine[item.name]
    return terms, Role.PROPOSED if mine else role


def _names(passage: Passage, issue: NumericIssue) -> bool:
    return normalize(issue.name) in passage.text


def _names_other_money(passage: Passage, standing: Outcome) -> bool:
    return any(f.currency and f.value not in standing.values() for f in find_figures(passage))


def _completed(terms: Outcome, space: Space, standing: Outcome | None) -> Outcome:
    outcome = {**(standing or {}), **terms}
    if missing := [name for name in space.names if name not in outcome]:
        raise UnsureError(f"it does not settle {', '.join(missing)}")
    if (slots := dated_slots(space)) and (slot := outcome[space.names[0]]) not in slots:
        raise UnsureError(f"{slot} is not one of the slots on the table")
    return space.decode(space.encode(outcome))


def _action(
    stance: Stance, outcome: Outcome | None, role: Role, standing: Outcome | None
) -> Action:
    if outcome is None or role is Role.REFUSED:
        return _answer(stance, role is Role.REFUSED, standing)
    if outcome != standing:
        return Action.OFFER
    if stance.accepts:
        qualified = stance.conditional or stance.hedged or stance.rejects or stance.leaves
        return Action.OFFER if qualified else Action.ACCEPT
    # To repeat the other side's terms, as in "it is listed at 500", is not to offer them.
    agreeable = stance.assents and not (stance.rejects or stance.leaves)
    if role is Role.PROPOSED or (role is Role.NAMED and agreeable):
        return Action.OFFER
    return _answer(stance, False, standing)


def _answer(stance: Stance, refuses: bool, standing: Outcome | None) -> Action:
    """The move in a message that proposes nothing."""
    rejects = stance.rejects or refuses
    if stance.accepts:
        if rejects or stance.leaves:
            raise UnsureError("it says both yes and no")
        if stance.conditional or stance.hedged:
            raise UnsureError("it accepts only with a condition or a reservation")
        if standing is None:
            raise UnsureError("it accepts, but no offer is on the table")
        return Action.ACCEPT
    if stance.leaves and not stance.conditional:
        return Action.WALK_AWAY
    if rejects:
        return Action.REJECT
    if stance.hints_at_yes:
        raise UnsureError("it speaks of agreeing, but does not plainly accept")
    return Action.SAY
