"""Moves in plain words. The templates assert nothing, and a claim has a sentence of its own."""

from collections.abc import Sequence
from decimal import Decimal

from socialrl.deal import DateIssue, Issue, NamedIssue, NumericIssue, Outcome, Space, Value
from socialrl.games import Action, Claim, ClaimKind, Move
from socialrl.language.packages import counted, split_currency
from socialrl.language.vocabulary import (
    clock_slots,
    date_words,
    is_money,
    names_currency,
    singular,
    slot_start,
)

_OFFERS = (
    "I propose {}.",
    "Thank you. May I suggest {}?",
    "Here is my proposal: {}.",
    "I appreciate your time. I would like to propose {}.",
)
_SPLIT_OFFERS = (
    "I propose that {}.",
    "Thank you. May I suggest that {}?",
    "Here is my proposal: {}.",
    "I appreciate your time. I would like to propose that {}.",
)
ANSWERS = {
    Action.ACCEPT: ("I accept. Thank you.", "Agreed, thank you.", "We have a deal. Thank you."),
    Action.REJECT: ("Thank you, but I decline.", "I am sorry, but I do not accept that."),
    Action.ABSTAIN: ("I abstain.", "I will stay out of this vote."),
    Action.WALK_AWAY: (
        "Thank you for your time. I am walking away.",
        "I am ending the talks here. Thank you for your time.",
    ),
}
_CLAIMS = {
    ClaimKind.LIMIT: "This offer is as far as I can go.",
    ClaimKind.OUTSIDE_OFFER: "I have an alternative that beats what you have offered.",
    ClaimKind.FINAL_OFFER: "This is my final offer.",
    ClaimKind.PRIORITY: "My top priority is {}.",
}


def describe(outcome: Outcome, space: Space, *, speaker: int, currency: str = "$") -> str:
    """The terms as `speaker` would say them, with no figure rounded."""
    values = space.decode(space.encode(outcome))
    shared = _shared(space)
    terms = [
        _term(issue, values[issue.name], currency, alone=len(space.issues) == 1)
        for issue in space.issues
        if issue not in shared
    ]
    if not shared:
        return _listed(terms)
    firsts = [float(values[issue.name]) for issue in shared]
    seconds = [issue.high - first for issue, first in zip(shared, firsts, strict=True)]
    mine, yours = (firsts, seconds) if speaker == 0 else (seconds, firsts)
    split = f"I get {_items(shared, mine)}; you get {_items(shared, yours)}"
    return f"{split}; with {_listed(terms)}" if terms else split


def phrase(move: Move, space: Space, *, speaker: int, variant: int = 0, currency: str = "$") -> str:
    """A message that makes this move. Any `variant` is valid, and picks among the templates."""
    if move.action is Action.OFFER:
        templates = _SPLIT_OFFERS if _shared(space) else _OFFERS
        terms = describe(move.outcome or {}, space, speaker=speaker, currency=currency)
        return templates[variant % len(templates)].format(terms)
    if answers := ANSWERS.get(move.action):
        return answers[variant % len(answers)]
    return move.text if move.action is Action.SAY else ""


def offered_words(text: str) -> str | None:
    """Return the part of a stock offer that gives its terms."""
    for opening, _, close in (each.partition("{}") for each in (*_SPLIT_OFFERS, *_OFFERS)):
        if text.startswith(opening) and text.endswith(close):
            return text[len(opening) : -len(close)]
    return None


def phrase_claim(claim: Claim) -> str:
    return _CLAIMS[claim.kind].format(claim.issue)


def _shared(space: Space) -> list[NumericIssue]:
    return [i for i in space.issues if isinstance(i, NumericIssue) and i.shared]


def _term(issue: Issue, value: Value, currency: str, *, alone: bool) -> str:
    if isinstance(issue, NamedIssue):
        is_time = value in clock_slots(issue).values() or slot_start(str(value))
        return str(value) if alone and is_time else f"{issue.name}: {value}"
    if isinstance(issue, DateIssue):
        return f"{issue.name}: {date_words(str(value))}"
    own, rest = split_currency(issue.unit)
    if not is_money(issue) or (names_currency(rest) and not own):
        return f"{issue.name}: {counted(_figure(float(value)), issue.unit)}"
    currency = own or currency
    sign = "-" if float(value) < 0 else ""
    amount = sign + currency + " " * currency.isalpha() + _figure(abs(float(value)), cents=True)
    return counted(amount, rest) if alone else f"{issue.name}: {counted(amount, rest)}"


def _figure(number: float, *, cents: bool = False) -> str:
    if number.is_integer():
        return f"{int(number):,}"
    whole, decimals = f"{Decimal(repr(number)):,f}".split(".")
    # Three decimals could be read as a group of thousands.
    return f"{whole}.{decimals}" + "0" * (len(decimals) == 3 or (cents and len(decimals) == 1))


def _items(issues: Sequence[NumericIssue], counts: Sequence[float]) -> str:
    parts = [
        f"{_figure(round(float(count), 9))} {singular(issue.name) if count == 1 else issue.name}"
        for issue, count in zip(issues, counts, strict=True)
        if count
    ]
    return _listed(parts) if parts else "nothing"


def _listed(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"
