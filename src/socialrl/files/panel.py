"""Read prices by period and seller, from a long table or a wide one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from socialrl.files.columns import (
    Roles,
    amounts,
    identified,
    labels,
    missing_column,
)
from socialrl.files.errors import InputError
from socialrl.files.parties import bare_name, party_columns
from socialrl.files.periods import dated_column, read_periods
from socialrl.files.sheet import Sheet
from socialrl.files.values import Floats as Floats
from socialrl.files.values import is_blank, is_numeric

MOST_PERIODS, MOST_SELLERS = 20_000, 200

PANEL_ROLES = {
    "period": (
        "date, timestamp, datetime, week, day, month, quarter, time, t, round, year, "
        "week ending, week commencing, week beginning, week number, week no, "
        "week start, week of, datum"
    ),
    "seller": identified(
        "seller, firm, company, vendor, supplier, station, store, shop, retailer, merchant, brand, "
        "competitor, agent"
    )
    + ", name",
    "price": (
        "my price, our price, own price, your price, unit price, selling price, sale price, "
        "retail price, average price, avg price, list price, p, fee, preis"
    ),
    "cost": (
        "unit cost, marginal cost, my cost, our cost, input cost, cost per unit, cost index, cogs, "
        "cost price, purchase price, buying price, costs, wholesale, wholesale price, "
        "wholesale cost, input price, benchmark"
    ),
    "market": "product, sku, item, region, city, route",
}
PRICE_SPREAD = 12
"""Competing sellers' usual prices are taken to differ by less than this factor."""


@dataclass(frozen=True)
class Panel:
    sheet: Sheet
    periods: list[str]
    sellers: list[str]
    cells: tuple[NDArray[np.int64], ...]
    """Each row's period and, in a long table, its seller."""
    price_columns: list[str]
    """A wide table has one for each seller, and a long table has none."""

    @property
    def long(self) -> bool:
        return not self.price_columns

    def prices(self) -> Floats:
        """Return prices as a [period, seller] array, with NaN where there is none."""
        return self.read(self.price_columns or ["price"], above=0)

    def read(
        self, columns: Sequence[str], above: float | None = None, *, zero_is_blank: bool = False
    ) -> Floats:
        """Return a [period, seller] array from a long table, or [period, column] from a wide."""
        read = partial(amounts, self.sheet, above=above, zero_is_blank=zero_is_blank)
        values = np.array(list(map(read, columns))).T
        table = np.full((len(self.periods), len(self.sellers if self.long else columns)), np.nan)
        table[self.cells] = values[:, 0] if self.long else values
        return table

    def by_period(self, column: str) -> Floats:
        """Return a column's mean in each period, over the sellers that give a value."""
        means = np.ma.masked_invalid(self.read([column], above=0, zero_is_blank=True)).mean(axis=1)
        return np.asarray(means.filled(np.nan))


def is_long(sheet: Sheet) -> bool:
    """Tell whether a column names the sellers. One headed `Competitor` may hold prices."""
    cells = [cell for cell in sheet.columns.get("seller", ()) if not is_blank(cell)]
    return bool(cells) and (not is_numeric(cells) or all(map(str.isdigit, cells)))


def panel_of(sheet: Sheet, roles: Roles, wide: Sequence[str] | None = None) -> Panel:
    """Build the panel. `wide` names the price columns if the table has no column of sellers."""
    periods, when = _periods(sheet, roles)
    if is_long(sheet):
        if "price" not in sheet.columns:
            raise missing_column(sheet, "price")
        names = labels(sheet, "seller")
        seats = {name: seat for seat, name in enumerate(dict.fromkeys(names))}
        cells = np.array(when), np.array([seats[name] for name in names])
        panel = Panel(sheet, periods, list(seats), cells, [])
    else:
        columns = list(party_columns(sheet, roles, spread=PRICE_SPREAD) if wide is None else wide)
        if not columns:
            raise missing_column(sheet, "price")
        sheet.use("price", *columns)
        panel = Panel(sheet, periods, [bare_name(c) for c in columns], (np.array(when),), columns)
    if len(periods) > MOST_PERIODS or len(panel.sellers) > MOST_SELLERS:
        limit = f"{MOST_PERIODS:,} periods or {MOST_SELLERS} sellers"
        raise InputError(f"{sheet.path}: passes the limit of {limit}")
    _check_repeats(panel)
    return panel


def carried_forward(values: Floats) -> Floats:
    """Fill each NaN with the previous value on the first axis, or else with the first value."""
    known = ~np.isnan(values)
    rows = np.arange(len(values)).reshape(-1, *[1] * (values.ndim - 1))
    source = np.maximum.accumulate(np.where(known, rows, known.argmax(axis=0)), axis=0)
    return np.take_along_axis(values, source, axis=0)


def _periods(sheet: Sheet, roles: Roles) -> tuple[list[str], list[int]]:
    if column := dated_column(sheet, "period", roles):
        return read_periods(sheet, column)
    when = list(range(len(sheet.lines)))
    if is_long(sheet):
        seen: Counter[str] = Counter()
        for row, name in enumerate(labels(sheet, "seller")):
            when[row], seen[name] = seen[name], seen[name] + 1
        if len(set(seen.values())) > 1:
            raise missing_column(sheet, "period")
        sheet.reading.order = "as in the file: with no period, each seller's nth row is period n"
    return [str(row + 1) for row in range(max(when) + 1)], when


def _check_repeats(panel: Panel) -> None:
    sheet = panel.sheet
    seen: dict[tuple[int, ...], int] = {}
    for row, cell in enumerate(zip(*(axis.tolist() for axis in panel.cells), strict=True)):
        if (earlier := seen.setdefault(cell, row)) != row:
            whose = f" for {panel.sellers[cell[1]]}" if panel.long else ""
            raise sheet.error(
                row,
                "period",
                f"{panel.periods[cell[0]]}{whose} is also on line {sheet.lines[earlier]}; keep one "
                "row, or name the column that tells them apart with --column seller=HEADING, "
                "period=HEADING or market=HEADING",
            )
