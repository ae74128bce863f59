"""Sort periods given as dates, numbers, or labels such as `Q3 2025` and `Week 12`."""

import re
import warnings
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from dateutil import parser

from socialrl.files.columns import Roles, labels
from socialrl.files.errors import InputError
from socialrl.files.sheet import Sheet
from socialrl.files.values import holds_dates

_LONGEST = 200
"""A longer label is taken for a description, and is not parsed as a time."""
_START = datetime(2000, 1, 1)
_NUMBER = re.compile(r"-?\d+(?:\.0+)?")
_DIGITS = re.compile(r"\d+")
_DATED = re.compile(r"\d+([-/.]) ?\d+\1 ?\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)")
_MONTH_AND_YEAR = re.compile(r"([a-z]+)[-' ]+(\d\d)")


def read_periods(sheet: Sheet, column: str) -> tuple[list[str], list[int]]:
    """Return the periods from first to last, and the index of each row's period.

    Labels that say nothing of time stay in the table's order.
    """
    cells = labels(sheet, column)
    distinct = list(dict.fromkeys(cells))
    found = _keys(distinct, sheet, column)
    keys = dict(zip(distinct, found, strict=True))
    names = {key: cell for cell, key in reversed(keys.items())}
    places = {key: place for place, key in enumerate(sorted(names))}
    when = [places[keys[cell]] for cell in cells]
    heading = sheet.heading_of[column]
    if isinstance(found, range):
        sheet.reading.order = f"as in the file, since {heading} says nothing of time"
    else:
        sheet.reading.order = sorted_by(heading, when)
    return [names[key] for key in places], when


def sorted_by(heading: str, times: Sequence[float]) -> str:
    """Describe the order in which rows with these times are read."""
    backwards = times[0] > times[-1] and sorted(times, reverse=True) == list(times)
    return f"by {heading}, oldest first" + " (the file has the newest first)" * backwards


def dated_column(sheet: Sheet, role: str, roles: Roles) -> str | None:
    """Return the column for a role that holds time, finding it by its dates if need be."""
    if role in sheet.columns:
        return role
    dated = [key for key, cells in sheet.columns.items() if key not in roles and holds_dates(cells)]
    if len({tuple(read_periods(sheet, key)[1]) for key in dated}) > 1:
        options = " or ".join(f'--column "{role}={key}"' for key in dated[:4])
        raise InputError(f"{sheet.path}: its dates give different orders. Say which: {options}")
    sheet.use(role, *dated[:1])
    return next(iter(dated), None)


def _keys(cells: list[str], sheet: Sheet, column: str) -> Sequence[Any]:
    if any(len(cell) > _LONGEST for cell in cells):
        return range(len(cells))
    if all(map(_NUMBER.fullmatch, cells)):
        return [float(cell) for cell in cells]
    if 2 * sum(bool(_DATED.search(cell.casefold())) for cell in cells) > len(cells):
        return _dates(cells, sheet, column)
    if len({_DIGITS.sub("#", cell).casefold() for cell in cells}) == 1:
        # Sort by the year first, wherever it stands in the label.
        parts = (sorted(_DIGITS.findall(cell), key=lambda part: len(part) != 4) for cell in cells)
        return [tuple(map(int, each)) for each in parts]
    return range(len(cells))


def _dates(cells: list[str], sheet: Sheet, column: str) -> Sequence[Any]:
    readings = [[_date(cell, day_first=first) for cell in cells] for first in (False, True)]
    whole = [[date for date in dates if date] for dates in readings if None not in dates]
    if not whole:
        odd = cells[min(readings, key=lambda dates: dates.count(None)).index(None)]
        row = sheet.columns[column].index(odd)
        raise sheet.error(row, column, f"should be a date such as 2026-02-20, not {odd[:40]!r}")
    if not any(_DIGITS.search(cell) for cell in cells):  # months with no year
        return range(len(cells))
    orders = {tuple(sorted(range(len(cells)), key=dates.__getitem__)) for dates in whole}
    in_order = [dates for dates in whole if sorted(dates) in (dates, dates[::-1])]
    if len(orders) > 1 and not in_order:
        raise InputError(
            f"{sheet.path}: {column}: dates such as {cells[0]} could give the day or the month "
            "first; write them as 2026-02-20, or sort the rows by date"
        )
    return (in_order or whole)[0]


def _date(cell: str, *, day_first: bool) -> datetime | None:
    if short := _MONTH_AND_YEAR.fullmatch(cell.casefold()):  # as Excel shows a month: Jan-25
        cell = f"{short[1]} 20{short[2]}"
    lead = re.match(r"(\d\d?)[-/.] ?\d", cell)
    try:
        with warnings.catch_warnings(action="ignore"):  # dateutil warns of unknown time zones
            date = parser.parse(cell[:64], default=_START, dayfirst=day_first and bool(lead))
    except (ValueError, OverflowError):
        return None
    # The parser swaps day and month where it must, which would mix two readings in one column.
    swapped = lead and int(lead[1]) != (date.day if day_first else date.month)
    return None if swapped else date.replace(tzinfo=None)
