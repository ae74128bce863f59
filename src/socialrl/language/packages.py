"""Gains and packages in the words of someone who is preparing to negotiate."""

import re
from decimal import ROUND_HALF_UP, Decimal

from socialrl.deal import Issue, NumericIssue, Outcome, Space, Value
from socialrl.language.vocabulary import dated_slots, is_money

_SYMBOL = re.compile(r"[$€£¥₹](?= |$)")
_CURRENCY = re.compile(r"(?:[$€£¥₹]|[A-Z]{3}|dollars|euros?|pounds)(?= |$)")
_SPOKEN_DIGITS = 3
_FLOAT_DIGITS = 15


def amount(value: float, unit: str, *, exact: bool = False) -> str:
    """Such as `12,300 USD a year` or `$0.35`: three figures, or every digit if `exact`."""
    figure = _every_digit(value, cents=bool(_CURRENCY.match(unit))) if exact else _spoken(value)
    return _with_unit(figure, unit, negative=value < 0)


def package_words(terms: Outcome, space: Space, unit: str = "") -> str:
    """Such as `salary 185,000 USD, vacation days 20, remote: full`, or a lone price by itself."""
    if space.amount and is_money(space.amount):
        return term_words(space.amount, terms[space.amount.name], unit)
    if dated_slots(space):
        return str(terms[space.names[0]])
    return ", ".join(
        f"{issue.name}{'' if isinstance(issue, NumericIssue) else ':'} "
        + term_words(issue, terms[issue.name], unit)
        for issue in space.issues
    )


def term_words(issue: Issue, value: Value, unit: str = "") -> str:
    """One term's exact value. Money takes only the currency: the unit's period is that of gains."""
    if isinstance(value, str) or not isinstance(issue, NumericIssue):
        return str(value)
    currency = _CURRENCY.match(unit) if is_money(issue) else None
    figure = _every_digit(value, cents=is_money(issue))
    return _with_unit(figure, currency[0] if currency else "", negative=value < 0)


def _with_unit(figure: str, unit: str, *, negative: bool) -> str:
    sign = "−" if negative and figure != "0" else ""
    if _SYMBOL.match(unit):
        return sign + unit[0] + figure + unit[1:]
    return f"{sign}{figure} {unit}".rstrip()


def _every_digit(value: float, *, cents: bool) -> str:
    number = Decimal(f"{abs(value):.{_FLOAT_DIGITS}g}")  # without the noise of binary fractions
    whole, _, fraction = f"{number:,f}".partition(".")
    return f"{whole}.{fraction.ljust(2 if cents else 0, '0')}" if fraction else whole


def _spoken(value: float) -> str:
    number = Decimal(f"{abs(value):.9f}")  # anything smaller is rounding error
    if not number:
        return "0"
    if number < 10:
        place = min(-2, number.adjusted() - 1)  # cents, or two figures of something smaller
    else:
        place = max(0, number.adjusted() + 1 - _SPOKEN_DIGITS)
    rounded = number.quantize(Decimal(1).scaleb(place), ROUND_HALF_UP)
    return _every_digit(float(rounded), cents=True)
