"""Read the cells of an Excel workbook as the text that a CSV file would hold."""

import datetime
import io
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from socialrl.files.errors import InputError
from socialrl.files.text import MIB
from socialrl.files.xlsx_parts import PERCENT, extent, percent_styles, sheet_parts, special_cells

MOST_UNPACKED = 256 * MIB
MOST_ROWS = 1_048_576
MOST_CELLS = 10_000_000

Row = tuple[int, list[str]]
"""A line or row number, counted from 1, and its cells."""


class NumericCell(str):
    """A cell that the workbook stored as a number, so its point is always a decimal point."""


def read_workbook(content: bytes, path: Path) -> dict[str, list[Row]]:
    """Return the non-empty rows of each visible sheet."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            _check_archive(archive)
            return dict(_sheets(CalamineWorkbook.from_filelike(io.BytesIO(content)), archive))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # the zip, XML and workbook readers share no base error
        raise InputError(f"{path}: is a damaged workbook; save it again as .xlsx or CSV") from error


def _check_archive(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
        raise InputError(f"unpacks to more than the limit of {MOST_UNPACKED // MIB} MiB")
    if not any(name.endswith("workbook.xml") for name in archive.namelist()):
        raise InputError("is not an Excel workbook; save the table as .xlsx or CSV")
    if archive.testzip():  # this holds each member to its declared size, which calamine does not
        raise ValueError("a member is damaged")


def _sheets(book: CalamineWorkbook, archive: ZipFile) -> Iterator[tuple[str, list[Row]]]:
    parts, percents, total = sheet_parts(archive), percent_styles(archive), 0
    for sheet in book.sheets_metadata:
        if (sheet.typ, sheet.visible) != (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
            continue
        xml = archive.read(parts[sheet.name])
        height, width = extent(xml)  # checked first, as calamine allocates the whole rectangle
        total += height * width
        _check_size(height, total)
        cells = book.get_sheet_by_name(sheet.name)
        last_row, last_column = cells.end or (0, 0)  # `extent` misses cells that have no address
        _check_size(last_row + 1, (last_row + 1) * (last_column + 1))
        special, rows = special_cells(xml, percents), []
        for row, values in enumerate(cells.to_python(skip_empty_area=False), start=1):
            texts = [_text(value, special.get((row, at))) for at, value in enumerate(values, 1)]
            if any(texts):
                rows.append((row, texts))
        yield sheet.name, rows


def _check_size(rows: int, cells: int) -> None:
    if rows > MOST_ROWS or cells > MOST_CELLS:
        raise InputError(f"passes the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells")


def _text(value: object, special: str | None) -> str:
    if special and special != PERCENT:
        return special
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            digits = Decimal(f"{value:.15g}")  # Excel keeps 15 significant digits
            return NumericCell(f"{(digits * 100).normalize():f}%" if special else f"{digits:f}")
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case datetime.time():
            return value.isoformat("seconds" if value.second else "minutes")
    return str(value).strip()
