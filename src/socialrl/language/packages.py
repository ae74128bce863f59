"""Gains and packages in the words of someone who is preparing to negotiate."""

import re
from decimal import ROUND_HALF_UP, Decimal

from socialrl.deal import DateIssue, Issue, NamedIssue, NumericIssue, Outcome, Space, Value
from socialrl.language.vocabulary import date_words, dated_slots, is_money, names_currency, singular

_SYMBOL = re.compile(r"[$€£¥₹](?= |$)")
_CURRENCY = re.compile(r"(?:[$€£¥₹]|[A-Z]{3}|dollars|euros?|pounds)(?= |$)")
_SPOKEN_DIGITS = 3
_FLOAT_DIGITS = 15


def roughly(value: float) -> float:
    """Round an estimate to two significant digits, which is all that it can bear."""
    return float(f"{value:.2g}")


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
    if isinstance(issue, DateIssue):
        return date_words(value if isinstance(value, str) else issue.day(value))
    if isinstance(value, str) or isinstance(issue, NamedIssue):
        return counted(str(value), issue.unit) if str(value)[-1:].isdigit() else str(value)
    figure = _every_digit(value, cents=is_money(issue))
    if not is_money(issue):
        return counted(_with_unit(figure, "", negative=value < 0), issue.unit)
    own, rest = split_currency(issue.unit)
    # A unit such as `thousand USD` names its currency further on.
    currency = own or ("" if names_currency(rest) else split_currency(unit)[0])
    return counted(_with_unit(figure, currency, negative=value < 0), rest)


def split_currency(unit: str) -> tuple[str, str]:
    """Split a unit such as `USD per seat` into its currency, which may be empty, and the rest."""
    currency = _CURRENCY.match(unit.replace("/", " /", 1))
    return (currency[0], unit[currency.end() :].strip()) if currency else ("", unit)


def counted(figure: str, unit: str) -> str:
    """Such as `30 days`, `1 day` or `3%`."""
    if figure == "1" and unit.islower():
        first, space, rest = unit.partition(" ")
        unit = singular(first) + space + rest
    return figure + unit if unit[:1] in ("", "%", "/") else f"{figure} {unit}"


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
