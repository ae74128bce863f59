"""Work out each row's price, list price and discount from whichever columns a table has."""

from dataclasses import dataclass, replace

import numpy as np

from socialrl.deal import NumericIssue, Points
from socialrl.dealfile.fields import checked_amount, without_unit
from socialrl.dealfile.history import columns
from socialrl.files import Sheet
from socialrl.files.columns import amounts
from socialrl.files.numbers import within_scale

_OF_OTHER_PURCHASES = (columns.LIST_PRICE, columns.DISCOUNT, columns.ITEM, columns.QUANTITY)


@dataclass(frozen=True)
class Prices:
    """Each array has an entry for each row, which is NaN where the table does not tell."""

    price: Points
    list_price: Points
    discount: Points
    quantity: Points
    used: tuple[str, ...]
    notes: tuple[str, ...]


def read_prices(sheet: Sheet, issue: NumericIssue) -> Prices:
    unknown = np.full(len(sheet.lines), np.nan)
    used, notes = [issue.name], []

    def read(column: str) -> Points:
        if column not in sheet.columns:
            return unknown
        used.append(column)
        return _numbers(sheet, column)

    quantity = read(columns.QUANTITY)
    quantity = np.where(quantity > 0, quantity, np.nan)
    listed = read(columns.LIST_PRICE)
    listed = np.where(listed > 0, listed, np.nan)
    if columns.holds_discounts(sheet, issue.name) and "discount" not in issue.name.lower():
        discount = _shares(sheet, issue.name, listed, is_net=False)
        return Prices(listed * (1 - discount), listed, discount, quantity, tuple(used), ())

    price, heading = _stated(sheet, issue), repr(sheet.heading_of[issue.name])
    if not _in_range(price, issue):
        # The deal may be for one unit where the table has totals, or the reverse.
        readings = {
            f"{heading} divided by the quantity": price / quantity,
            f"{heading} times the quantity": price * quantity,
        }
        if columns.TOTAL in sheet.columns:
            readings[f"the column {sheet.heading_of[columns.TOTAL]!r}"] = _numbers(
                sheet, columns.TOTAL
            )
        if fitting := [words for words, each in readings.items() if _in_range(each, issue)]:
            price = readings[fitting[0]]
            notes.append(f"The {issue.name} was taken as {fitting[0]}, which fits this deal.")
            used += [columns.TOTAL] if fitting[0].startswith("the column") else []
    listed = min((listed, listed * quantity, listed / quantity), key=lambda x: _apart(x, price))
    discount = unknown
    if columns.DISCOUNT in sheet.columns and np.isnan(listed).any():
        used.append(columns.DISCOUNT)
        shares = _shares(sheet, columns.DISCOUNT, price, is_net=True)
        discount = np.where(np.isnan(listed), shares, np.nan)
    return Prices(price, listed, discount, quantity, tuple(used), tuple(notes))


def _stated(sheet: Sheet, issue: NumericIssue) -> Points:
    """In a bare list of prices, one far out of range is a typo. Elsewhere it is another item."""
    is_bare = not any(column in sheet.columns for column in _OF_OTHER_PURCHASES)
    checked = is_bare and columns.ACCEPTED in sheet.columns
    usual = (issue.low, issue.high)
    number = sheet.number_reader(issue.name, usual)

    def read(typed: str) -> float:
        amount = within_scale(number(without_unit(typed, issue)))
        return float(checked_amount(amount, issue)) if checked else amount

    return np.array(sheet.convert(issue.name, read))


def _numbers(sheet: Sheet, column: str) -> Points:
    """Read a column that may have blanks. An error names it by its heading."""
    heading = sheet.heading_of[column]
    renamed = replace(sheet, columns=sheet.columns | {heading: sheet.columns[column]})
    return np.array(amounts(renamed, heading))


def _shares(sheet: Sheet, column: str, price: Points, *, is_net: bool) -> Points:
    """Read discounts written as `12%`, `12`, `0.12`, or a sum of money."""
    cells, heading = sheet.columns[column], sheet.heading_of[column].lower()
    given = _numbers(sheet, column)
    marked = np.array(["%" in cell for cell in cells])
    bare = np.abs(given[~marked & ~np.isnan(given)])
    in_money = "amount" in heading or any(
        sign in text for text in (heading, *cells) for sign in "$€£¥₹"
    )
    if in_money or bare.max(initial=0) > 100:
        whole = price + np.abs(given) if is_net else price
        shares = given / np.where(whole > 0, whole, np.nan)
    else:
        shares = given / (100 if bare.max(initial=0) >= 1 else 1)
    shares = np.where(marked, given, shares)
    # Some ledgers write every discount with a minus sign.
    return shares if (shares > 0).any() else np.abs(shares)


def _in_range(prices: Points, issue: NumericIssue) -> bool:
    known = prices[~np.isnan(prices)]
    return len(known) > 0 and bool(issue.low / 1.5 <= np.median(known) <= issue.high * 1.5)


def _apart(listed: Points, price: Points) -> float:
    known = (listed > 0) & (price > 0)
    return float(np.abs(np.log(listed[known] / price[known])).mean()) if known.any() else np.inf
