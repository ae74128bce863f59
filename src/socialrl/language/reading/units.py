"""A number in an issue's own unit, and whether it is a likely value for that issue."""

from dataclasses import replace

from socialrl.deal import DateIssue, NumericIssue, Value
from socialrl.deal.issues import LARGEST_AMOUNT
from socialrl.language.reading.amounts import Amount
from socialrl.language.reading.context import Context, UnsureError
from socialrl.language.reading.glossary import glossary_of
from socialrl.language.text import currency_of
from socialrl.language.vocabulary import period_of

INSIDE, NEAR, LOOSE, FAR = 0.0, 0.3, 0.5, 1.0
"""How far outside its range a value may lie, as a share of the bound that it passes."""
_MONTHS = {"month": 1, "year": 12}
_DAYS = {"day": 1, "week": 7, "month": 30}
_WORKING_DAYS = {"day": 1, "week": 5}


def check_currency(amount: Amount, currency: str | None) -> None:
    if currency and amount.figure.currency not in (None, currency_of(currency)):
        raise UnsureError(f"{amount.words!r} is in another currency than {currency}")


def value_for(amount: Amount, issue: NumericIssue, context: Context, slack: float) -> Value | None:
    """Return the number as a value of the issue, if it can be one and lies near its range."""
    if issue.shared or isinstance(issue, DateIssue):
        return None
    is_money = glossary_of(context.space).is_money(issue)
    (low, high), readings = _likely(amount, issue, context, slack), _in_unit(amount, issue, context)
    # A sum under one step, such as a bonus of 189, is not what was meant.
    least = issue.step if issue != glossary_of(context.space).main and is_money else 0
    values = {value for value in readings if low <= value <= high and not 0 < value < least}
    if not values and is_money and not amount.rate:
        # People drop the thousands, as in `190` for a salary.
        scaled = (round(1000 * value, 6) for value in readings if 1 <= value < 1000)
        low, high = max(low, issue.low / (1 + NEAR)), issue.high * (1 + NEAR)
        values = {value for value in scaled if low <= value <= high}
    if len(values) > 1:
        raise UnsureError(f"{amount.words!r} could be read as more than one number")
    return issue.decode(values.pop()) if values else None


def size_of_change(amount: Amount, issue: NumericIssue, context: Context) -> float | None:
    sizes = _in_unit(replace(amount, percent=False), issue, context)
    return sizes.pop() if len(sizes) == 1 else None


def _likely(
    amount: Amount, issue: NumericIssue, context: Context, slack: float
) -> tuple[float, float]:
    low = min(issue.low, issue.low / (1 + slack), issue.low * (1 + slack))
    high = max(issue.high, issue.high * (1 + slack))
    if issue != glossary_of(context.space).main or not 0 <= issue.low <= issue.high / 10:
        return low, high
    # A range that starts from nothing says little, so the offers so far set the scale.
    positions = context.positions(issue.name)
    if amount.rate or amount.figure.period:
        return min(positions, default=0) / 3, high
    if amount.figure.currency and slack > NEAR:
        return 0, LARGEST_AMOUNT
    return min(positions) / 10 if positions else issue.high / 100, high


def _in_unit(amount: Amount, issue: NumericIssue, context: Context) -> set[float]:
    """Return every reading of the number, converted. It has none in a unit of another kind."""
    glossary = glossary_of(context.space)
    unit, factor = glossary.time_unit(issue), None
    if amount.percent and (unit or issue.high > 100):
        return set()
    if glossary.is_money(issue) or (issue == glossary.main and not unit):
        factor = None if amount.time else _per_period(amount, issue, context)
    elif not (amount.figure.currency or amount.rate):
        days = _WORKING_DAYS if glossary.term(issue) == "vacation" else _DAYS
        scales = (scale for scale in (_MONTHS, days) if amount.time in scale and unit in scale)
        ratios = (scale[amount.time or ""] / scale[unit or ""] for scale in scales)
        factor = 1.0 if amount.time in (None, unit) else next(ratios, None)
    return {round(value * factor, 6) for value in amount.figure.readings if factor}


def _per_period(amount: Amount, issue: NumericIssue, context: Context) -> float:
    """Return what turns money for one period into money for the issue's."""
    given, is_main = amount.figure.period, issue == glossary_of(context.space).main
    wanted = period_of(issue) or (context.period if is_main else None)
    if not wanted and given == "year" and (amount.figure.value or 0) > 4 * issue.high:
        wanted = "month"  # the deal's amounts are too small to be yearly
    if not given or not wanted or given == wanted:
        return 1.0
    if given not in _MONTHS or wanted not in _MONTHS:
        raise UnsureError(f"{amount.words!r} is for another period than the deal's")
    return _MONTHS[wanted] / _MONTHS[given]
