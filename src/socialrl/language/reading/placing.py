"""Which issue a number is about: by the name beside it, or else by its unit and its size."""

from socialrl.deal import DateIssue, Issue, NamedIssue, NumericIssue, Value
from socialrl.language.reading import units
from socialrl.language.reading.amounts import Amount
from socialrl.language.reading.context import Context, UnlikelyError, UnsureError
from socialrl.language.reading.glossary import glossary_of
from socialrl.language.reading.message import Message
from socialrl.language.reading.options import numbered_option
from socialrl.language.reading.package import Kind, Term
from socialrl.language.text import Figure, any_of, find_figures

_TOTAL = any_of(r"total\w*|all[ -]in|altogether|(?:whole|entire|the) (?:lot|order|batch)")
_OF_DATES = any_of("earlier|sooner|later")
_SMALLEST_CHANGE = 1 / 2000
"""As a share of a price. Anything less has probably lost its thousands."""


def terms_of(message: Message, figure: Figure, kind: Kind) -> list[Term]:
    """Return what a number says in a role. One that only describes or arranges says nothing."""
    amount = message.amount(figure)
    written = (each.currency for each in find_figures(message.passage) if each.currency)
    units.check_currency(amount, message.context.currency or next(written, None))
    if (label := amount.beside) and not label.issue:
        if not label.is_arrangement:
            span = min(label.start, figure.start), max(label.end, figure.end)
            raise UnsureError(f"{message.words(span)!r} is not on the table")
        if not figure.currency:
            return []
    kind = amount.direction or kind if kind == "set" else kind
    if kind in ("less", "more"):
        return [_change(amount, kind, message)]
    if _multiplies_out(figure, message):
        return []
    if placed := _by_name(amount, message):
        return [Term(kind, placed[0], amount.words, placed[1])]
    if placed := _by_size(amount, message):
        guessed = placed[0] != message.glossary.main and not amount.time
        return [Term(kind, placed[0], amount.words, placed[1], guessed=guessed)]
    return _unplaced(amount, message)


def term_for(amount: Amount, issue: NumericIssue, kind: Kind, context: Context) -> Term:
    """Return what a number says, where its issue is already known."""
    units.check_currency(amount, context.currency)
    value: Value | None
    if kind in ("less", "more"):
        value = units.size_of_change(amount, issue, context)
    elif kind == "total":
        value = amount.figure.value if glossary_of(context.space).quantity else None
    else:
        value = units.value_for(amount, issue, context, units.FAR)
    if value is None:
        raise UnsureError(f"{amount.words!r} is no likely value for {issue.name}")
    return Term(kind, issue, amount.words, value, amount.percent)


def _by_name(amount: Amount, message: Message) -> tuple[Issue, Value] | None:
    for label in amount.named:
        name = message.words((label.start, label.end))
        issue = label.issue
        if issue and (value := _value(amount, issue, message.context, units.FAR, name)) is not None:
            return issue, value
    after = amount.beside if amount.beside and amount.beside.start >= amount.figure.end else None
    if (
        after
        and after.issue
        and after.issue != message.glossary.main
        and not amount.figure.currency
    ):
        raise UnsureError(f"{amount.words!r} is no likely value for {after.issue.name}")
    return None


def _by_size(amount: Amount, message: Message) -> tuple[Issue, Value] | None:
    """The price comes first. Other money needs its name, as does what an unknown noun counts."""
    glossary, context = message.glossary, message.context
    main: list[Issue] = [glossary.main] if glossary.main else []
    others = [
        issue
        for issue in context.space.issues
        if not glossary.is_money(issue) and (issue == glossary.quantity or not amount.counts)
    ]
    rounds = [(issues, slack) for slack in (units.INSIDE, units.NEAR) for issues in (main, others)]
    for issues, slack in (*rounds, (main, units.LOOSE)):
        values = {issue: _value(amount, issue, context, slack) for issue in issues}
        if fitting := [(issue, value) for issue, value in values.items() if value is not None]:
            return fitting[0] if len(fitting) == 1 else None
    return None


def _value(
    amount: Amount, issue: Issue, context: Context, slack: float, name: str = ""
) -> Value | None:
    if not isinstance(issue, NamedIssue):
        return units.value_for(amount, issue, context, slack)
    usable = (name or amount.percent) and not amount.figure.currency
    return numbered_option(issue, amount.figure, amount.time, name) if usable else None


def _change(amount: Amount, kind: Kind, message: Message) -> Term:
    glossary, context = message.glossary, message.context
    dated = [
        i
        for i in context.space.issues
        if isinstance(i, DateIssue) and _OF_DATES.search(message.passage.after(amount.figure.end))
    ]
    named = [x.issue for x in (amount.beside, amount.changed, *amount.named[:1]) if x]
    about = [issue for issue in named if issue] or context.space.issues
    if amount.percent and any(map(glossary.is_percent, about)):
        raise UnsureError(f"{amount.words!r} could be a share of a term, or percentage points")
    timed = [issue for issue in context.space.issues if amount.time and glossary.time_unit(issue)]
    for issue in (
        *dated[: len(dated) == 1],
        *named,
        *(timed if len(timed) == 1 else [glossary.main]),
    ):
        if isinstance(issue, NumericIssue) and (
            size := units.size_of_change(amount, issue, context)
        ):
            if (
                issue == glossary.main
                and not amount.percent
                and size < issue.high * _SMALLEST_CHANGE
            ):
                raise UnlikelyError(f"{amount.words!r} is too small a change in {issue.name}")
            return Term(kind, issue, amount.words, size, amount.percent, amount.owner)
    raise UnlikelyError(f"it is not clear which term {amount.words!r} is to change")


def _multiplies_out(figure: Figure, message: Message) -> bool:
    """Return whether a sum only totals a lone price and a count that are named beside it."""
    if not (
        message.context.space.amount and figure.currency and _TOTAL.search(message.passage.text)
    ):
        return False
    others = [
        (f.currency, f.value) for f in find_figures(message.passage) if f.value and f.value > 1
    ]
    products = (a * b for money, a in others for other, b in others if money and not other)
    return any(abs(product - (figure.value or 0)) < 0.01 for product in products)


def _unplaced(amount: Amount, message: Message) -> list[Term]:
    """A number that fits no issue may be a total, or may describe the goods."""
    figure, main, context = amount.figure, message.glossary.main, message.context
    if figure.value is not None and figure.value < 0:
        raise UnsureError(f"{amount.words!r} is negative")
    is_sum = figure.currency or _TOTAL.search(message.passage.text)
    plain = not (amount.time or amount.percent or amount.rate)
    if main and message.glossary.quantity and figure.value and is_sum and plain:
        months = 12 if figure.period == "year" and context.period != "year" else 1
        return [Term("total", main, amount.words, figure.value / months)]
    if context.space.amount and not figure.currency and (amount.time or amount.counts):
        return []
    error = UnsureError if figure.currency else UnlikelyError
    raise error(f"it is not clear which term on the table {amount.words!r} is for")
