"""Past offers to similar counterparts, and whether each was accepted, from a table."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from socialrl.deal import DateIssue, Issue, NamedIssue, Outcome, Space, Value
from socialrl.dealfile.dates import day_first_in, parse_date
from socialrl.dealfile.fields import checked_amount, parse_setting, simplified, without_unit
from socialrl.files import InputError, Sheet, parse_number, read_table

_ACCEPTED = "accepted"
_ANSWER_HEADINGS = ("accept", "agreed", "answer", "response", "outcome", "result", "status", "deal")
_AMOUNT_HEADINGS = ("offer", "offered", "bid", "amount", "price")
_ANSWERS = {
    spelling: answer
    for answer, spellings in (
        (True, "yes y true t 1 1.0 1,0 accepted accept agreed deal won sold ok ✓ ✔ ✅ ☑"),
        (True, "ja j oui sí si sì sim wahr vrai verdadero vero"),
        (False, "no n false f 0 0.0 0,0 rejected reject declined refused lost countered ✗ ✘ ❌ ☐"),
        (False, "nein nee nej non não nao falsch faux falso"),
    )
    for spelling in spellings.split()
} | dict.fromkeys(("no deal", "not accepted", "turned down"), False)


@dataclass(frozen=True)
class PastOffer:
    """An offer made to a similar counterpart."""

    terms: Outcome
    accepted: bool


def read_history(path: Path, space: Space) -> list[PastOffer]:
    """Read a table with a column for each issue and one headed `accepted`. Ignore the rest."""
    if _ACCEPTED in space.names:
        raise InputError(f"{path}: cannot be read for a deal with an issue named {_ACCEPTED}")
    other_names = _AMOUNT_HEADINGS if space.amount else ()
    wanted = {issue.name: (*issue.aliases, *other_names) for issue in space.issues}
    sheet = read_table(path, wanted | {_ACCEPTED: _ANSWER_HEADINGS})
    columns = [_settings(sheet, issue) for issue in space.issues]
    answers = sheet.convert(_ACCEPTED, _answer)
    return [
        PastOffer(dict(zip(space.names, terms, strict=True)), accepted)
        for *terms, accepted in zip(*columns, answers, strict=True)
    ]


def _settings(sheet: Sheet, issue: Issue) -> list[Value]:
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


def _answer(typed: str) -> bool:
    answer = _ANSWERS.get(simplified(typed).rstrip(".!\ufe0f"))
    if answer is None:
        raise InputError(f"should be yes or no, not {typed[:40]!r}; remove rows with no answer yet")
    return answer
