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
    r"|\btrade.in\b|^ (?:down|deposit|per \w+)\b"
)
_SWEETENER = re.compile(
    r"\b(?:if|provided|as long as) you (?:\w+ )?(?:throw in|include|add) [a-z ]{1,40}"
    r"|\byou (?:pay|cover)(?: for)?(?: the)? (?:shipping|delivery|postage|tax|taxes|fees)"
)
_PERCENT_OFF = re.compile(r"(?:%|percent) (?:off|less|more|discount)")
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
) -> tuple[float | None, Role]:
    """The amount put forward, or failing that the one turned down, and its role."""
    figures = find_figures(passage)
    mentions, changes = [], bool(_PERCENT_OFF.search(passage.text))
    for figure in figures:
        if not could_be_amount(passage, figure):
            continue
        role = role_of(passage, figure.start, figure.end)
        if is_change(passage, figure):
            changes = changes or bool(figure.currency and role >= Role.NAMED)
        elif figure.currency or _is_plausible(figure, role, issue, standing):
            mentions.append((role, figure))
    role = max((role for role, _ in mentions), default=Role.CITED)
    if chosen := put_forward(mentions):
        chosen += [other for other in figures if _is_alternative(passage, chosen[-1], other)]
        amounts = [units.value(passage, figure, issue) for figure in chosen]
        if min(amounts) < min(issue.low, 0):
            raise UnsureError(f"{issue.name} cannot be negative")
        _refuse_side_terms(passage, chosen[-1])
        # Beside a new amount, the standing one is only what is being answered.
        new = [amount for amount in amounts if amount != standing]
        return only(new or amounts, issue.name), role
    if changes:
        raise UnsureError("it names a change or an extra, but no new total")
    refused = {figure.value for why, figure in mentions if why is Role.REFUSED}
    return refused.pop() if len(refused) == 1 else None, role


def _refuse_side_terms(passage: Passage, amount: Figure) -> None:
    if extra := _SURCHARGE.search(rest := passage.rest_of_sentence(amount.end)):
        raise UnsureError(f"{rest[extra.start() :].strip()!r} is not on the table")
    if sweetener := _SWEETENER.search(passage.text):
        raise UnsureError(f"{sweetener[0].strip()!r} asks for something that is not on the table")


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
