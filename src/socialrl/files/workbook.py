"""The cells of an Excel workbook, as the text that a CSV file would hold."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from socialrl.files.errors import InputError
from socialrl.files.text import MIB

MOST_UNPACKED = 256 * MIB
MOST_ROWS = 1_048_576
MOST_CELLS = 10_000_000

Row = tuple[int, list[str]]
"""A line or row number, from 1, and its cells."""


class Exact(str):
    """A number that the workbook stored as one, so that its point surely marks decimals."""


def read_workbook(content: bytes, path: Path) -> dict[str, list[Row]]:
    """The rows that hold anything, for each sheet that is not hidden."""
    import openpyxl

    try:
        _check_archive(content)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which are never used here
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
            shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            budget = iter(range(MOST_CELLS))
            return {sheet.title: list(_rows(sheet, budget)) for sheet in shown}
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(f"{path}: is a damaged workbook; save it again as .xlsx or CSV") from error


def _check_archive(content: bytes) -> None:
    """`zipfile` never unpacks more than a member declares, so the declared sizes bind."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
            raise InputError(f"unpacks to more than the limit of {MOST_UNPACKED // MIB} MiB")
        if not any(name.endswith("workbook.xml") for name in archive.namelist()):
            raise InputError("is not an Excel workbook; save the table as .xlsx or CSV")


def _rows(sheet: Any, budget: Iterator[int]) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare too few rows, or all of them
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        texts = [_text(cell) for cell, _ in zip(cells, budget, strict=False)]
        if number > MOST_ROWS or len(texts) < len(cells):
            raise InputError(f"passes the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells")
        if any(texts):
            yield number, texts


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            digits = Decimal(f"{value:.15g}")  # all that Excel keeps
            if "%" in cell.number_format and not any(
                s in cell.number_format for s in ('"%', r"\%")
            ):
                return Exact(f"{(digits * 100).normalize():f}%")
            return Exact(f"{digits:f}")
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case datetime.time():
            return value.isoformat("seconds" if value.second else "minutes")
    return str(value).strip()
