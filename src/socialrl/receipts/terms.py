"""Read the agreed terms as the prover types them."""

from dataclasses import replace
from pathlib import Path

from socialrl.deal import DateIssue, Issue, NamedIssue, Space, Value
from socialrl.dealfile.fields import fields, setting
from socialrl.files import Document, InputError, parse_json_values, parse_yaml
from socialrl.receipts.formats import Terms
from socialrl.receipts.ranges import ProofError
from socialrl.receipts.statement import exact_amount

_PLACE = Path("--terms")


def read_terms(typed: str, space: Space) -> Terms:
    document = _parse(typed)
    given = fields(document, space.names, f'{{"{space.names[0]}": ...}}')
    if missing := [name for name in space.names if name not in given]:
        raise document.error(f"leaves out {', '.join(missing)}")
    return {issue.name: _term(given[issue.name], issue) for issue in space.issues}


def _parse(typed: str) -> Document:
    """Parse as JSON, where 1.250 is a decimal, or as YAML, since some shells strip quotes."""
    try:
        values = parse_json_values(typed, _PLACE).data
    except InputError:
        values = []
    return Document(_PLACE, values[0]) if len(values) == 1 else parse_yaml(typed, _PLACE)


def _term(part: Document, issue: Issue) -> Value:
    is_number = isinstance(part.data, int | float) and not isinstance(part.data, bool)
    if isinstance(issue, NamedIssue | DateIssue):
        return setting(replace(part, data=str(part.data)) if is_number else part, issue)
    amount: Value = part.data if is_number else setting(part, issue)
    try:
        exact_amount(issue.name, amount)
    except ProofError as error:
        raise InputError(f"{_PLACE}: {error}") from None
    return amount
