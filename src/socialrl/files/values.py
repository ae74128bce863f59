"""What a column's values say that it is, whatever its heading claims."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import nan

import numpy as np
from numpy.typing import NDArray

from socialrl.files.errors import InputError
from socialrl.files.sheet import Sheet

Floats = NDArray[np.float64]
SAMPLED = 200

_SIGNS = r"(?:[-−+('$€£¥₹₩%)kK\s]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD){0,6}"
NUMERIC = re.compile(
    rf"{_SIGNS}(?=[.,]?\d)\d*(?:[.,'’\s]\d\d\d){{0,5}}(?:[.,](?:\d+|-+))?(?:[eE][-+]?\d+)?{_SIGNS}"
)
MONEY = re.compile(r"[$€£¥₹₩]|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)\b")
_BLANKS = {"", "-", "–", "—", ".", "na", "n/a", "#n/a", "nan", "null", "none", "no bid"}
_FULL_DATE = re.compile(
    r"\d{4}([-/.])\d\d?\1\d|\d\d?([-/.])\d\d?\2\d\d|\d{4}-\d\d$"
    r"|.{0,14}\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.{0,6}(?:\d{4}|-\d\d$)"
)
FEWEST_ROWS = 6
"""Fewer rows than this form a pattern by chance."""
_SUMMARIES: dict[str, Callable[..., Floats]] = {
    "lowest": np.nanmin,
    "highest": np.nanmax,
    "mean": np.nanmean,
    "median": np.nanmedian,
    "sum": np.nansum,
}


def is_blank(cell: str) -> bool:
    return cell.casefold() in _BLANKS


def is_numeric(cells: Sequence[str]) -> bool:
    given = [cell for cell in cells if not is_blank(cell)][:SAMPLED]
    return 2 * sum(bool(NUMERIC.fullmatch(cell)) for cell in given) > len(given)


def holds_dates(cells: Sequence[str]) -> bool:
    return all(_FULL_DATE.match(cell[:64].casefold()) for cell in cells[:SAMPLED])


def numbers_in(sheet: Sheet, column: str) -> Floats:
    """Read a column's first rows for a check. The full reading reports the cells that fail."""
    number = sheet.number_reader(column, mark="," if sheet.semicolons else ".")

    def read(cell: str) -> float:
        with suppress(InputError):
            return nan if is_blank(cell) else number(cell)
        return nan

    return np.array([read(cell) for cell in sheet.columns[column][: 5 * SAMPLED]])


def is_counter(values: Floats) -> bool:
    """Tell whether whole numbers count up or down by one, perhaps starting again or skipping."""
    if len(values) < FEWEST_ROWS or not (values == values.round()).all():
        return False
    steps = np.diff(values)
    return any(
        (steps == step).mean() >= 0.5 and ((steps == step) | (values[1:] == first)).mean() >= 0.8
        for step, first in ((1, values.min()), (-1, values.max()))
    )


def not_an_amount(sheet: Sheet, column: str) -> str | None:
    """Say what a column holds, if that is not an amount such as a price."""
    cells = sheet.columns[column]
    if not is_numeric(cells):
        return "dates" if holds_dates(cells) else "text"
    if any(cell.endswith("%") for cell in cells[:SAMPLED]):
        return "percentages"
    if is_counter(values := numbers_in(sheet, column)):
        return "a counter"
    given = values[~np.isnan(values)]
    is_flag = len(given) >= FEWEST_ROWS and set(given.tolist()) in ({0, 1}, {0})
    return "codes" if is_flag else None


def summary_of(column: Floats, others: Floats) -> str | None:
    """Name the summary of [row, column] `others` that a column repeats, such as the lowest.

    One that keeps to a single other column is not a summary: that is what an audit looks for.
    """
    rows = ~np.isnan(others).all(axis=1) & ~np.isnan(column)
    if others.shape[1] < 2 or rows.sum() < max(FEWEST_ROWS, 0.9 * len(column)):
        return None
    column, others = column[rows], others[rows]
    rounding = 0.51 if (column == column.round()).all() else 0.0051
    for other in others.T:
        both = ~np.isnan(other) & (other != 0)
        if both.sum() >= FEWEST_ROWS:
            apart, ratios = (column - other)[both], column[both] / other[both]
            if np.ptp(apart) <= 2 * rounding or np.ptp(ratios) < 1e-3:
                return None
    found = (
        name
        for name, summary in _SUMMARIES.items()
        if np.abs(summary(others, axis=1) - column).max() <= rounding
    )
    return next(found, None)
