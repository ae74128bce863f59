"""Read the plain values of a deal file, or raise an error that says how to fix them."""

import re
import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from unicodedata import normalize

from socialrl.deal import DateIssue, Issue, NamedIssue, NumericIssue, Value
from socialrl.deal.issues import LARGEST_AMOUNT
from socialrl.dealfile.dates import parse_date
from socialrl.files import Document, InputError, parse_number
from socialrl.files.numbers import within_scale

_FAR_OFF = 100
"""An amount this many times outside its issue's range has lost or gained its thousands."""


@contextmanager
def blame(document: Document) -> Iterator[None]:
    """Give the document's line to errors that know only their cause."""
    try:
        yield
    except InputError as error:
        raise document.error(str(error)) from error


def simplified(name: str) -> str:
    return " ".join(re.sub(r"(?<=\w)[_-](?=\w)", " ", normalize("NFKC", name)).casefold().split())


def find(typed: str, known: Collection[str]) -> str | None:
    """Find the one known name that matches, ignoring case, spaces, hyphens and underscores."""
    if typed in known:
        return typed
    matches = [name for name in known if simplified(name) == simplified(typed)]
    return matches[0] if len(matches) == 1 else None


def suggestion(typed: str, known: Collection[str]) -> str:
    if close := get_close_matches(typed.casefold()[:100], list(known), n=1):
        return f"did you mean `{close[0]}`?"
    return f"use one of: {', '.join(known)}"


def entries(document: Document, example: str) -> dict[str, Document]:
    if not isinstance(document.data, dict) or not document.data:
        raise document.error(f"should hold `name: value` fields, such as `{example}`")
    return {key: document.part(key) for key in document.data}


def items(document: Document, example: str) -> list[Document]:
    if not isinstance(document.data, list):
        raise document.error(f"should be a list, with lines such as `- {example}`")
    return [document.part(index) for index in range(len(document.data))]


def one_or_more(document: Document) -> list[Document]:
    return items(document, "") if isinstance(document.data, list) else [document]


def fields(document: Document, known: Collection[str], example: str) -> dict[str, Document]:
    """Return the parts of a mapping, keyed by their canonical names."""
    found: dict[str, Document] = {}
    for typed, part in entries(document, example).items():
        name = find(typed, known)
        if name is None:
            unspaced = part.data is None and ":" in typed
            hint = "put a space after the colon" if unspaced else suggestion(typed, known)
            raise part.error(f"is not known here; {hint}")
        if name in found:
            raise part.error(f"is given twice, first on line {found[name].lines.start}")
        found[name] = part
    return found


def text(document: Document, wanted: str = "text") -> str:
    if document.data is None:
        raise document.error(f"is empty; it should be {wanted}")
    if not isinstance(document.data, str):
        raise document.error(f"should be {wanted}, not a list or a set of fields")
    return document.data.strip()


def choice(document: Document, known: Collection[str]) -> str:
    typed = text(document, f"one of: {', '.join(known)}")
    with blame(document):
        return _chosen(typed, known)


def number(document: Document) -> float:
    """Read a number or a percentage: `3%` is 0.03."""
    typed = text(document, "a number")
    with blame(document):
        amount = _amount(typed.removesuffix("%"))
    return _hundredth(amount) if typed.endswith("%") else amount


def day_number(document: Document) -> float:
    typed = text(document, "one date")
    with blame(document):
        return float(parse_date(typed).toordinal())


def setting(document: Document, issue: Issue) -> Value:
    kinds = {NamedIssue: "one option", DateIssue: "one date"}
    typed = text(document, kinds.get(type(issue), "one number"))
    with blame(document):
        return parse_setting(typed, issue)


def parse_setting(typed: str, issue: Issue) -> Value:
    """Read an offer's value on one issue."""
    if isinstance(issue, NamedIssue):
        is_option = find(typed, issue.options)
        return _chosen(typed if is_option else _without(issue.unit, typed), issue.options)
    if isinstance(issue, DateIssue):
        return parse_date(typed).isoformat()
    amount = _amount(without_unit(typed, issue).removesuffix("%"))
    # An issue may count 3% as 3 or as 0.03, and its range tells which.
    as_fraction = typed.endswith("%") and max(-issue.low, issue.high) <= 1
    return checked_amount(_hundredth(amount) if as_fraction else amount, issue)


def without_unit(typed: str, issue: NumericIssue) -> str:
    """Strip the issue's unit, or one in its name: for payment days, `30 days` but not `2 weeks`."""
    typed = _without(issue.unit, typed)
    amount, _, unit = typed.rpartition(" ")
    counted = simplified(issue.name).partition(" per ")[0]
    words = {word.removesuffix("s") for word in counted.split() if len(word) > 2}
    is_unit = amount and unit.isalpha() and unit.casefold().removesuffix("s") in words
    return amount if is_unit else typed


def _without(unit: str, typed: str) -> str:
    """Strip a unit, singular or plural, from after a number."""
    ending = rf"(?<=[\dk])\s*{re.escape(unit.removesuffix('s'))}s?$"
    return re.sub(ending, "", typed, flags=re.IGNORECASE) if unit else typed


def checked_amount(amount: float, issue: NumericIssue) -> Value:
    if 0 < amount < issue.low / _FAR_OFF or 0 < issue.high * _FAR_OFF < amount:
        raise InputError(
            f"{amount:,.15g} is far outside {issue.low:,.15g} to {issue.high:,.15g}, the range of "
            f"{issue.name}; check its thousands and its decimal point"
        )
    return issue.decode(issue.encode(amount))


def _chosen(typed: str, known: Collection[str]) -> str:
    if (name := find(typed, known)) is None:
        raise InputError(f"{reprlib.repr(typed)} is not known here; {suggestion(typed, known)}")
    return name


def _amount(typed: str) -> float:
    amount = parse_number(typed)
    if abs(amount) > LARGEST_AMOUNT:
        raise InputError(f"{typed} is beyond the limit of {LARGEST_AMOUNT:g}; use a larger unit")
    return within_scale(amount)


def _hundredth(amount: float) -> float:
    """Divide by 100 without float noise, which would turn 0.7 into 0.006999999999999999."""
    return float(f"{amount / 100:.15g}")
