"""The arithmetic from what a message says about each issue to the move that it makes.

The tagger and a language model both end here, so neither does any sums.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose
from typing import Literal

from socialrl.deal import DateIssue, Issue, NumericIssue, Outcome, Value
from socialrl.games import Action, Move
from socialrl.language.reading.context import Context, UnlikelyError, UnsureError
from socialrl.language.reading.glossary import glossary_of
from socialrl.language.vocabulary import dated_slots

Kind = Literal["set", "total", "less", "more", "base", "yours", "mine", "half", "not"]
_ROUNDED = 0.006
"""How far a total may be from its parts, as a share, and still be their rounded product."""


@dataclass(frozen=True)
class Term:
    """One thing that a message says of an issue."""

    kind: Kind
    """`set` gives a value, `total` gives price × quantity, and `not` gives a value up. `less` and
    `more` are changes, to a `base` if there is one. `yours`, `mine` and `half` take the other
    side's value, the speaker's last one, or the midpoint."""
    issue: Issue | None
    """None, with `yours`, `mine` or `half`, stands for every issue that is not stated otherwise."""
    words: str
    value: Value = 0
    percent: bool = False
    of: Literal["yours", "mine"] | None = None
    """Whose value a change applies to, where the words say."""
    guessed: bool = False
    """Only the number's size says which issue it is for."""


@dataclass(frozen=True)
class Package:
    action: Action
    terms: Outcome | None = None
    stated: tuple[str, ...] = ()
    """The issues that the words settle. The rest are carried over."""

    @property
    def move(self) -> Move:
        return Move(self.action, self.terms)


def assemble(action: Action, said: Sequence[Term], context: Context) -> Package:
    """Return the move, or raise `UnsureError`. Only an offer or an acceptance may have terms."""
    if action not in (Action.OFFER, Action.ACCEPT):
        return Package(action)
    stated = _stated(said, context)
    names = tuple(name for name in context.space.names if name in stated)
    if action is Action.OFFER:
        if not stated:
            raise UnlikelyError("it seems to make an offer, but names no terms")
        return Package(action, _completed(stated, context), names)
    if stated and not context.standing:
        return Package(Action.OFFER, _completed(stated, context), names)
    if not context.standing:
        raise UnlikelyError("it accepts, but no offer is on the table")
    if any(context.standing[name] != value for name, value in stated.items()):
        offer = Move.offer(_checked({**context.standing, **stated}, context))
        words = ", ".join(term.words for term in said)
        raise UnlikelyError("it accepts, but names terms that were not offered", words, (offer,))
    return Package(action, dict(context.standing), names)


def _without_citation(said: Sequence[Term], context: Context) -> Sequence[Term]:
    """Beside one new amount and nothing else, the other side's own amount is only cited."""
    issue = said[0].issue if said else None
    if not isinstance(issue, NumericIssue) or not context.standing:
        return said
    if any(term.issue != issue or term.kind != "set" for term in said):
        return said
    return [term for term in said if term.value != context.standing[issue.name]] or said


def _stated(said: Sequence[Term], context: Context) -> dict[str, Value]:
    said = _without_citation(said, context)
    stated: dict[str, Value] = {}
    for issue in context.space.issues:
        if terms := [term for term in said if term.issue == issue and term.kind != "total"]:
            stated[issue.name] = _value(issue, terms, context)
    for total in (term for term in said if term.kind == "total" and term.issue):
        _divide(total, stated, context)
    general = {term.kind: term for term in said if term.issue is None}
    for term in general.values():
        left = [issue for issue in context.space.issues if issue.name not in stated]
        if len(general) > 1 and left:
            raise UnsureError(f"it is not clear which terms {term.words!r} is about")
        if term.kind == "half":  # beside a named amount, it only says how that was reached
            left = [] if stated else _in_dispute(term, context)
        stated |= {issue.name: _referred(issue, term, context) for issue in left}
    return stated


def _value(issue: Issue, terms: list[Term], context: Context) -> Value:
    """A value that is named outranks one that is only pointed to, but must agree with a change."""
    values = [term.value for term in terms if term.kind == "set"]
    if len(set(values)) > 1:
        shown = " or ".join(dict.fromkeys(term.words for term in terms if term.kind == "set"))
        offers = _offers(issue, values, context)
        raise UnlikelyError(f"it names several candidates for {issue.name}: {shown}", shown, offers)
    changes = [term for term in terms if term.kind in ("less", "more")]
    bases = [issue.encode(term.value) for term in terms if term.kind == "base"]
    if changes and isinstance(issue, NumericIssue):
        if values and not bases and issue.encode(values[0]) in context.positions(issue.name):
            bases = [issue.encode(values[0])]  # as in `5% off your $120`
        elif values:
            return _confirmed(issue, values[0], changes[0], bases or context.positions(issue.name))
        if len({(change.kind, change.value) for change in changes}) > 1 or len(set(bases)) > 1:
            raise UnlikelyError(f"it names several changes in {issue.name}", changes[-1].words)
        return _changed(issue, changes[0], bases, context)
    pointed = [term for term in terms if term.kind in ("yours", "mine", "half", "not")]
    values = values or [_referred(issue, term, context) for term in pointed]
    if len(set(values)) != 1:
        raise UnlikelyError(f"{terms[-1].words!r} gives no one value for {issue.name}")
    return values[0]


def _changed(issue: NumericIssue, change: Term, bases: list[float], context: Context) -> Value:
    """A concession cuts the higher of the two sides' values, or raises the lower."""
    positions = context.positions(issue.name)
    owner = {"yours": context.standing, "mine": context.previous, None: None}[change.of]
    if owner:
        bases = bases or [issue.encode(owner[issue.name])]
    if not bases and (change.of or not positions):
        raise UnlikelyError(f"{change.words!r} is a change, but there is no offer for it to change")
    base = bases[0] if bases else (max if change.kind == "less" else min)(positions)
    amount = _after(change, base)
    low, high = min(issue.low, *positions, base), max(issue.high, *positions, base)
    if len(set(positions)) > 1:
        low, high = min(positions), max(positions)
    if not low <= amount <= high:
        values = [issue.decode(_after(change, each)) for each in positions]
        reason = f"it is not clear what {change.words!r} is to be counted from"
        raise UnlikelyError(reason, candidates=_offers(issue, values, context))
    return issue.decode(amount)


def _confirmed(issue: NumericIssue, value: Value, change: Term, bases: list[float]) -> Value:
    amount = issue.encode(value)
    if bases and not any(isclose(_after(change, b), amount, rel_tol=2 * _ROUNDED) for b in bases):
        raise UnlikelyError(f"{change.words!r} does not lead to the {issue.name} that it names")
    return value


def _after(change: Term, base: float) -> float:
    size = float(change.value) * (base / 100 if change.percent else 1)
    return round(base + (size if change.kind == "more" else -size), 6)


def _referred(issue: Issue, term: Term, context: Context) -> Value:
    yours, mine = ((terms or {}).get(issue.name) for terms in (context.standing, context.previous))
    if term.kind == "half" and isinstance(issue, NumericIssue) and None not in (yours, mine):
        middle = round(sum(context.positions(issue.name)) / 2, 6)
        return issue.decode(float(int(middle)) if isinstance(issue, DateIssue) else middle)
    value = {"yours": yours, "mine": mine, "not": None if yours == term.value else yours}.get(
        term.kind
    )
    if value is None:
        raise UnlikelyError(f"the talks so far do not say what {term.words!r} comes to")
    return value


def _in_dispute(term: Term, context: Context) -> list[Issue]:
    yours, mine = context.standing or {}, context.previous or {}
    apart = [i for i in context.space.issues if yours.get(i.name) != mine.get(i.name)]
    if len(apart) != 1:
        raise UnsureError(f"it is not clear which term {term.words!r} is about")
    return apart


def _divide(total: Term, stated: dict[str, Value], context: Context) -> None:
    """Turn a total into a unit price, or check it against the one that is stated."""
    price, counted = total.issue, glossary_of(context.space).quantity
    assert isinstance(price, NumericIssue)
    assert counted
    counts = {float(stated[counted.name])} if counted.name in stated else None
    counts = counts or set(context.positions(counted.name))
    if len(counts) != 1 or not (count := counts.pop()):
        raise UnsureError(f"{total.words!r} is a total, but it is not clear for how many")
    each = round(float(total.value) / count, 6)
    if not price.low / 1.25 <= each <= price.high * 1.25:
        raise UnlikelyError(f"it is not clear which term on the table {total.words!r} is for")
    if not isclose(
        float(stated.setdefault(price.name, price.decode(each))), each, rel_tol=_ROUNDED
    ):
        raise UnsureError(f"the total {total.words!r} does not match the price and the quantity")


def _completed(stated: Outcome, context: Context) -> Outcome:
    terms = {**context.carried, **stated}
    if missing := [name for name in context.space.names if name not in terms]:
        error = UnsureError(f"it does not settle {', '.join(missing)}")
        error.stated = stated
        raise error
    return _checked(terms, context)


def _checked(terms: Outcome, context: Context) -> Outcome:
    space = context.space
    if (slots := dated_slots(space)) and (slot := terms[space.names[0]]) not in slots:
        error = UnsureError(f"{slot} is not one of the slots on the table")
        error.stated = terms
        raise error
    return space.decode(space.encode(terms))


def _offers(issue: Issue, values: Sequence[Value], context: Context) -> tuple[Move, ...]:
    packages = ({**context.carried, issue.name: value} for value in dict.fromkeys(values))
    return tuple(Move.offer(terms) for terms in packages if len(terms) == len(context.space.names))
