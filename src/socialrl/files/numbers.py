"""Parse numbers as people type them: `$1,200.50`, `1 200,50 €`, `1'200`, `85k`."""

import math
import re
import reprlib
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field

from socialrl.files.errors import InputError, errors_at

SMALLEST, LARGEST = 1e-30, 1e30
"""This range fits a crypto token's smallest unit, and keeps squares and ratios finite."""
_LONGEST = 64
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?) ?{_CURRENCY}? ?(?P<inner_sign>[-+]?)(?P<digits>[\d.,](?:[\d.,' _]*[\d.])?)"
    rf"(?P<exponent>[eE][-+]?\d{{1,3}})? ?(?P<thousands>[kK])? ?{_CURRENCY}?",
    re.ASCII,
)
_PLAIN = re.compile(r"\d+[.,]?\d*|[.,]\d+")
# Digits come in threes, or in Indian lakhs and crores. Any decimals follow a different mark.
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,' _])(?:\d{3}(?P=mark))*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<decimals>\d+))?"
)
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def parse_number(text: str) -> float:
    """Parse an amount. `1,200` is twelve hundred, and `1.200` is refused as ambiguous."""
    typed = " ".join(text.replace("−", "-").replace("’", "'").split())
    amount = _AMOUNT.fullmatch(typed) if len(typed) <= _LONGEST else None
    digits = _plain_digits(amount["digits"], amount["exponent"]) if amount else None
    if amount is None or digits is None or (amount["sign"] and amount["inner_sign"]):
        raise InputError(f"should be a number such as 1200 or 1,200.50, not {reprlib.repr(text)}")
    exact = Decimal(amount["sign"] + amount["inner_sign"] + digits + (amount["exponent"] or ""))
    number = float(exact * 1000 if amount["thousands"] else exact)
    if not math.isfinite(number):
        raise InputError(f"{typed} is too large")
    return number


def typed_number(option: str, text: str) -> float:
    """Parse a command-line option's value, naming the option in any error."""
    with errors_at(option):
        return parse_number(text)


def within_scale(number: float) -> float:
    if abs(number) > LARGEST:
        raise InputError(f"{number:g} is beyond the limit of {LARGEST:g}; use a larger unit")
    if 0 < abs(number) < SMALLEST:
        raise InputError(f"{number:g} is under the limit of {SMALLEST:g}; write 0, or rescale it")
    return number


def _plain_digits(digits: str, exponent: str | None) -> str | None:
    if not exponent and _AMBIGUOUS.fullmatch(digits):
        raise InputError(
            f"{digits} is ambiguous: write {digits.replace('.', '')} if the point groups "
            f"thousands, or {digits}0 if it marks decimals"
        )
    if not exponent and (grouped := _GROUPED.fullmatch(digits)):
        return re.sub(r"\D", "", grouped["whole"]) + "." + (grouped["decimals"] or "")
    return digits.replace(",", ".") if _PLAIN.fullmatch(digits) else None


def _parse_if_text(value: object) -> object:
    return parse_number(value) if isinstance(value, str) else value


Number = Annotated[float, Field(strict=True, allow_inf_nan=False), BeforeValidator(_parse_if_text)]
"""A pydantic field for a finite number, in any spelling that `parse_number` reads."""
