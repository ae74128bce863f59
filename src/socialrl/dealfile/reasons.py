"""The `reasons` section: true things that I may tell the other side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from socialrl.dealfile.fields import fields, one_or_more, text
from socialrl.dealfile.model import Deal
from socialrl.files import Document
from socialrl.language.text import Figure, Passage, find_figures

MOST_REASONS, LONGEST_REASON = 12, 300
ReasonKind = Literal["comparable", "competing offer", "current rate", "other"]
_KEYS: dict[str, ReasonKind] = {
    "comparables": "comparable",
    "competing offer": "competing offer",
    "current rate": "current rate",
    "other": "other",
}


@dataclass(frozen=True)
class Reason:
    kind: ReasonKind
    text: str
    """As it was typed: my own words, or a bare figure."""

    @property
    def bare_figure(self) -> Figure | None:
        """The figure, if the text is nothing else, as with `7200` or `$48 a month`."""
        passage = Passage(self.text)
        whole = (f for f in find_figures(passage) if f.end - f.start == len(passage.text))
        return next(whole, None)


def with_reasons(deal: Deal, section: Document) -> Deal:
    if isinstance(section.data, dict):
        given = fields(section, _KEYS, "comparables: [7200, 7600]")
        reasons = [each for key, part in given.items() for each in _read(_KEYS[key], part)]
    else:
        reasons = list(_read("other", section))
    if len(reasons) > MOST_REASONS:
        raise section.error(f"has more than the limit of {MOST_REASONS} reasons; keep the best")
    return replace(deal, reasons=tuple(dict.fromkeys(reasons)))


def has_competing_offer(deal: Deal) -> bool:
    return bool(deal.rivals) or any(each.kind == "competing offer" for each in deal.reasons)


def _read(kind: ReasonKind, document: Document) -> Iterator[Reason]:
    for part in one_or_more(document) if document.data is not None else ():
        words = text(part, "a sentence or a figure, in quotes if it holds a colon")
        if len(words) > LONGEST_REASON:
            raise part.error(f"is longer than the limit of {LONGEST_REASON} characters")
        reason = Reason(kind, " ".join(words.split()))
        if reason.text.casefold() in ("", "no", "none", "false", "n/a"):
            continue  # `competing offer: no` must not become a claim to have one
        if reason.text.casefold() in ("yes", "true"):
            if kind != "competing offer":
                raise part.error("should be a sentence or a figure")
            reason = Reason(kind, "I have another offer.")
        if figure := reason.bare_figure:
            if kind == "other":
                raise part.error(
                    "is a figure alone; write a sentence, or put it under `comparables`, "
                    "`competing offer` or `current rate`"
                )
            if not figure.value or figure.value < 0:
                raise part.error("should be one plain amount above 0, such as 1200 or 1.20")
        yield reason
