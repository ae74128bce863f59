"""Read the rows of a history."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from socialrl.deal import DateIssue, Issue, NamedIssue, Points, Space, Value
from socialrl.dealfile.dates import day_first_in, parse_date
from socialrl.dealfile.fields import checked_amount, parse_setting, simplified, without_unit
from socialrl.dealfile.history import columns
from socialrl.dealfile.history.model import PastOffer, Stage, price_issue
from socialrl.dealfile.history.prices import read_prices
from socialrl.files import InputError, Sheet, parse_number
from socialrl.files.values import is_blank

_ANSWERS = {
    spelling: answer
    for answer, spellings in (
        (True, "yes y true t 1 1.0 1,0 accepted accept agreed deal won sold ok ✓ ✔ ✅ ☑"),
        (True, "ja j oui sí si sì sim wahr vrai verdadero vero"),
        (False, "no n false f 0 0.0 0,0 rejected reject declined refused lost ✗ ✘ ❌ ☐"),
        (False, "nein nee nej non não nao falsch faux falso"),
    )
    for spelling in spellings.split()
} | dict.fromkeys(("no deal", "not accepted", "turned down"), False)
_BILLED = re.compile(
    r"(?:un|partly |partially )?paid|(?:over|past )?due|invoiced|approved|ordered|received"
    r"|delivered|closed|completed?|posted|settled"
)
_COUNTERED = re.compile(r"counter(?:ed)?(?: ?offer(?:ed)?)?")
_UNSETTLED = re.compile(r"cancell?ed|void(?:ed)?|draft|pending|open|disputed|refunded|withdrawn")
_STAGES: dict[Stage, re.Pattern[str]] = {
    "opening": re.compile(r"(?:open(?:ing|er)?|first|1st|initial|(?:round |r)?1(?:\.0)?)(?: \w+)?"),
    "final": re.compile(r"(?:best and )?(?:final|last|closing|bafo)(?: \w+)?"),
}
_MOST_HEADINGS = 12


def read_history(path: Path, space: Space) -> list[PastOffer]:
    """Read a table of offers and their answers, or of prices paid."""
    sheet, price = columns.find_columns(path, space), price_issue(space)
    terms = {
        issue.name: _settings(sheet, issue)
        for issue in space.issues
        if issue is not price and issue.name in sheet.columns
    }
    details = _details(sheet, price.name if price else space.names[0])
    used, notes = [*terms, columns.ACCEPTED, *details], []
    given = dict(details.values())
    if price:
        prices = read_prices(sheet, price)
        terms[price.name] = [x if x is None else price.decode(x) for x in _known(prices.price)]
        for field in ("list_price", "discount", "quantity"):
            given[field] = _known(getattr(prices, field))
        used, notes = [*used, *prices.used], [*prices.notes]
    answers: list[tuple[bool, bool] | None] = [(True, False)] * len(sheet.lines)
    if columns.ACCEPTED in sheet.columns:
        answers = sheet.convert(columns.ACCEPTED, _answer)
    if not any(answers):
        raise InputError(f"{path}: has no row that was accepted, refused or paid")
    if unsettled := answers.count(None):
        notes.append(f"Rows that are cancelled or still open were skipped: {unsettled:,}.")
    table_notes = (" ".join([*_on_columns(sheet, used), *notes]),)
    return [
        PastOffer(
            {name: value for name, values in terms.items() if (value := values[row]) is not None},
            answer[0],
            countered=answer[1],
            table_notes=table_notes,
            **{field: values[row] for field, values in given.items()},
        )
        for row, answer in enumerate(answers)
        if answer
    ]


def _details(sheet: Sheet, first_term: str) -> dict[str, tuple[str, Sequence[Any]]]:
    """Return each column that describes the rows, as a field of `PastOffer` and its values."""
    stages = sheet.columns.get(columns.STAGE)
    stages = stages or [columns.stage_in_heading(sheet, first_term)] * len(sheet.lines)
    known = {cell: _stage(cell) for cell in set(stages)}
    details: dict[str, tuple[str, Sequence[Any]]] = {
        columns.STAGE: ("stage", [known[cell] for cell in stages]),
        columns.DATE: ("day", _days(sheet.columns.get(columns.DATE, []))),
    }
    for column, field in ((columns.VENDOR, "vendor"), (columns.ITEM, "item")):
        cells = sheet.columns.get(column, [])
        details[column] = field, ["" if is_blank(cell) else cell for cell in cells]
    return {column: detail for column, detail in details.items() if any(detail[1])}


def _on_columns(sheet: Sheet, used: Sequence[str]) -> Iterator[str]:
    for verb, is_used in (("used", True), ("ignored", False)):
        names = [name[:30] for key, name in sheet.heading_of.items() if (key in used) == is_used]
        if names:
            more = f" and {n} more" if (n := len(names[_MOST_HEADINGS:])) else ""
            yield f"Columns {verb}: {', '.join(names[:_MOST_HEADINGS])}{more}."


def _known(amounts: Points) -> list[float | None]:
    return [amount if math.isfinite(amount) else None for amount in amounts.tolist()]


def _settings(sheet: Sheet, issue: Issue) -> Sequence[Value | None]:
    if isinstance(issue, NamedIssue):
        return sheet.convert(issue.name, lambda typed: _option(typed, issue))
    if isinstance(issue, DateIssue):
        order = day_first_in(sheet.columns[issue.name])
        return sheet.convert(issue.name, lambda cell: parse_date(cell, day_first=order).isoformat())
    amount = sheet.number_reader(issue.name, usual=(issue.low, issue.high))
    return sheet.convert(
        issue.name, lambda typed: checked_amount(amount(without_unit(typed, issue)), issue)
    )


def _option(typed: str, issue: NamedIssue) -> Value:
    """A spreadsheet may have turned the option `99.9%` into `99,90 %`, or `yes` into `TRUE`."""
    alike = [option for option in issue.options if _meaning(option) == _meaning(typed)]
    return alike[0] if len(alike) == 1 else parse_setting(typed, issue)


def _meaning(typed: str) -> object:
    with suppress(InputError):
        return parse_number(typed.removesuffix("%")), typed.endswith("%")
    return _ANSWERS.get(simplified(typed), typed)


def _answer(typed: str) -> tuple[bool, bool] | None:
    """Return whether a row was accepted and whether it was countered, unless it is unsettled."""
    word = simplified(typed).rstrip(".!\ufe0f")
    if word in _ANSWERS or _BILLED.fullmatch(word):
        return _ANSWERS.get(word, True), False
    if _COUNTERED.fullmatch(word):
        return False, True
    if _UNSETTLED.fullmatch(word):
        return None
    raise InputError(f"should be yes or no, not {typed[:40]!r}; remove rows with no answer yet")


def _stage(typed: str) -> Stage | None:
    return next(
        (stage for stage, words in _STAGES.items() if words.fullmatch(simplified(typed))), None
    )


def _days(cells: Sequence[str]) -> list[date | None]:
    """Only a row's age in years matters, so a doubtful date is never worth an error."""
    order = bool(day_first_in(cells))

    def day(cell: str) -> date | None:
        with suppress(InputError):
            return parse_date(cell, day_first=order)
        year = re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", cell)
        short = re.fullmatch(r"\d\d?([-/.])\w{1,3}\1([0-4]\d)", cell)
        if year or short:
            return date(int(year[0]) if year else 2000 + int(cell[-2:]), 7, 1)
        return None

    known = {cell: day(cell) for cell in set(cells)}
    return [known[cell] for cell in cells]
