"""A person's line as a move. Where it could mean two things, the answer is a question."""

from collections.abc import Iterable

from socialrl.deal import NumericIssue, Outcome
from socialrl.dealfile.messages import read_message
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.files import InputError
from socialrl.games import Action, ClaimKind, Talk
from socialrl.language.conduct.extraction import strongest_claim
from socialrl.language.packages import term_words
from socialrl.language.reading import LONGEST_MESSAGE
from socialrl.planner import advise
from socialrl.planner.sparring import questions
from socialrl.planner.sparring.commands import is_yes
from socialrl.planner.sparring.questions import Question
from socialrl.planner.sparring.worth import rounds_left


def listen(text: str, deal: Deal) -> Talk | Question:
    """Raise `InputError` for a line that cannot be sent in any sense."""
    if len(text) > LONGEST_MESSAGE:
        raise InputError(f"it is longer than {LONGEST_MESSAGE:,} characters")
    mine, theirs = deal.transcript.position(ME), deal.transcript.position(THEM)
    if is_yes(text):
        accepting = [_move(Action.ACCEPT, text, deal)] if theirs else []
        return _doubt(f"{text!r} answers no question of mine", text, accepting, deal)
    reading = read_message(deal, text, speaker=ME)
    if reading.action is Action.OFFER:
        return _offer(text, reading.stated, reading.terms or {}, deal)
    if reading.action is not None:
        move = _move(reading.action, text, deal)
        if mine and move.claim and move.claim.kind in (ClaimKind.LIMIT, ClaimKind.FINAL_OFFER):
            standing_firm = [_move(Action.OFFER, text, deal, mine)]
            return _doubt("it names no offer to stand on", text, standing_firm, deal)
        return move
    unnamed = [name for name in deal.space.names if name not in reading.stated]
    if reading.stated and unnamed and not (mine or theirs) and (opening := advise(deal).package):
        move = _move(Action.OFFER, text, deal, {**opening.terms, **reading.stated})
        _check_terms(move.terms or {}, deal)
        return questions.confirmation(move, deal, f"You left out {', '.join(unnamed)}.")
    moves = [_move(each.action, text, deal, each.terms) for each in reading.candidates]
    return _doubt(f"{reading.doubt}", text, moves, deal)


def _move(action: Action, text: str, deal: Deal, terms: Outcome | None = None) -> Talk:
    if action in (Action.ACCEPT, Action.WALK_AWAY):
        return Talk(ME, text=text, action=action)
    return Talk(ME, terms, strongest_claim(text, deal.space, terms), text, action)


def _offer(text: str, stated: Outcome, terms: Outcome, deal: Deal) -> Talk | Question:
    _check_terms(terms, deal)
    mine, theirs = deal.transcript.position(ME), deal.transcript.position(THEM)
    unnamed = [name for name in deal.space.names if name not in stated]
    if not (mine and theirs and rounds_left(deal) > 0) or all(
        mine[n] == theirs[n] for n in unnamed
    ):
        return _move(Action.OFFER, text, deal, terms)
    moves = {
        whose: _move(Action.OFFER, text, deal, {**rest, **stated})
        for whose, rest in (("mine", mine), ("theirs", theirs))
    }
    return questions.whose_terms(f"You left out {', '.join(unnamed)}.", moves, deal)


def _doubt(why: str, text: str, candidates: Iterable[Talk], deal: Deal) -> Question:
    moves: list[Talk] = []
    for candidate in candidates:
        move = questions.in_effect(candidate, deal)
        if move not in moves and _playable(move, deal):
            moves.append(move)
    return questions.doubt(why, moves, _move(Action.SAY, text, deal), deal)


def _playable(move: Talk, deal: Deal) -> bool:
    if move.action is not Action.OFFER:
        return move.action is not Action.ACCEPT or bool(deal.transcript.position(THEM))
    try:
        _check_terms(move.terms or {}, deal)
    except InputError:
        return False
    return rounds_left(deal) > 0


def _check_terms(terms: Outcome, deal: Deal) -> None:
    """The counterpart is simulated only within the deal's ranges, and on what it has offered."""
    point, theirs = deal.space.encode(terms), deal.transcript.position(THEM) or {}
    for issue, value in zip(deal.space.issues, point, strict=True):
        said = terms[issue.name]
        outside = isinstance(issue, NumericIssue) and not issue.low <= value <= issue.high
        if isinstance(issue, NumericIssue) and outside and said != theirs.get(issue.name):
            low, high, said = (
                term_words(issue, x, deal.unit)
                for x in (issue.decode(issue.low), issue.decode(issue.high), said)
            )
            raise InputError(f"in this deal {issue.name} runs from {low} to {high}, not {said}")
