"""A deal's guesses in the words of someone who is preparing to negotiate."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from socialrl.deal import DateIssue, Issue, NamedIssue, NumericIssue
from socialrl.dealfile.model import Deal, Guess
from socialrl.language.packages import amount, split_currency, term_words
from socialrl.language.vocabulary import date_words, is_money, singular

_WORTH = re.compile(r"the worth to (me|them) of (.+)", re.DOTALL)
_LIMIT = re.compile(r"(?:my|their) (?:walk-away|fallback) (.+)", re.DOTALL)
_FRACTION = re.compile(
    r"\b(?:share|chance|probability|risk|rate|margin|discount|interest|growth|inflation|"
    r"percent\w*|fraction|cost of (?:cash|capital|money))\b",
    re.IGNORECASE,
)
_YES = ("yes", "included", "with")


@dataclass(frozen=True)
class GuessWords:
    subject: str
    """Such as "what one more vacation day costs them"."""
    value: Callable[[float], str]
    """Words an amount of the guess to suit `subject`: for a cost, -362 is "362 USD"."""
    span: str
    """The guessed range, such as "300 to 900 USD"."""


def guess_words(deal: Deal, guess: Guess) -> GuessWords:
    subject, value, sign = _reading(deal, guess)
    low, high = map(value, sorted([sign * guess.low, sign * guess.high]))
    unit = high.partition(" ")[2]
    span = f"{low if guess.is_date else low.removesuffix(f' {unit}')} to {high}"
    return GuessWords(subject, lambda at: value(sign * at), span)


def change_words(issue: Issue, option: str | None = None, unit: str = "") -> str:
    """Name what a term's worth is the worth of: one of its options, or else one more of it."""
    if option is not None:
        if option.casefold() in _YES:
            return f"including {issue.name}"
        return option if issue.name == "time" else f"“{option}” for {issue.name}"
    if isinstance(issue, DateIssue):
        return f"{issue.name} a day later"
    if isinstance(issue, NumericIssue) and is_money(issue):
        return f"{amount(1, split_currency(issue.unit or unit)[0])} more in {issue.name}"
    if issue.unit == "%":
        return f"one more percentage point of {issue.name}"
    if issue.unit and issue.unit.casefold() not in issue.name.casefold():
        return f"one more {_one(issue.unit)} of {issue.name}"
    one = _one(issue.name)
    return f"one more {one}" if one != issue.name else f"1 more in {issue.name}"


def worth_subject(change: str, side: str, *, is_cost: bool) -> str:
    whom = "you" if side == "me" else side
    return f"what {change} {'costs' if is_cost else 'is worth to'} {whom}"


def _reading(deal: Deal, guess: Guess) -> tuple[str, Callable[[float], str], int]:
    """Return the subject, how to word an amount, and -1 if the subject is a cost."""
    in_unit = partial(amount, unit=deal.unit, exact=True)
    if worth := _WORTH.fullmatch(guess.name):
        change = dict(_changes(deal)).get(worth[2], worth[2])
        is_cost = guess.high <= 0 and not deal.meeting
        return worth_subject(change, worth[1], is_cost=is_cost), in_unit, -1 if is_cost else 1
    subject = re.sub(r"\bmy\b", "your", guess.name)
    if guess.is_date:
        return subject, lambda day: date_words(DateIssue.day(day)), 1
    if limit := _LIMIT.fullmatch(guess.name):
        if limit[1] == "worth":
            whom = "you" if guess.name.startswith("my") else "them"
            what = "the fallback" if "fallback" in guess.name else "walking away"
            return f"what {what} is worth to {whom}", in_unit, 1
        for issue in deal.space.issues:
            if issue.name == limit[1]:
                return subject, partial(term_words, issue, unit=deal.unit), 1
    if _FRACTION.search(guess.name) and -1 <= guess.low <= guess.high <= 1:
        return subject, lambda share: f"{100 * share:.3g}%".replace("-", "−"), 1
    return subject, partial(amount, unit="", exact=True), 1


def _changes(deal: Deal) -> Iterator[tuple[str, str]]:
    """Yield each change as `issues.py` names it in a guess, and in plain words."""
    for issue in deal.space.issues:
        if isinstance(issue, NamedIssue):
            for option in issue.options:
                yield f"{issue.name}: {option}", change_words(issue, option)
        elif isinstance(issue, DateIssue):
            yield f"{issue.name} being a day later", change_words(issue)
        else:
            unit = f" ({issue.unit})" if issue.unit else ""
            yield f"+1 {issue.name}{unit}", change_words(issue, unit=deal.unit)


def _one(name: str) -> str:
    """Make the counted word singular: `remote days a week` gives `remote day a week`."""
    counted = re.compile(r"\b[a-z]+s(?= (?:an?|per|of|to|in|at)\b|$)")
    return counted.sub(lambda word: singular(word[0]), name, count=1)
