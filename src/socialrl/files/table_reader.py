"""Find the table in a CSV, TSV or xlsx file, among the titles, notes and totals around it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from socialrl.files.errors import InputError
from socialrl.files.sheet import Sheet, place
from socialrl.files.text import decode_text, read_bytes
from socialrl.files.workbook import MOST_CELLS, MOST_ROWS, Row, read_workbook

Wanted = Mapping[str, Sequence[str]]

_ZIP_MAGIC, _OLD_OFFICE_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = "\t;,|"
_ROWS_SEARCHED = 50
_TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|sum|average|avg|mean|median|count|summe|gesamt)\b[^\d]{0,20}",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d]{2}")
_UNITS = re.compile(r"\(.*?\)|\[.*?\]|\b(?:in )?(?:usd|eur|gbp|chf|jpy|cny|inr|cad|aud)\b")
_UNIT_ALONE = re.compile(rf"(?:{_UNITS.pattern})(?<!\d\))|[-$€£¥₹%]?")


def read_table(
    path: Path, wanted: Wanted | None = None, optional: Wanted | None = None, *, or_else: str = ""
) -> Sheet:
    """Read a table. `wanted` maps each required column to other headings that it may have.

    `optional` does the same for columns that may be absent. `or_else` is a second way to settle
    which column is meant, with `{}` for the name.
    """
    wanted = wanted or {}
    sought = {**wanted, **(optional or {})}
    content = read_bytes(path)
    if content.startswith(_OLD_OFFICE_MAGIC):
        raise InputError(
            f"{path}: is an old or password-protected workbook; save it as .xlsx or CSV"
        )
    separator = ""
    if content.startswith(_ZIP_MAGIC):
        sheets = read_workbook(content, path)
    else:
        text = decode_text(content, path)
        separator = max(_SEPARATORS, key=lambda each: _separator_score(text, each, sought, path))
        sheets = {"": list(_text_rows(text, separator, path))}
    filled = {name: rows for name, rows in sheets.items() if rows}
    name = _best_sheet(filled, wanted or sought, path)
    top = _heading_row(sheets[name], sought)
    (line, headings), *rows = sheets[name][top:]
    positions = _positions(headings, wanted, sought, place(path, name, line), or_else)
    rows = _records(rows, headings)
    if not rows:
        raise InputError(f"{place(path, name, line)}: has headings but no rows under them")
    width = len(headings)
    if len(rows) * len(positions) > MOST_CELLS:
        raise InputError(f"{path}: passes the limit of {MOST_CELLS:,} cells")
    for number, cells in rows:
        if separator and any(cells[width:]):
            raise InputError(
                f"{path}:{number}: has more cells than there are headings; put quotes around a "
                f"value that holds {separator!r}"
            )
    columns = {
        heading: [cells[at] if at < len(cells) else "" for _, cells in rows]
        for heading, at in positions.items()
    }
    lines = [number for number, _ in rows]
    spelled = {key: headings[at] for key, at in positions.items()}
    named = tuple(filter(None, headings))
    sheet = Sheet(path, name, columns, lines, separator == ";", named, spelled)
    others = {number for number, _ in sheets[name]} - {line, *lines}
    sheet.reading.note_lines("Left out as titles, notes or totals", others)
    if len(filled) > 1:
        sheet.reading.note(f"Of {len(filled)} sheets, only {name!r} was read.")
    return sheet


def is_headed(heading: str, headings: Sequence[str]) -> bool:
    """Tell whether a heading is one of these, in any case and with any unit."""
    return _spellings(heading[:200])[-1] in {_spellings(each)[-1] for each in headings}


def is_table(path: Path) -> bool:
    """Judge by the file's name, to help a user who gave a table in place of another file."""
    return path.suffix.casefold() in (".csv", ".tsv", ".xlsx", ".xls")


def _text_rows(text: str, separator: str, path: Path) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line, seen = 1, 0
    try:
        for row in reader:
            seen += len(row)
            if line > MOST_ROWS or seen > MOST_CELLS:
                limit = f"{MOST_ROWS:,} rows or {MOST_CELLS:,} cells"
                raise InputError(f"{path}: passes the limit of {limit}")
            # An unclosed quote would silently swallow the rows below it.
            if reader.line_num > line and not _quotes_close(text, row):
                raise csv.Error("it runs to the end")
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: a cell never ends; look for an unclosed quote") from error


def _quotes_close(text: str, row: list[str]) -> bool:
    last = row[-1].replace('"', '""')
    return "\n" not in last or not text.endswith(f'"{last}')


def _separator_score(text: str, separator: str, wanted: Wanted, path: Path) -> tuple[int, int]:
    """Score a separator by the wanted columns it reveals, then by the rows it splits evenly."""
    try:
        rows = list(islice(_text_rows(text, separator, path), _ROWS_SEARCHED))
    except InputError:
        return len(wanted), 0  # the error is raised later if this separator wins
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return _most_found(rows, wanted), max(widths.values(), default=0)


def _best_sheet(sheets: dict[str, list[Row]], wanted: Wanted, path: Path) -> str:
    if not sheets:
        raise InputError(f"{path}: is empty")
    found = {name: _most_found(rows, wanted) for name, rows in sheets.items()}
    whole = [
        name
        for name, rows in sheets.items()
        if found[name] == len(wanted) and len(rows) > _heading_row(rows, wanted) + 1
    ]
    if wanted and len(whole) > 1:
        raise InputError(
            f"{path}: sheets {' and '.join(map(repr, whole))} each have the columns needed; "
            "put the rows on one sheet, or hide the others"
        )
    return max(whole or sheets, key=lambda name: (found[name], len(sheets[name])))


def _most_found(rows: list[Row], wanted: Wanted) -> int:
    return max((len(_matches(cells, wanted)) for _, cells in rows[:_ROWS_SEARCHED]), default=0)


def _heading_row(rows: list[Row], wanted: Wanted) -> int:
    """Return the first row with the most wanted headings, preferring rows that are full."""
    first = [cells for _, cells in rows[:_ROWS_SEARCHED]]
    filled = [sum(map(bool, cells)) for cells in first]
    usual = max(Counter(filled).items(), key=lambda pair: pair[::-1])[0]
    merits = [
        (len(_matches(cells, wanted)), count >= 0.75 * usual)
        for cells, count in zip(first, filled, strict=True)
    ]
    return merits.index(max(merits))


def _matches(headings: list[str], wanted: Wanted) -> dict[str, list[int]]:
    """Return each wanted column's possible positions. Its own name beats its other headings."""
    spelled: list[dict[str, list[int]]] = [{}, {}, {}, {}]
    for at, heading in enumerate(headings):
        for index, spelling in zip(spelled, _spellings(heading[:200]), strict=True):
            index.setdefault(spelling, []).append(at)
    found: dict[str, list[int]] = {}
    for others_too in (False, True):
        taken = {at for places in found.values() for at in places}
        for name in (name for name in wanted if name not in found):
            tries = (
                [at for at in index.get(spelling, []) if at not in taken]
                for each in (wanted[name] if others_too else [name])
                for index, spelling in zip(spelled, _spellings(each), strict=True)
                if spelling
            )
            if places := next(filter(None, tries), None):
                found[name] = places
    return found


@lru_cache(maxsize=4096)
def _spellings(heading: str) -> tuple[str, ...]:
    """Return the heading as typed, in lower case, as letters and digits, and without its unit."""
    words = heading.casefold().replace("_", " ")
    return heading, words, re.sub(r"\W", "", words), re.sub(r"\W", "", _UNITS.sub("", words))


def _positions(
    headings: list[str], wanted: Wanted, sought: Wanted, where: str, or_else: str
) -> dict[str, int]:
    found = _matches(headings, sought)
    if missing := [name for name in wanted if name not in found]:
        present = ", ".join(heading[:30] for heading in filter(None, headings[:20]))
        raise InputError(
            f"{where}: needs a column headed {' and one headed '.join(map(repr, missing))}; "
            f"the headings found are: {present}"
        )
    for name, places in found.items():
        if len(places) > 1:
            numbers = " and ".join(str(at + 1) for at in places)
            cause = f"columns {numbers} could each be {name!r}; rename one{or_else.format(name)}"
            raise InputError(f"{where}: {cause}")
    positions = {name: at for name, (at,) in found.items()}
    taken = set(positions.values())
    for at, heading in enumerate(headings):
        if heading and at not in taken:
            positions[f"{heading} ({at + 1})" if heading in positions else heading] = at
    return positions


def _records(rows: list[Row], headings: list[str]) -> list[Row]:
    """Return the data rows, without units, comments, totals, repeated headings or footnotes."""
    if rows and all(_UNIT_ALONE.fullmatch(cell.casefold()) for cell in rows[0][1]):
        rows = rows[1:]
    end = len(rows)
    while end and sum(map(bool, headings)) > 1 and _is_note(rows[end - 1][1]):
        end -= 1
    # A label that starts many full rows is a name, such as the oil company Total.
    full = Counter(cells[0] for _, cells in rows if len(cells) == len(headings) and all(cells))
    names = {label for label, count in full.items() if count > 2 and label.casefold() == "total"}
    return [
        (line, cells)
        for line, cells in rows[:end]
        if cells != headings
        and ((cells[0] in names and all(cells)) or not _is_comment_or_total(cells))
    ]


def _is_note(cells: list[str]) -> bool:
    first, *others = filter(None, cells)
    return not others and bool(_WORD.search(first))


def _is_comment_or_total(cells: list[str]) -> bool:
    """Tell whether a row is a comment or a total. A firm may be named Total, or an order #12."""
    first = cells[0] or next(filter(None, cells))
    if first.startswith("```"):
        return True
    if first.startswith("#"):
        return first.startswith("# ") or _is_note(cells)
    if not _TOTAL.fullmatch(first):
        return False
    return sum(bool(_WORD.search(_UNITS.sub("", cell.casefold()))) for cell in cells) == 1
