"""A person's line as a move. Where it could mean two things, the answer is a question."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from socialrl.deal import NumericIssue, Outcome, Value
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games import Action, ClaimKind, Move
from socialrl.language.conduct.extraction import strongest_claim
from socialrl.language.packages import term_words
from socialrl.language.reading import LONGEST_MESSAGE, Reading, read_move
from socialrl.language.text import NEGATION, Passage, any_of, find_figures, normalize
from socialrl.planner import advise
from socialrl.planner.sparring.worth import terms_words

_HALFWAY = any_of(r"split (?:the difference|it)|meet (?:\w+ )?(?:in the middle|half ?way)")
_SHORT_NUMBER = re.compile(r"(?<![\w.,])\d{1,3}(?:\.\d{1,2})?(?![\w%]|[.,]\d)")


@dataclass(frozen=True)
class Question:
    text: str
    moves: dict[str, Move] = field(default_factory=dict)
    """By the word that chooses each. With none, the person has to say it another way."""


def listen(text: str, deal: Deal) -> Move | Question:
    if len(text) > LONGEST_MESSAGE:
        return _unclear(f"it is longer than {LONGEST_MESSAGE:,} characters")
    reading, passage = _read(text, deal), Passage(text)
    move = reading.move
    if move is not None and move.action in (Action.ACCEPT, Action.WALK_AWAY):
        return replace(move, outcome=None)
    if move is None:
        partial = 0 < len(reading.named) < len(deal.space.issues)
        if partial and deal.transcript.position(THEM) is None:
            return _offer(text, reading.named, deal)
        return _in_thousands(text, deal) or _unclear(f"{reading.doubt}")
    if move.action is Action.OFFER:
        return _offer(text, reading.named, deal)
    if _HALFWAY.search(passage.text) and not NEGATION.search(passage.text):
        return _halfway(text, deal)
    claim, mine = strongest_claim(text, deal.space, None), deal.transcript.position(ME)
    if claim and mine and claim.kind in (ClaimKind.LIMIT, ClaimKind.FINAL_OFFER):
        return _check("Do you stand on", Move.offer(mine, text, claim), deal)
    if move.action is Action.SAY and claim is None and (stray := _stray_figure(text, deal)):
        return _in_thousands(text, deal) or stray
    return Move(move.action, text=text, claim=claim)


def _read(text: str, deal: Deal) -> Reading:
    # Where the unit names no period, the person's own must do: the range will catch a wrong one.
    periods = (figure.period for figure in find_figures(Passage(f"1 {deal.unit}. {text}")))
    return read_move(
        text,
        deal.space,
        speaker=ME,
        standing=deal.transcript.position(THEM),
        currency=deal.unit.partition(" ")[0] or "$",
        period=next(filter(None, periods), None),
    )


def _offer(text: str, named: Outcome, deal: Deal) -> Move | Question:
    terms, theirs, mine = dict(named), deal.transcript.position(THEM), deal.transcript.position(ME)
    for issue in deal.space.issues:
        value = terms.get(issue.name)
        if not isinstance(issue, NumericIssue) or value is None or _holds(issue, float(value)):
            continue
        if _holds(issue, 1000 * float(value)):
            terms[issue.name] = issue.decode(round(1000 * float(value), 6))
        elif value != (theirs or {}).get(issue.name):
            low, high, said = (
                term_words(issue, x, deal.unit) for x in (issue.low, issue.high, value)
            )
            return _unclear(f"in this deal {issue.name} runs from {low} to {high}, not {said}")

    def completed(rest: Outcome) -> Move:
        space = deal.space
        outcome = space.decode(space.encode({**rest, **terms}))
        return Move.offer(outcome, text, strongest_claim(text, space, outcome))

    unnamed = [name for name in deal.space.names if name not in terms]
    left_out = f"You left out {', '.join(unnamed)}"
    rest = mine or theirs or {}
    if unnamed and not rest:
        if (opening := advise(deal).package) is None:
            return _unclear(f"it does not settle {', '.join(unnamed)}")
        return _check(f"{left_out}. Do you want to offer", completed(opening.terms), deal)
    if mine and theirs and any(mine[name] != theirs[name] for name in unnamed):
        moves = {"mine": completed(mine), "theirs": completed(theirs)}
        choices = (f"\n{word}: {terms_words(deal, m.outcome or {})}" for word, m in moves.items())
        return Question(f"{left_out}. Whose terms stand? (mine/theirs){''.join(choices)}", moves)
    if vague := [name for name in unnamed if _mentions(text, name)]:
        return _check(f"I found no value for {vague[0]}. Do you mean", completed(rest), deal)
    return completed(rest) if terms == named else _check("Do you mean", completed(rest), deal)


def _mentions(text: str, issue: str) -> bool:
    first_word = re.escape(normalize(issue).partition(" ")[0])
    return bool(any_of(first_word).search(normalize(text)))


def _holds(issue: NumericIssue, value: float) -> bool:
    return issue.low <= value <= issue.high


def _halfway(text: str, deal: Deal) -> Question:
    mine, theirs = deal.transcript.position(ME), deal.transcript.position(THEM)
    if mine is None or theirs is None:
        return _unclear("there is no middle until each side has made an offer")
    terms: dict[str, Value] = dict(mine)
    for issue in deal.space.issues:
        if isinstance(issue, NumericIssue):
            middle = (float(mine[issue.name]) + float(theirs[issue.name])) / 2
            steps = min(max(round((middle - issue.low) / issue.step), 0), issue.size - 1)
            terms[issue.name] = issue.decode(float(issue.at(np.array(steps))))
    return _check(
        "Do you mean", Move.offer(terms, text, strongest_claim(text, deal.space, terms)), deal
    )


def _in_thousands(text: str, deal: Deal) -> Question | None:
    """People drop the thousands of a large amount, as in `190` for a salary."""
    amounts = [i for i in deal.space.issues if isinstance(i, NumericIssue) and i.low >= 1000]

    def scaled(number: re.Match[str]) -> str:
        return number[0] + "k" * any(_holds(i, 1000 * float(number[0])) for i in amounts)

    if (meant := _SHORT_NUMBER.sub(scaled, text)) == text:
        return None
    reading = _read(meant, deal)
    if not reading.named or (reading.move and reading.move.action is not Action.OFFER):
        return None
    heard = _offer(meant, reading.named, deal)
    return _check("Do you mean", heard, deal) if isinstance(heard, Move) else heard


def _stray_figure(text: str, deal: Deal) -> Question | None:
    """A figure in words that make no move may be an offer that the reader did not dare to take."""
    passage, issue = Passage(text), deal.space.amount
    figures = [figure for figure in find_figures(passage) if not figure.spelled]
    if not figures:
        return None
    if issue and len(figures) == 1 and (value := figures[0].value) and _holds(issue, value):
        terms = {issue.name: issue.decode(value)}
        return _check("Do you mean to offer", Move.offer(terms, text), deal)
    written = passage.text[figures[0].start : figures[0].end]
    return _unclear(f"I could not tell whether {written!r} is an offer, or for which term")


def _check(asking: str, move: Move, deal: Deal) -> Question:
    return Question(f"{asking} {terms_words(deal, move.outcome or {})}? (yes/no)", {"yes": move})


def _unclear(why: str) -> Question:
    return Question(f"Nothing was sent: {why}. Try again, or type help.")
