"""Parses what is typed into a form's fields, and formats numbers for forms and deal files."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from socialrl.deal import DateIssue, NumericIssue
from socialrl.dealfile.dates import parse_date
from socialrl.files import InputError, parse_number

_LARGEST = 1e12
_LONGEST_LINE = 120
_BETWEEN = re.compile(r"\s+to\s+|\s*[–—]\s*|(?<=[\dkK%€£$])\s*-\s*", re.IGNORECASE)


def line(typed: str) -> str:
    if len(typed) > _LONGEST_LINE:
        raise InputError(f"is longer than the limit of {_LONGEST_LINE} characters")
    return " ".join("".join(c if c.isprintable() else " " for c in typed).split())


def within(low: float, high: float, *, whole: bool = False) -> Callable[[str], float]:
    return partial(_within, low=low, high=high, whole=whole)


def _within(typed: str, low: float, high: float, *, whole: bool) -> float:
    number = parse_number(typed)
    if not low <= number <= high or (whole and number % 1):
        kind = "a whole number " if whole else ""
        raise InputError(f"should be {kind}from {shown(low)} to {shown(high)}")
    return number


def needs_only_digits(read: Callable[[str], object]) -> bool:
    """Return whether a phone's keypad will do. It has no minus, and no way to type a range."""
    if not isinstance(read, partial):
        return read in (amount, positive, percentage)
    issue = read.keywords.get("issue")
    if isinstance(issue, NumericIssue) and not isinstance(issue, DateIssue):
        return issue.low >= 0
    return read.func is _within and read.keywords["low"] >= 0


def amount(typed: str) -> float:
    number = parse_number(typed)
    if not 0 <= number <= _LARGEST:
        raise InputError("cannot be negative" if number < 0 else "must be a trillion at most")
    return number


def positive(typed: str) -> float:
    if not (number := amount(typed)):
        raise InputError("must be above 0")
    return number


def percentage(typed: str) -> str:
    """Read `50` or `50%`. A bare `0.5` is refused, because it could mean a half."""
    number = within(0, 100)(typed.removesuffix("%"))
    if 0 < number < 1 and not typed.endswith("%"):
        raise InputError(f"write {number * 100:g}% or {number:g}%, whichever you mean")
    return f"{written(number)}%"


def guess(typed: str) -> list[float]:
    """Read one to three amounts, and sort them. Of three, the middle one is the likeliest."""
    return sorted(map(amount, _ends(typed)))


def quantity(typed: str) -> str | list[str]:
    """Read a number or a range of any sign, and return it as a deal file holds it."""
    ends = sorted((_value(end), figure(end)) for end in _ends(typed))
    return ends[0][1] if len(ends) == 1 else [text for _, text in ends]


def figure(typed: str) -> str:
    """Read one number, and return it as a deal file holds it."""
    return written(parse_number(typed.removesuffix("%"))) + "%" * typed.endswith("%")


def day(typed: str) -> str:
    """Read one date, and return it as a deal file holds it."""
    return parse_date(typed).isoformat()


def days(typed: str) -> str | list[str]:
    """Read a date or a range of dates, and return it as a deal file holds it."""
    ends = sorted(map(day, re.split(r"\s+(?:to|-)\s+|\s*[–—]\s*", typed, flags=re.IGNORECASE)))
    return ends[0] if len(ends) == 1 else ends


def names(typed: str) -> list[str] | None:
    """Read names with commas between them."""
    return [name for each in typed.split(",") if (name := line(each))] or None


def lines(typed: str) -> list[str]:
    return [row.strip() for row in typed.splitlines() if row.strip()]


def written(number: float) -> str:
    return _digits(number, "f")


def shown(number: float) -> str:
    return _digits(number, ",f")


def round_step(most: float) -> float:
    """Return the largest step up to `most` that is 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(most))
    return float(
        f"{max(power * factor for factor in (1, 2, 5) if factor <= most / power + 1e-9):g}"
    )


def _digits(number: float, style: str) -> str:
    """Three decimals would be read back as ambiguous, so they get a fourth."""
    digits = format(Decimal(f"{number + 0.0:.15g}"), style)
    return f"{digits}0" if len(digits.partition(".")[2]) == 3 else digits


def _value(end: str) -> float:
    return parse_number(end.removesuffix("%")) / (100 if end.endswith("%") else 1)


def _ends(typed: str) -> list[str]:
    ends = [end.strip() for end in _BETWEEN.split(re.sub(r"^[–—]", "-", typed))]
    if len(ends) > 3:
        raise InputError("should be one number, or a range such as 10 to 20")
    first, last = ends[0], ends[-1]
    if "k" in last.lower() and 0 < 1000 * _value(first) <= _value(last) and "k" not in first:
        raise InputError(f"could start at {first} or at {first}k; write both ends in full")
    if last.endswith("%"):
        return [f"{end.removesuffix('%')}%" for end in ends]
    return ends
