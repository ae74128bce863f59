"""Tables whose columns go by many names, and which may be long or wide."""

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
"""Each role that a column may play, with its other usual headings between commas."""
Chosen = Mapping[str, str]
"""The heading that a user named for a role, or `none`."""

_SAMPLED = 200
_SIGNS = r"(?:[-−+('$€£¥₹₩%)kK\s]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD){0,6}"
_NUMERIC = re.compile(
    rf"{_SIGNS}(?=[.,]?\d)\d*(?:[.,'’\s]\d\d\d){{0,5}}(?:[.,](?:\d+|-+))?(?:[eE][-+]?\d+)?{_SIGNS}"
)
_BLANKS = {"", "-", "–", "—", ".", "na", "n/a", "#n/a", "nan", "null", "none", "no bid"}


def identified(headings: str) -> str:
    """Each heading, and its forms in an export: `Supplier name`, `RFQ No.`, `Lot ID`."""
    # Two things may share a name, so numbers come first.
    endings = ("", " id", " no", " nr", " number", " ref", " reference", " code", " name")
    return ", ".join(thing + ending for thing in headings.split(", ") for ending in endings)


def read_columns(path: Path, roles: Roles, chosen: Chosen | None = None) -> Sheet:
    """Each column that plays a role goes by the role's name, and the rest by their headings."""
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
    """A column's numbers, with NaN for blanks. Each must be `above` a floor, if there is one."""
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
    """By the rest of the table. Failing that, prices such as fuel's 1.459 have three decimals."""
    cells = {cell for each in sheet.columns.values() for cell in each[:_SAMPLED]}
    if mark := decimal_mark_in(filter(_NUMERIC.fullmatch, cells)):
        return mark
    whole = any(cell.isdigit() and len(cell) > 2 for cell in sheet.columns[column])
    return "." if is_price and not (whole or sheet.semicolons) else None


def labels(sheet: Sheet, column: str) -> list[str]:
    """Names, each spelled as it first was, whatever its letter case and spacing later."""
    first: dict[str, str] = {}
    return sheet.convert(column, lambda cell: first.setdefault(plain_name(cell), cell))


def plain_name(name: str) -> str:
    return " ".join(name.casefold().split())


def numeric_columns(sheet: Sheet, roles: Roles) -> list[str]:
    """Those with no role whose cells are mostly numbers: in a wide table, one for each party."""

    def is_numeric(cells: Sequence[str]) -> bool:
        given = [cell for cell in cells if not is_blank(cell)][:_SAMPLED]
        return 2 * sum(bool(_NUMERIC.fullmatch(cell)) for cell in given) > len(given)

    return [
        name for name, cells in sheet.columns.items() if name not in roles and is_numeric(cells)
    ]


def rows_where(sheet: Sheet, rows: Sequence[int]) -> Sheet:
    columns = {name: [cells[row] for row in rows] for name, cells in sheet.columns.items()}
    return replace(sheet, columns=columns, lines=[sheet.lines[row] for row in rows])


def split_by(sheet: Sheet, column: str) -> dict[str, Sheet]:
    """A sheet for each name in a column. With no such column, the whole sheet has no name."""
    if column not in sheet.columns:
        return {"": sheet}
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(labels(sheet, column)):
        rows.setdefault(name, []).append(row)
    return {name: rows_where(sheet, each) for name, each in rows.items()}
