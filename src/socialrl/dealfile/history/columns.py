"""The columns of a history, and the headings that people give them."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from socialrl.deal import Space
from socialrl.dealfile.history.model import price_issue
from socialrl.files import InputError, Sheet, read_table

ACCEPTED = "accepted"
# No heading is spelled like these keys, so an issue named `discount` or `date` keeps its column.
LIST_PRICE, DISCOUNT, TOTAL = "list price column", "discount column", "total column"
QUANTITY, VENDOR, ITEM = "quantity column", "vendor column", "item column"
DATE, STAGE = "date column", "stage column"

_ANSWERS = "accept, agreed, answer, response, reply, outcome, result, status, deal"
_OFFERS = "offer, offered, bid, our offer, my offer, offer price, opening offer, final offer"
_PRICES = (
    "price, price paid, paid price, final price, agreed price, net price, negotiated price, "
    "purchase price, sale price, sold price, unit price, unit cost, net unit price, "
    "price per unit, price each, amount, amount paid, cost, rate"
)
_TOTALS = (
    "total, line total, total price, total cost, total paid, total amount, net amount, amount, "
    "invoice total, invoice amount, po total, po amount, po value, order total, order value, "
    "extended price, spend, paid"
)
_DISCOUNTS = "discount, discount pct, discount percent, discount rate, percent off, off list, off"
_OPTIONAL = {
    LIST_PRICE: "list price, list, unit list price, list unit price, list total, listed price, "
    "listing price, asking price, asking, ask, msrp, rrp, sticker price, catalog price, "
    "catalogue price, quote, quoted, quoted price, quote price, quote amount, first quote, "
    "initial quote, original quote, opening quote, original price, initial price",
    DISCOUNT: f"{_DISCOUNTS}, discount amount",
    TOTAL: _TOTALS,
    QUANTITY: "quantity, qty, units, order quantity, quantity ordered, qty ordered, seats, volume",
    VENDOR: "vendor, vendor name, supplier, supplier name, seller, seller name, counterpart, "
    "counterparty, dealer, landlord, employer, payee, company, customer, customer name, client, "
    "vendor id, supplier id",
    ITEM: "item, item name, product, product name, item description, description, part, model, "
    "service, sku, category",
    DATE: "date, invoice date, order date, po date, purchase date, offer date, quote date, "
    "date paid, payment date, posting date, year",
    STAGE: "stage, round, offer stage, offer type, round number, offer number",
}


def find_columns(path: Path, space: Space) -> Sheet:
    """Read the table. With a price, the answers and the other terms may be absent."""
    if ACCEPTED in space.names:
        raise InputError(f"{path}: cannot be read for a deal with an issue named {ACCEPTED}")
    terms = {issue.name: issue.aliases for issue in space.issues}
    answers = {ACCEPTED: _ANSWERS.split(", ")}
    optional = {key: headings.split(", ") for key, headings in _OPTIONAL.items()}
    price = price_issue(space)
    if price:
        terms[price.name] += (*", ".join((_OFFERS, _PRICES, _TOTALS, _DISCOUNTS)).split(", "),)
    # Of a workbook's sheets, one with every column is preferred.
    with suppress(InputError):
        return _one_role_each(read_table(path, terms | answers, optional))
    wanted = {price.name: terms[price.name]} if price else terms
    sheet = _one_role_each(read_table(path, wanted, terms | answers | optional))
    if ACCEPTED not in sheet.columns and price and _says(sheet, price.name, r"offer|\bbid"):
        raise InputError(
            f"{path}: lists offers, so it needs a column headed {ACCEPTED!r}; if these are "
            f"prices that were paid, head the column {price.name!r}"
        )
    return sheet


def holds_discounts(sheet: Sheet, column: str) -> bool:
    return _says(sheet, column, r"discount(?!ed)|\boff\b")


def stage_in_heading(sheet: Sheet, column: str) -> str:
    """Return the stage that a heading such as `opening offer` gives to every row."""
    return next(
        (word for word in ("opening", "final") if _says(sheet, column, f"{word}.?offer")), ""
    )


def _one_role_each(sheet: Sheet) -> Sheet:
    """A total or a discount that stands in for the price is not a second column too."""
    first = {heading: key for key, heading in reversed(sheet.heading_of.items())}
    kept = {key: heading for key, heading in sheet.heading_of.items() if first[heading] == key}
    return replace(sheet, columns={key: sheet.columns[key] for key in kept}, heading_of=kept)


def _says(sheet: Sheet, column: str, pattern: str) -> bool:
    return bool(re.search(pattern, sheet.heading_of[column], re.IGNORECASE))
