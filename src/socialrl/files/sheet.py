"""A table that has been found in a file, and the values in its columns."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from socialrl.files.errors import InputError
from socialrl.files.numbers import parse_number
from socialrl.files.reading import Reading
from socialrl.files.workbook import NumericCell

Cell = TypeVar("Cell")
Span = tuple[float, float]

_EITHER = re.compile(r"(?P<before>\D*[1-9]\d{0,2})(?P<mark>[.,])(?P<after>\d{3}\D*)")
# A mark is the decimal one if no group of three follows it, or if the other mark makes groups.
_DECIMAL = {
    ".": re.compile(r"\.(?:\d\d?|\d{4,})\D*$|,\d{3}[.,]\d|(?:^\D*0|\d{4})\.\d"),
    ",": re.compile(r",(?:\d\d?|\d{4,})\D*$|\.\d{3}[.,]\d|(?:^\D*0|\d{4}),\d"),
}
_NO_CENTS = re.compile(r"[.,][-–]{1,2}(?=\D*$)")


@dataclass(frozen=True)
class Sheet:
    path: Path
    name: str
    """The worksheet's name, which is empty for a text file."""
    columns: dict[str, list[str]]
    """The cells by heading. A requested column is keyed by the name in the request."""
    lines: list[int]
    """Each row's line in a text file, or its number in a workbook."""
    semicolons: bool = False
    """Whether semicolons separate the cells, which suggests decimal commas."""
    headings: tuple[str, ...] = ()
    """The headings as the file spells them."""
    heading_of: dict[str, str] = field(default_factory=dict)
    """The file's heading for each key of `columns`."""
    reading: Reading = field(default_factory=Reading)
    """Sheets that are cut from this one share it."""
    kept: frozenset[str] = frozenset()
    """The columns that the user vouched for, whose values are not questioned."""

    def use(self, role: str, *columns: str) -> None:
        for column in columns:
            self.reading.use(role, self.heading_of[column])

    def error(self, row: int, column: str, cause: str) -> InputError:
        return InputError(f"{place(self.path, self.name, self.lines[row])}: {column}: {cause}")

    def convert(self, column: str, read: Callable[[str], Cell]) -> list[Cell]:
        """Apply `read` once to each distinct cell, adding the cell's place to any error."""
        known: dict[tuple[type, str], Cell] = {}
        values = []
        for row, cell in enumerate(self.columns[column]):
            if (key := (type(cell), cell)) not in known:
                if not cell:
                    raise self.error(row, column, "is empty; fill it in, or remove the row")
                try:
                    known[key] = read(cell)
                except InputError as error:
                    raise self.error(row, column, str(error)) from error
            values.append(known[key])
        return values

    def number_reader(
        self, column: str, usual: Span | None = None, mark: str | None = None
    ) -> Callable[[str], float]:
        """Return a function for `convert` that reads this column's numbers.

        An ambiguous `7.200` is settled by the other cells, then `mark`, then the `usual` range.
        `3%` is 0.03, or 3 if the usual range goes past 1 and so is in percentage points.
        """
        decimal_mark = decimal_mark_in(self.columns[column]) or mark
        in_points = usual is not None and max(-usual[0], usual[1]) > 1

        def read(cell: str) -> float:
            if isinstance(cell, NumericCell):
                amount = float(cell.removesuffix("%"))
            else:
                amount = self._number(cell.removesuffix("%"), decimal_mark, usual)
            return float(Decimal(repr(amount)) / 100) if "%" in cell and not in_points else amount

        return read

    def _number(self, cell: str, decimal_mark: str | None, usual: Span | None) -> float:
        if cell.isascii() and cell.isdigit() and len(cell) < 16:
            return float(cell)
        typed = _NO_CENTS.sub("", normalize("NFKC", cell).removeprefix("'"))
        if typed.startswith("(") and typed.endswith(")"):  # accountants write -5 as (5)
            typed = f"-{typed[1:-1]}"
        if not (either := _EITHER.fullmatch(typed)):
            return parse_number(typed)
        before, mark, after = either.groups()
        small = parse_number(f"{before}.{after[:3]}0{after[3:]}")
        large = parse_number(before + after)
        if decimal_mark:
            return small if mark == decimal_mark else large
        likely = [each for each in (small, large) if usual and _is_near(each, usual)]
        if len(likely) == 1:
            return likely[0]
        if mark == "," and not self.semicolons:
            return large
        raise InputError(f"{cell} is ambiguous: write {large:.0f} or {small:.4f}")


def place(path: Path, sheet: str, line: int) -> str:
    return f"{path}: sheet {sheet!r}, row {line}" if sheet else f"{path}:{line}"


def decimal_mark_in(cells: Iterable[str]) -> str | None:
    typed = {cell for cell in cells if not isinstance(cell, NumericCell)}
    marks = [
        mark
        for mark, shows in _DECIMAL.items()
        if any(shows.search(cell) for cell in typed if not cell.isdigit())
    ]
    return marks[0] if len(marks) == 1 else None


def _is_near(amount: float, usual: Span) -> bool:
    low, high = usual
    return min(low / 10, low * 10) <= amount <= max(high / 10, high * 10)
