"""Find a table's columns by their roles, whatever their headings, and read their values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import nan
from pathlib import Path

from socialrl.files.errors import InputError
from socialrl.files.numbers import within_scale
from socialrl.files.sheet import Sheet, decimal_mark_in
from socialrl.files.table_reader import read_table

Roles = Mapping[str, str]
"""This maps each role that a column may play to its usual headings, separated by commas."""
Chosen = Mapping[str, str]
"""This maps a role to the heading that the user named for it, or to `none`."""

_SAMPLED = 200
_SIGNS = r"(?:[-−+('$€£¥₹₩%)kK\s]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD){0,6}"
_NUMERIC = re.compile(
    rf"{_SIGNS}(?=[.,]?\d)\d*(?:[.,'’\s]\d\d\d){{0,5}}(?:[.,](?:\d+|-+))?(?:[eE][-+]?\d+)?{_SIGNS}"
)
_BLANKS = {"", "-", "–", "—", ".", "na", "n/a", "#n/a", "nan", "null", "none", "no bid"}


def identified(headings: str) -> str:
    """Add the forms that exports give each heading, such as `Supplier name` or `Lot ID`."""
    # Two things may share a name, so numbers come first.
    endings = ("", " id", " no", " nr", " number", " ref", " reference", " code", " name")
    return ", ".join(thing + ending for thing in headings.split(", ") for ending in endings)


def read_columns(path: Path, roles: Roles, chosen: Chosen | None = None) -> Sheet:
    """Read a table, renaming each column that plays a role after that role."""
    chosen = chosen or {}
    if unknown := [role for role in chosen if role not in roles]:
        raise InputError(f"--column {unknown[0]}: choose a role among {', '.join(roles)}")
    named = {role: heading for role, heading in chosen.items() if heading.casefold() != "none"}
    usual = {role: roles[role].split(", ") for role in roles if role not in chosen}
    sheet = read_table(path, dict.fromkeys(named.values(), ()), usual)
    columns = {role: sheet.columns[heading] for role, heading in named.items()}
    for heading, cells in sheet.columns.items():
        if heading not in chosen and heading not in named.values():
            columns[heading] = cells
    return replace(sheet, columns=columns)


def missing_column(sheet: Sheet, role: str) -> InputError:
    found = ", ".join(heading[:30] for heading in sheet.headings[:20])
    return InputError(
        f"{sheet.path}: has no column for the {role}; name it with --column {role}=HEADING, in "
        f"quotes if it has spaces. The headings are: {found}"
    )


def is_blank(cell: str) -> bool:
    return cell.casefold() in _BLANKS


def amounts(sheet: Sheet, column: str, *, above: float | None = None) -> list[float]:
    """Return a column's numbers, with NaN for blanks. Each must exceed `above`, if given."""
    number = sheet.number_reader(column, mark=_likely_mark(sheet, column, is_price=above == 0))

    def read(cell: str) -> float:
        if is_blank(cell):
            return nan
        amount = within_scale(number(cell))
        if above is not None and amount <= above:
            raise InputError(f"should be above {above:g}, not {cell}; leave it empty if unknown")
        return amount

    cells = [cell or "-" for cell in sheet.columns[column]]
    return replace(sheet, columns={column: cells}).convert(column, read)


def _likely_mark(sheet: Sheet, column: str, *, is_price: bool) -> str | None:
    """Infer the decimal mark from the whole table. Failing that, a price of 1.459 is small."""
    cells = {cell for each in sheet.columns.values() for cell in each[:_SAMPLED]}
    if mark := decimal_mark_in(filter(_NUMERIC.fullmatch, cells)):
        return mark
    whole = any(cell.isdigit() and len(cell) > 2 for cell in sheet.columns[column])
    return "." if is_price and not (whole or sheet.semicolons) else None


def labels(sheet: Sheet, column: str) -> list[str]:
    """Return a column's names. Those that differ only in case or spacing get one spelling."""
    first: dict[str, str] = {}
    return sheet.convert(column, lambda cell: first.setdefault(plain_name(cell), cell))


def plain_name(name: str) -> str:
    return " ".join(name.casefold().split())


def numeric_columns(sheet: Sheet, roles: Roles) -> list[str]:
    """Return the mostly numeric columns that have no role. A wide table has one per party."""

    def is_numeric(cells: Sequence[str]) -> bool:
        given = [cell for cell in cells if not is_blank(cell)][:_SAMPLED]
        return 2 * sum(bool(_NUMERIC.fullmatch(cell)) for cell in given) > len(given)

    return [
        name for name, cells in sheet.columns.items() if name not in roles and is_numeric(cells)
    ]


def split_by(sheet: Sheet, column: str) -> dict[str, Sheet]:
    """Return a sheet for each name in a column, or one unnamed sheet if the column is absent."""
    if column not in sheet.columns:
        return {"": sheet}
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(labels(sheet, column)):
        rows.setdefault(name, []).append(row)
    sheets = {}
    for name, kept in rows.items():
        columns = {head: [cells[row] for row in kept] for head, cells in sheet.columns.items()}
        sheets[name] = replace(sheet, columns=columns, lines=[sheet.lines[row] for row in kept])
    return sheets
