"""One row of a history."""

from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from typing import Literal

from socialrl.deal import DateIssue, NumericIssue, Outcome, Space
from socialrl.language.vocabulary import is_money

Stage = Literal["opening", "final"]


@dataclass(frozen=True)
class PastOffer:
    """An offer made to a similar counterpart, or a price paid to one."""

    terms: Outcome
    accepted: bool
    _: KW_ONLY
    list_price: float | None = None
    discount: float | None = None
    """The share off the list price. It is needed only where either price is unknown."""
    vendor: str = ""
    item: str = ""
    day: date | None = None
    quantity: float | None = None
    stage: Stage | None = None
    countered: bool = False
    """If true, the refusal came with a counter-offer, so the talks went on."""
    table_notes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """How the table that held this row was read."""


def price_issue(space: Space) -> NumericIssue | None:
    """Return the issue that a list price refers to: the only amount, or the largest sum."""
    sums = [
        issue
        for issue in space.issues
        if isinstance(issue, NumericIssue)
        and not (isinstance(issue, DateIssue) or issue.whole)
        and is_money(issue)
    ]
    largest = max(sums, key=lambda issue: ("price" in issue.name.lower(), issue.high), default=None)
    return space.amount or largest
