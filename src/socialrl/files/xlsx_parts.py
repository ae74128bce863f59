"""Read from an xlsx file's XML what calamine does not report.

calamine gives 7% as a bare 0.07 and an error such as #DIV/0! as an empty cell. Either would be
misread in silence.
"""

import io
import re
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

PERCENT = "%"
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|\\.')
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d+)["'][^>]*(?<!/)>(?!</)""")
_ERROR_CELL = re.compile(rb"""t=["']e["']""")


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Return the archive member that holds each sheet, by the sheet's name."""
    targets = {
        link.get("Id"): link.attrib["Target"] for link in _part(archive, "workbook.xml.rels")
    }
    parts = {}
    for sheet in _part(archive, "workbook.xml").iterfind("{*}sheets/*"):
        target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        parts[sheet.attrib["name"]] = _member(archive, target)
    return parts


def percent_styles(archive: ZipFile) -> set[str]:
    """Return the numbers of the cell styles that show a value as a percentage."""
    styles = _part(archive, "styles.xml")
    own = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
    formats = own | _BUILT_IN_FORMATS
    codes = (formats.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*"))
    return {str(number) for number, code in enumerate(codes) if "%" in _LITERAL.sub("", code)}


def extent(sheet: bytes) -> tuple[int, int]:
    """Return the last row and column that hold a value. A sheet's declared size may be wrong."""
    height, columns = 0, set()
    for cell in _FILLED_CELL.finditer(sheet):
        height = max(height, int(cell[2]))
        columns.add(cell[1])
    return height, max((_column(letters.decode()) for letters in columns), default=0)


def special_cells(sheet: bytes, percents: set[str]) -> dict[tuple[int, int], str]:
    """Map the row and column of each percentage to `PERCENT`, and of each error to its text."""
    found: dict[tuple[int, int], str] = {}
    if not percents and not _ERROR_CELL.search(sheet):
        return found
    row = 0
    for _, element in iterparse(io.BytesIO(sheet)):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 1)), 0
            for cell in element:
                column = _column(cell.get("r", "").rstrip("0123456789")) or column + 1
                if cell.get("t") == "e":
                    found[row, column] = cell.findtext("{*}v", "")
                elif cell.get("s", "0") in percents:
                    found[row, column] = PERCENT
            element.clear()
    return found


def _column(letters: str) -> int:
    return 26 * _column(letters[:-1]) + ord(letters[-1]) - ord("@") if letters else 0


def _member(archive: ZipFile, ending: str) -> str:
    ending = f"/{ending.lstrip('/')}".lower()
    return next((name for name in archive.namelist() if f"/{name.lower()}".endswith(ending)), "")


def _part(archive: ZipFile, ending: str) -> Element:
    name = _member(archive, ending)
    return fromstring(archive.read(name)) if name else Element("missing")
