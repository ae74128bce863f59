"""One message as one move: its terms and its stance, and whether the two agree."""

from dataclasses import dataclass

from socialrl.deal import NumericIssue, Outcome, Space, Value
from socialrl.files import InputError
from socialrl.games import Action, Move
from socialrl.language.reading.amounts import Units, read_amount
from socialrl.language.reading.roles import UnsureError
from socialrl.language.reading.splits import read_split
from socialrl.language.reading.stance import Stance, read_stance
from socialrl.language.reading.terms import read_terms
from socialrl.language.text import Passage, normalize
from socialrl.language.vocabulary import is_money

LONGEST_MESSAGE = 4000
"""In characters."""


@dataclass(frozen=True)
class Reading:
    move: Move | None
    """None where the reader is unsure. Words that make no move are `Action.SAY`."""
    doubt: str | None = None
    """Why the reader is unsure."""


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
    paid per, if anything: hour, day, week, month or year. An acceptance holds an outcome only
    where the text repeats the terms.
    """
    if len(text) > LONGEST_MESSAGE:
        return Reading(None, f"it is longer than {LONGEST_MESSAGE:,} characters")
    passage = Passage(text)
    try:
        terms, refuses = _terms(passage, space, speaker, standing, Units(currency, period))
        stance = read_stance(passage)
        if not terms:
            return Reading(Move(_answer(stance, refuses, standing), text=text))
        outcome = _completed(terms, space, standing)
    except (UnsureError, InputError) as doubt:
        return Reading(None, str(doubt))
    qualified = stance.conditional or stance.hedged or stance.rejects or stance.leaves
    if outcome != standing or not (stance.accepts or stance.rejects):
        return Reading(Move.offer(outcome, text))
    if not stance.accepts:
        return Reading(None, "it both repeats the standing offer and turns something down")
    return Reading(Move(Action.OFFER if qualified else Action.ACCEPT, outcome, text))


def _terms(
    passage: Passage, space: Space, speaker: int, standing: Outcome | None, units: Units
) -> tuple[dict[str, Value], bool]:
    shared = [i for i in space.issues if isinstance(i, NumericIssue) and i.shared]
    others = [issue for issue in space.issues if issue not in shared]
    terms: dict[str, Value] = {}
    refuses = False
    if (issue := space.amount) and not shared and (is_money(issue) or not _names(passage, issue)):
        usual = float(standing[issue.name]) if standing else None
        amount, refuses = read_amount(passage, issue, units, usual)
        return ({} if amount is None else {issue.name: amount}), refuses
    if others:
        terms, refuses = read_terms(passage, others, units, strict=not shared)
    if shared:
        mine = read_split(passage, shared, settled=standing is not None)
        for item in shared:
            if item.name in mine:
                terms[item.name] = item.high - mine[item.name] if speaker else mine[item.name]
    return terms, refuses


def _names(passage: Passage, issue: NumericIssue) -> bool:
    return normalize(issue.name) in passage.text


def _completed(terms: Outcome, space: Space, standing: Outcome | None) -> Outcome:
    outcome = {**(standing or {}), **terms}
    if missing := [name for name in space.names if name not in outcome]:
        raise UnsureError(f"it does not settle {', '.join(missing)}")
    return space.decode(space.encode(outcome))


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
