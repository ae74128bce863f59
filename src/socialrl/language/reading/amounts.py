"""Which issue a number is about, and its value in that issue's unit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from socialrl.deal import DateIssue, Issue, NamedIssue, NumericIssue, Value
from socialrl.language.reading.context import Context, UnlikelyError, UnsureError
from socialrl.language.reading.glossary import Label, glossary_of
from socialrl.language.reading.options import numbered_option
from socialrl.language.reading.package import Kind, Term
from socialrl.language.text import Figure, Passage, currency_of, find_figures
from socialrl.language.vocabulary import period_of

_UNIT = re.compile(
    r" ?(?P<percent>%|percent|per cent)"
    r"|(?P<rate> ?/ ?[a-z]+| (?:per|a) (?!week\b)[a-z]+| each\b| apiece| ea\b)"
    r"|[ -]?(?:(?:more|extra|additional|further|fewer|full|working|business|calendar|paid"
    r"|vacation|holiday|pto|leave|remote|wfh|office|payment) ){0,2}"
    r"(?P<time>(?:hour|day|week|wk|mon\w{2,3}|mo|mth|year|yr)s?|d)\b"
)
_TO_LABEL = re.compile(
    r"(?:[ '-]{0,2}(?:%|(?:hour|day|week|month|year|yr)s?|a week|per week|of|as|in|an?|the|more"
    r"|extra|additional|paid|annual|one[ -]time|gross|cash|working|work|from)\b)*[ '-]{0,2}"
)
_TO_CHANGED = re.compile(r"(?: (?!and\b|if\b|for\b|but\b)[a-z']+){0,6} ")
_GOES_ON = re.compile(
    r"(?:[ a-z]{0,16}? (?:to|but|then)|,? now| ?(?:\||->|→|=>))(?: [a-z]+){0,2} ?"
)
_OWNER = re.compile(r"(?: (?!and\b|if\b|for\b)[a-z]+){0,3}? (?:(?P<yours>your|what you)|my|our)\b")
_TOTAL = re.compile(r"\b(?:total\w*|all[ -]in|altogether|(?:whole|entire|the) (?:lot|order|batch))")
_PLURAL = re.compile(
    r" (?!(?:is|was|as|this|thanks|works|suits|sounds|seems|gets|does|plus)\b)[a-z]+s\b"
)
_TO_MONEY = re.compile(r" (?:on|for|at|to)(?: the| my| your| an?)? ")
_THEN_PERIOD = re.compile(r" ?(?:/ ?|per |an? )(year|yr|annum|month|mo)\b")
_NEAR, _FAR_OUT = 0.3, 1.0
"""How far outside its range a value may lie, as a share: further where the words name its issue."""
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "year": 12}
_TIME_UNITS = {"h": "hour", "d": "day", "w": "week", "m": "month", "y": "year"}


@dataclass(frozen=True)
class Amount:
    """A number, with the words around it that say what it counts."""

    figure: Figure
    words: str
    percent: bool
    rate: bool
    """It is for each of something, as in `per seat`."""
    time: str | None
    after: Label | None
    """The name that follows it, as in `25 days of holiday`."""
    before: tuple[Label, ...]
    """The names that lead up to it in its sentence, nearest first."""


class Amounts:
    """The numbers in one message."""

    def __init__(self, passage: Passage, context: Context, labels: list[Label]) -> None:
        self._text, self._context, self._labels = passage.text, context, labels
        self._passage = passage
        self._glossary, self._figures = glossary_of(context.space), find_figures(passage)
        self._currency = context.currency or next(
            (figure.currency for figure in self._figures if figure.currency), None
        )

    def terms(self, figure: Figure, kind: Kind) -> list[Term]:
        """Return what a number says in a role. It says nothing if it is only an arrangement."""
        amount = self._described(figure)
        self._check_currency(amount)
        if outside := self._outside(amount):
            if outside.is_arrangement and not figure.currency:
                return []
            if not outside.is_arrangement:
                named = self._text[min(outside.start, figure.start) : max(outside.end, figure.end)]
                raise UnsureError(f"{named!r} is not on the table")
        if kind in ("less", "more"):
            return [self._change(amount, kind)]
        if found := self._placed(amount):
            return [Term(kind, found[0], amount.words, found[1])]
        return self._total(amount)

    def term_for(self, amount: Amount, issue: NumericIssue, kind: Kind) -> Term:
        """Return what a number says, where its issue is already known."""
        self._check_currency(amount)
        value: Value | None = amount.figure.value
        if kind in ("less", "more"):
            value = next(self._converted(replace(amount, percent=False), issue), None)
        elif kind != "total":
            value = self._fitted(amount, issue, None, _FAR_OUT)
        if value is None or (kind == "total" and not self._glossary.quantity):
            raise UnsureError(f"{amount.words!r} is no likely value for {issue.name}")
        return Term(kind, issue, amount.words, value, amount.percent)

    def _check_currency(self, amount: Amount) -> None:
        if amount.figure.currency not in (None, currency_of(self._currency or "")):
            raise UnsureError(f"{amount.words!r} is in another currency than {self._currency}")

    def _described(self, figure: Figure) -> Amount:
        text, unit = self._text, _UNIT.match(self._text, figure.end)
        rate = bool(unit and unit["rate"])
        time = _TIME_UNITS[unit["time"][0]] if unit and unit["time"] else None
        if unit and rate and (period := _THEN_PERIOD.match(text, unit.end())):
            figure = replace(figure, period="month" if period[1][0] == "m" else "year")
        earlier = [other for other in self._figures if other.end <= figure.start]
        opens = self._passage.sentence(figure.start)[0]
        taken = {self._following(other) for other in earlier[-4:]}
        before = [x for x in self._labels if opens <= x.start and x.end <= figure.start]
        amount = Amount(
            figure,
            text[figure.start : unit.end() if unit else figure.end],
            bool(unit and unit["percent"]),
            rate,
            time,
            None if rate else self._following(figure),
            tuple(label for label in reversed(before) if label not in taken),
        )
        # In `from 60 days to 40`, the second number counts what the first does.
        if earlier and not unit and _GOES_ON.fullmatch(text, earlier[-1].end, figure.start):
            first = self._described(earlier[-1])
            if first.figure.currency == figure.currency:
                return replace(amount, time=first.time, after=amount.after or first.after)
        return amount

    def _following(self, figure: Figure) -> Label | None:
        label = next((label for label in self._labels if label.start >= figure.end), None)
        if label and (unit := _UNIT.match(self._text, figure.end)) and label.start < unit.end():
            return label
        of_money = label and label.issue and self._glossary.is_money(label.issue)
        links = (_TO_LABEL, _TO_MONEY) if of_money else (_TO_LABEL,)
        joined = label and any(x.fullmatch(self._text, figure.end, label.start) for x in links)
        return label if joined else None

    def _counts_something(self, amount: Amount) -> bool:
        return not (amount.rate or amount.figure.period) and bool(
            amount.time
            or re.match(r"-[a-z]", self._text[amount.figure.end :])
            or _PLURAL.match(self._text, amount.figure.end)
        )

    def _outside(self, amount: Amount) -> Label | None:
        """Return the name beside the number, if it is that of a term which the deal lacks."""
        if amount.after:
            return None if amount.after.issue else amount.after
        label = next(iter(amount.before), None)
        between = self._text[label.end : amount.figure.start] if label else ""
        near = re.fullmatch(
            r"(?:[ :]+(?:of|is|at|by|to|on|in|within|be|will|an?|the))*[ :]*", between
        )
        is_verb = label and self._text[label.start : label.end] in ("support", "sign")
        return label if label and near and not label.issue and not is_verb else None

    def _placed(self, amount: Amount) -> tuple[Issue, Value] | None:
        for label in filter(None, (amount.after, *amount.before[:2])):
            if (
                label.issue
                and (value := self._fitted(amount, label.issue, label, _FAR_OUT)) is not None
            ):
                return label.issue, value
        main, figure = self._glossary.main, amount.figure
        if amount.after and amount.after.issue != main and not figure.currency:
            assert amount.after.issue
            raise UnsureError(f"{amount.words!r} is no likely value for {amount.after.issue.name}")
        counts_unknown = not amount.time and _PLURAL.match(self._text, figure.end)
        others = [
            issue
            for issue in self._context.space.issues
            if not self._glossary.is_money(issue)
            and (issue == self._glossary.quantity or not counts_unknown)
        ]
        for slack in (0.0, _NEAR):
            if main and (value := self._fitted(amount, main, None, slack)) is not None:
                return main, value
            fitting = [
                (i, v) for i in others if (v := self._fitted(amount, i, None, slack)) is not None
            ]
            if fitting:
                return fitting[0] if len(fitting) == 1 else None
        value = self._fitted(amount, main, None, _NEAR * 1.7) if main else None
        return (main, value) if main and value is not None else None

    def _fitted(
        self, amount: Amount, issue: Issue, label: Label | None, slack: float
    ) -> Value | None:
        """Return the number as a value of the issue, if it can be one and is near its range."""
        if isinstance(issue, NamedIssue):
            named = self._text[label.start : label.end] if label else ""
            usable = (label or amount.percent) and not amount.figure.currency
            return numbered_option(issue, amount.figure, amount.time, named) if usable else None
        if issue.shared or isinstance(issue, DateIssue):
            return None
        low, high = self._plausible(amount, issue, slack)
        values = {v for v in self._converted(amount, issue) if low <= v <= high}
        if not values and self._glossary.is_money(issue) and not amount.rate:
            # People drop the thousands, as in `190` for a salary.
            scaled = (round(1000 * v, 6) for v in self._converted(amount, issue) if v < 1000)
            values = {v for v in scaled if max(low, issue.low / 1.3) <= v <= issue.high * 1.3}
        if len(values) > 1:
            raise UnsureError(f"{amount.words!r} could be read as more than one number")
        return issue.decode(values.pop()) if values else None

    def _plausible(self, amount: Amount, issue: NumericIssue, slack: float) -> tuple[float, float]:
        low, high = issue.low / (1 + slack), issue.high * (1 + slack)
        if issue != self._glossary.main or issue.low > issue.high / 10:
            return min(low, issue.low), max(high, issue.high)
        # A range that starts from nothing says little, so the offers so far set the scale.
        positions = self._context.positions(issue.name)
        if amount.rate or amount.figure.period:
            return min(positions, default=0) / 3, high
        if amount.figure.currency and slack:
            return min(positions, default=0) / 50, high * (1 if positions else 1e15)
        return min(positions or [issue.high]) / (10 if positions else 100), high

    def _converted(self, amount: Amount, issue: NumericIssue) -> Iterator[float]:
        figure, unit = amount.figure, self._glossary.time_unit(issue)
        factor: float | None = 1.0
        if self._glossary.is_money(issue) or (issue == self._glossary.main and not unit):
            period = period_of(issue) or (
                self._context.period if issue == self._glossary.main else None
            )
            if figure.period and period and figure.period != period:
                if not {figure.period, period} <= _MONTHS.keys():
                    raise UnsureError(f"{amount.words!r} is for another period than the deal's")
                factor = _MONTHS[period] / _MONTHS[figure.period]
            elif figure.period == "year" and not period and (figure.value or 0) > 4 * issue.high:
                factor = 1 / _MONTHS["year"]  # the deal's amounts are too small to be yearly
            factor = None if amount.time or (amount.percent and issue.high > 100) else factor
        elif figure.currency or amount.rate or (amount.percent and (unit or issue.high > 100)):
            factor = None
        elif amount.time and amount.time != unit:
            factor = _time_factor(amount.time, unit, self._glossary.term(issue) == "vacation")
        if factor is not None:
            yield from (round(value * factor, 6) for value in figure.readings)

    def _change(self, amount: Amount, kind: Kind) -> Term:
        figure, main = amount.figure, self._glossary.main
        end = figure.start + len(amount.words)
        later = next((label for label in self._labels if label.start >= end), None)
        later = later if later and _TO_CHANGED.fullmatch(self._text, end, later.start) else None
        named = [x.issue for x in (amount.after, later, *amount.before[:1]) if x and x.issue]
        timed = [
            i for i in self._context.space.issues if amount.time and self._glossary.time_unit(i)
        ]
        plain = replace(amount, percent=False)
        for issue in (*named, *(timed if len(timed) == 1 else [main])):
            sizes = set(self._converted(plain, issue)) if isinstance(issue, NumericIssue) else set()
            if isinstance(issue, NumericIssue) and len(sizes) == 1:
                size, owner = sizes.pop(), _OWNER.match(self._text, end)
                if issue == main and not amount.percent and size < issue.high / 2000:
                    raise UnlikelyError(f"{amount.words!r} is too small a change in {issue.name}")
                of = None if not owner else "yours" if owner["yours"] else "mine"
                return Term(kind, issue, amount.words, size, amount.percent, of)
        raise UnlikelyError(f"it is not clear which term {amount.words!r} is to change")

    def _total(self, amount: Amount) -> list[Term]:
        main, figure, value = self._glossary.main, amount.figure, amount.figure.value
        if value is not None and value < 0:
            raise UnsureError(f"{amount.words!r} is negative")
        if main and value and not (amount.time or amount.percent or amount.rate):
            if self._glossary.quantity and (figure.currency or _TOTAL.search(self._text)):
                yearly = figure.period == "year" and self._context.period != "year"
                return [Term("total", main, amount.words, value / 12 if yearly else value)]
            others = [other.value for other in self._figures if other.value and other != figure]
            if any(abs(a * b - value) < 0.01 for a in others for b in others):
                return []  # it only multiplies out the price that is named beside it
        if self._context.space.amount and not figure.currency and self._counts_something(amount):
            return []  # it describes the goods, as in `10 boxes`
        error = UnsureError if figure.currency else UnlikelyError
        raise error(f"it is not clear which term on the table {amount.words!r} is for")


def _time_factor(given: str, wanted: str | None, working_week: bool) -> float | None:
    days = _DAYS | {"week": 5} if working_week else _DAYS | {"month": 30}
    for scale in (_MONTHS, days):
        if given in scale and wanted in scale:
            return scale[given] / scale[wanted]
    return None
