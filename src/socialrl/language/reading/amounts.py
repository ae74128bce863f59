"""The amount that a message proposes, among years, sizes, quotes and extras."""

import re
from dataclasses import dataclass

from socialrl.deal import NumericIssue
from socialrl.language.reading.roles import Role, UnsureError, only, put_forward, role_of
from socialrl.language.text import (
    Figure,
    Passage,
    could_be_amount,
    currency_of,
    find_figures,
    is_change,
)
from socialrl.language.vocabulary import period_of

_SURCHARGE = re.compile(
    r"(?:\bplus\b|\+|\bexcluding\b|\bnot including\b|\bbefore (?=tax|vat))(?! (?:i|you|it|we)\b)"
    r"|\b(?:up ?front|now|down) and (?:the rest|\$?\d)|\b(?:instal+ments|store credit|gift cards?)"
    r"|\btrade.in\b|^ (?:down|deposit)\b"
)
_SWEETENER = re.compile(
    r"\b(?:if|provided|as long as) you (?:\w+ )?(?:throw in|include|add) [a-z ]{1,40}"
)
_RANGE = re.compile(r" ?(?:-|or) ?")


@dataclass(frozen=True)
class Units:
    """What the deal's amounts are counted in."""

    currency: str
    period: str | None

    def value(self, passage: Passage, figure: Figure, issue: NumericIssue) -> float:
        written = passage.text[figure.start : figure.end]
        if figure.value is None:
            raise UnsureError(f"{written!r} could be read as more than one number")
        if figure.currency not in (None, currency_of(self.currency)):
            raise UnsureError(f"{written!r} is in another currency than {self.currency}")
        if figure.period not in (None, period_of(issue) or self.period):
            raise UnsureError(f"{written!r} is for another period than the deal's")
        return figure.value


def read_amount(
    passage: Passage, issue: NumericIssue, units: Units, standing: float | None
) -> tuple[float | None, bool]:
    """The amount put forward, if any, and whether some amount is turned down."""
    figures = find_figures(passage)
    mentions, changes = [], []
    for figure in figures:
        if not could_be_amount(passage, figure):
            continue
        role = role_of(passage, figure.start, figure.end)
        if is_change(passage, figure):
            changes += [figure] if figure.currency and role >= Role.NAMED else []
        elif figure.currency or _is_plausible(figure, role, issue, standing):
            mentions.append((role, figure))
    chosen = put_forward(mentions)
    if not chosen:
        if changes:
            raise UnsureError("it names a change or an extra, but no new total")
        return None, any(role is Role.REFUSED for role, _ in mentions)
    chosen += [other for other in figures if _is_alternative(passage, chosen[-1], other)]
    amount = only([units.value(passage, figure, issue) for figure in chosen], issue.name)
    if amount < min(issue.low, 0):
        raise UnsureError(f"{issue.name} cannot be negative")
    if extra := _SURCHARGE.search(rest := passage.rest_of_sentence(chosen[-1].end)):
        raise UnsureError(f"{rest[extra.start() :].strip()!r} is not on the table")
    if sweetener := _SWEETENER.search(passage.text):
        raise UnsureError(f"{sweetener[0].strip()!r} asks for something that is not on the table")
    return amount, False


def _is_plausible(figure: Figure, role: Role, issue: NumericIssue, standing: float | None) -> bool:
    """With no currency beside it, a number must be of the deal's size; less so if proposed."""
    if figure.value is None:
        return role is Role.PROPOSED
    if role is Role.PROPOSED:
        return figure.value >= (standing or issue.high) / 1000
    usual = standing or issue.high
    return usual / 4 <= figure.value <= max(usual, issue.high) * 1.5


def _is_alternative(passage: Passage, chosen: Figure, other: Figure) -> bool:
    first, second = sorted((chosen, other), key=lambda figure: figure.start)
    return first.end < second.start and bool(
        _RANGE.fullmatch(passage.text, first.end, second.start)
    )
