"""Find a table's columns by their roles, whatever their headings, and read their values."""

from collections.abc import Mapping
from dataclasses import replace
from math import nan
from pathlib import Path

from socialrl.files.errors import InputError
from socialrl.files.numbers import within_scale
from socialrl.files.sheet import Sheet, decimal_mark_in
from socialrl.files.table_reader import is_headed, read_table
from socialrl.files.values import NUMERIC, SAMPLED, is_blank, is_numeric, not_an_amount

Roles = Mapping[str, str]
"""This maps each role that a column may play to its usual headings, separated by commas."""
Chosen = Mapping[str, str]
"""This maps a role to its heading or to `none`, and a heading to `none` or `keep`."""

_AMOUNTS = ("bid", "price", "units", "revenue", "cost", "offer", "size", "estimate")
_DECISIVE = ("bid", "price", "text")
"""If two columns could play one of these roles, the choice would decide the result."""


def identified(headings: str) -> str:
    """Add the forms that exports give each heading, such as `Supplier name` or `Lot ID`."""
    # Two things may share a name, so numbers come first.
    endings = ("", " id", " no", " nr", " number", " ref", " reference", " code", " name")
    return ", ".join(thing + ending for thing in headings.split(", ") for ending in endings)


def read_columns(path: Path, roles: Roles, chosen: Chosen | None = None) -> Sheet:
    """Read a table, renaming each column that plays a role after that role."""
    chosen = chosen or {}
    marked = {key: word.casefold() for key, word in chosen.items() if key not in roles}
    if unknown := [key for key, word in marked.items() if word not in ("none", "keep")]:
        raise InputError(f"--column {unknown[0]}: choose a role among {', '.join(roles)}")
    named = {r: h for r, h in chosen.items() if r in roles and h.casefold() != "none"}
    usual = {role: roles[role].split(", ") for role in roles if role not in chosen}
    wanted = dict.fromkeys([*named.values(), *marked], ())
    sheet = read_table(path, wanted, usual, or_else=', or give --column "{}=HEADING"')
    sheet.reading.unused = dict.fromkeys(sheet.heading_of.values(), "")
    keys = {key: key for key in sheet.columns if key not in chosen and key not in wanted} | named
    kept = {sheet.heading_of[key]: key for key, word in marked.items() if word == "keep"}
    sheet = replace(
        sheet,
        columns={new: sheet.columns[key] for new, key in (keys | kept).items()},
        heading_of={new: sheet.heading_of[key] for new, key in (keys | kept).items()},
        kept=frozenset([*kept, *named]),
    )
    for role in [role for role in roles if role in sheet.columns]:
        sheet.use(role, role)
        if role in usual:
            _question(sheet, role, roles)
    return sheet


def _question(sheet: Sheet, role: str, roles: Roles) -> None:
    """Check a role that was found by its heading against the values, and against other columns."""
    heading, misfit = sheet.heading_of[role], _misfit(sheet, role, role)
    if role not in _DECISIVE:
        if misfit and role != "units":  # the role is optional, so go on without it
            sheet.reading.leave_out(heading, misfit)
            del sheet.columns[role]
        return
    fitting = [key for key in sheet.columns if key not in roles and not _misfit(sheet, key, role)]
    alike = [
        key
        for key in fitting
        if is_headed(key, roles[role].split(", ")) and sheet.columns[key] != sheet.columns[role]
    ]
    if misfit and (others := alike or fitting):
        cause = f"{heading!r} holds {misfit}, so the {role} may be {others[0]!r}"
    elif (others := alike) and not is_headed(heading, [role]):
        cause = f"{heading!r} and {others[0]!r} could each be the {role}"
    else:
        if misfit:
            sheet.reading.note(f"{heading} looks like {misfit}, but no other column could serve.")
        return
    options = (f'--column "{role}={each}"' for each in (*others[:3], heading))
    raise InputError(f"{sheet.path}: {cause}. Say which: {' or '.join(options)}")


def _misfit(sheet: Sheet, column: str, role: str) -> str | None:
    if role == "text":
        return "numbers" if is_numeric(sheet.columns[column]) else None
    if role not in _AMOUNTS or all(map(is_blank, sheet.columns[column])):
        return None
    return not_an_amount(sheet, column)


def missing_column(sheet: Sheet, role: str) -> InputError:
    found = ", ".join(heading[:30] for heading in sheet.headings[:20])
    return InputError(
        f"{sheet.path}: has no column for the {role}; name it with --column {role}=HEADING, in "
        f"quotes if it has spaces. The headings are: {found}"
    )


def amounts(
    sheet: Sheet, column: str, *, above: float | None = None, zero_is_blank: bool = False
) -> list[float]:
    """Return a column's numbers, with NaN for blanks. Each must exceed `above`, if given."""
    number = sheet.number_reader(column, mark=_likely_mark(sheet, column, is_price=above == 0))

    def read(cell: str) -> float:
        if is_blank(cell):
            return nan
        amount = within_scale(number(cell))
        if zero_is_blank and not amount:
            sheet.reading.note(f"A 0 in {sheet.heading_of[column]} is taken for an empty cell.")
            return nan
        if above is not None and amount <= above:
            raise InputError(f"should be above {above:g}, not {cell}; leave it empty if unknown")
        return amount

    cells = [cell or "-" for cell in sheet.columns[column]]
    return replace(sheet, columns={column: cells}).convert(column, read)


def _likely_mark(sheet: Sheet, column: str, *, is_price: bool) -> str | None:
    """Infer the decimal mark from the whole table. Failing that, a price of 1.459 is small."""
    cells = {cell for each in sheet.columns.values() for cell in each[:SAMPLED]}
    if mark := decimal_mark_in(filter(NUMERIC.fullmatch, cells)):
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
