"""Read prices by period and seller, from a long table or a wide one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from socialrl.files.columns import (
    Roles,
    amounts,
    identified,
    is_blank,
    labels,
    missing_column,
    numeric_columns,
)
from socialrl.files.errors import InputError
from socialrl.files.periods import read_periods
from socialrl.files.sheet import Sheet

Floats = NDArray[np.float64]
MOST_PERIODS, MOST_SELLERS = 20_000, 200

PANEL_ROLES = {
    "period": (
        "date, timestamp, datetime, week, day, month, quarter, time, t, round, year, "
        "week ending, week start, week of, datum"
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
        "costs, wholesale, wholesale price, wholesale cost, input price, benchmark"
    ),
    "market": "product, sku, item, region, city, route",
}
_PRICED = re.compile(r"(?<![a-z])prices?(?![a-z])|^p(?=[\d_ ])", re.IGNORECASE)
_NO_PRICE = re.compile(
    r"(?<![a-z])(?:id|no|row|index|year|month|week|day|time|period|units|sales|sold|quantity|qty"
    r"|volume|share|revenue|profit|cost|mean|average|avg|total|unnamed)(?![a-z])|^q[\d_ ]|^#$",
    re.IGNORECASE,
)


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

    def read(self, columns: Sequence[str], above: float | None = None) -> Floats:
        """Return a [period, seller] array from a long table, or [period, column] from a wide."""
        values = np.array([amounts(self.sheet, column, above=above) for column in columns]).T
        table = np.full((len(self.periods), len(self.sellers if self.long else columns)), np.nan)
        table[self.cells] = values[:, 0] if self.long else values
        return table

    def by_period(self, column: str) -> Floats:
        """Return a column's mean in each period, over the sellers that give a value."""
        means = np.ma.masked_invalid(self.read([column], above=0)).mean(axis=1)
        return np.asarray(means.filled(np.nan))


def panel_of(sheet: Sheet, roles: Roles, wide: Sequence[str] | None = None) -> Panel:
    """Build the panel. `wide` names the price columns if the table has no column of sellers."""
    periods, when = _periods(sheet)
    if "seller" in sheet.columns and not _holds_prices(sheet, "seller"):
        if "price" not in sheet.columns:
            raise missing_column(sheet, "price")
        names = labels(sheet, "seller")
        seats = {name: seat for seat, name in enumerate(dict.fromkeys(names))}
        cells = np.array(when), np.array([seats[name] for name in names])
        panel = Panel(sheet, periods, list(seats), cells, [])
    else:
        columns = list(price_columns(sheet, roles) if wide is None else wide)
        if not columns:
            raise missing_column(sheet, "price")
        panel = Panel(sheet, periods, [bare_name(c) for c in columns], (np.array(when),), columns)
    if len(periods) > MOST_PERIODS or len(panel.sellers) > MOST_SELLERS:
        limit = f"{MOST_PERIODS:,} periods or {MOST_SELLERS} sellers"
        raise InputError(f"{sheet.path}: passes the limit of {limit}")
    _check_repeats(panel)
    return panel


def price_columns(sheet: Sheet, roles: Roles) -> list[str]:
    """Return the columns headed as prices, or else the numeric ones that could be prices."""
    numeric = numeric_columns(sheet, roles)
    priced = [name for name in numeric if _PRICED.search(name)]
    others = priced or [name for name in numeric if not _NO_PRICE.search(name)]
    return [*(["price"] if "price" in sheet.columns else []), *others]


def bare_name(heading: str) -> str:
    """Return the seller's name in a heading, such as `Acme` in `Acme price (EUR)`."""
    return re.sub(r"\(.*?\)", "", _PRICED.sub("", heading)).strip(" _-:.") or heading


def carried_forward(values: Floats) -> Floats:
    """Fill each NaN with the previous value on the first axis, or else with the first value."""
    known = ~np.isnan(values)
    rows = np.arange(len(values)).reshape(-1, *[1] * (values.ndim - 1))
    source = np.maximum.accumulate(np.where(known, rows, known.argmax(axis=0)), axis=0)
    return np.take_along_axis(values, source, axis=0)


def _holds_prices(sheet: Sheet, column: str) -> bool:
    """Tell whether a column such as `Competitor` holds prices, and not names or ids."""
    cells = [cell for cell in sheet.columns[column] if not is_blank(cell)]
    return column in numeric_columns(sheet, {}) and not all(map(str.isdigit, cells))


def _periods(sheet: Sheet) -> tuple[list[str], list[int]]:
    if "period" in sheet.columns:
        return read_periods(sheet, "period")
    if "seller" in sheet.columns and not _holds_prices(sheet, "seller"):
        raise missing_column(sheet, "period")
    return [str(row + 1) for row in range(len(sheet.lines))], list(range(len(sheet.lines)))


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
