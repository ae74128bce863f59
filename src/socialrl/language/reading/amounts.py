"""A number with the words around it that say what it counts."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from socialrl.language.reading.glossary import Glossary, Label
from socialrl.language.text import Figure, Passage, find_figures

_UNIT = re.compile(
    r" ?(?P<percent>%|percent|per cent)"
    r"|(?P<rate> ?/ ?[a-z]+| (?:per|a) (?!week\b)[a-z]+| each\b| apiece| ea\b)"
    r"(?: ?(?:/ ?|per |an? )(?P<period>year|yr|annum|month|mo)\b)?"
    r"|[ -]?(?:(?:more|extra|additional|further|fewer|full|working|business|calendar|paid"
    r"|vacation|holiday|pto|leave|remote|wfh|office|payment) ){0,2}"
    r"(?P<time>(?:hour|hr|min(?:ute)?|day|week|wk|mon\w{2,3}|mo|mth|year|yr)s?|d)\b"
)
_TIMES = {"h": "hour", "d": "day", "w": "week", "m": "month", "y": "year", "a": "year"}
_TO_LABEL = re.compile(
    r"(?:[ '-]{0,2}(?:%|(?:hour|day|week|month|year|yr)s?|a week|per week|of|as|in|an?|the|more"
    r"|extra|additional|paid|annual|one[ -]time|gross|cash|working|work|from)\b){0,6}[ '-]{0,2}"
)
_TO_MONEY = re.compile(r" (?:on|for|at|to)(?: the| my| your| an?)? ")
_FROM_LABEL = re.compile(r"(?:[ :]+(?:of|is|at|by|to|on|in|within|be|will|an?|the)){0,4}[ :]*")
_TO_CHANGED = re.compile(r"(?: (?!and\b|if\b|for\b|but\b)[a-z']+){0,6} ")
_GOES_ON = re.compile(r"(?:[ a-z]{0,16}? (?:to|but|then)|,? now| ?(?:\||->|→))(?: [a-z]+){0,2} ?")
_OWNER = re.compile(r"(?: (?!and\b|if\b|for\b)[a-z]+){0,3}? (?:(?P<yours>your|what you)|my|our)\b")
_LESS = re.compile(r" (?:less|fewer|lower|cheaper|earlier|sooner|shorter)\b")
_MORE = re.compile(r" (?:more|higher|later|longer)\b")
_ADDED = re.compile(r"\b(?:add|another) $")
_COUNTED = re.compile(
    r"-[a-z]| (?!(?:is|was|as|this|thanks|works|suits|sounds|seems|gets|does|plus)\b)[a-z]+s\b"
)


@dataclass(frozen=True)
class Amount:
    figure: Figure
    words: str
    percent: bool = False
    time: str | None = None
    """The unit, where it is a length of time."""
    rate: bool = False
    """It is for each of something, as in `per seat`."""
    counts: bool = False
    """A noun follows it, as in `10 boxes`."""
    beside: Label | None = None
    """The name that follows it, as in `25 days of holiday`, or leads straight to it."""
    named: tuple[Label, ...] = ()
    """The names in its sentence that it may belong to, the likeliest first."""
    changed: Label | None = None
    """A name further on, as in `10% off the signing bonus`."""
    owner: Literal["yours", "mine"] | None = None
    """As in `500 off your price`."""
    direction: Literal["less", "more"] | None = None
    """The words make it a change, as in `two weeks earlier`."""


def describe_amount(
    figure: Figure, passage: Passage, labels: list[Label], glossary: Glossary
) -> Amount:
    text, names_lead = passage.text, _names_lead(figure, passage, labels)
    unit = _UNIT.match(text, figure.end)
    unit = None if unit and unit["time"] and names_lead else unit
    parts, end = unit.groupdict() if unit else {}, unit.end() if unit else figure.end
    time, rate = parts.get("time") and _time_unit(parts["time"]), bool(parts.get("rate"))
    after = None if rate or names_lead else _following(figure, text, labels, glossary)
    earlier = [other for other in find_figures(passage) if other.end <= figure.start][-4:]
    # In `from 60 days to 40`, the second number counts what the first does.
    if earlier and not unit and _GOES_ON.fullmatch(text, earlier[-1].end, figure.start):
        first = describe_amount(earlier[-1], passage, labels, glossary)
        if first.figure.currency == figure.currency:
            time, after = first.time, after or _following(earlier[-1], text, labels, glossary)
    taken = {_following(other, text, labels, glossary) for other in earlier if not names_lead}
    opens = passage.sentence(figure.start)[0]
    before = [x for x in labels if opens <= x.start and x.end <= figure.start and x not in taken]
    leads = before and _FROM_LABEL.fullmatch(text, before[-1].end, figure.start)
    later = next((label for label in labels if label.start >= end), None)
    owner = _OWNER.match(text, end)
    return Amount(
        replace(figure, period=_time_unit(parts["period"])) if parts.get("period") else figure,
        text[figure.start : end],
        percent=bool(parts.get("percent")),
        time=time or None,
        rate=rate,
        counts=not (unit or figure.period) and bool(_COUNTED.match(text, end)),
        beside=after or (before[-1] if leads else None),
        named=tuple(filter(None, (after, *before[:-3:-1]))),
        changed=later if later and _TO_CHANGED.fullmatch(text, end, later.start) else None,
        owner=None if not owner else "yours" if owner["yours"] else "mine",
        direction=_direction(passage, figure, end),
    )


def _names_lead(figure: Figure, passage: Passage, labels: list[Label]) -> bool:
    """Return whether the sentence is a list like `price 48 seats 450`, with each name first."""
    start, end = passage.sentence(figure.start)
    figures = [other for other in find_figures(passage) if start <= other.start < end]
    ends = {label.end + 1 for label in labels if label.issue}
    return len(figures) > 1 and all(other.start in ends for other in figures)


def _direction(passage: Passage, figure: Figure, end: int) -> Literal["less", "more"] | None:
    if _LESS.match(passage.text, end):
        return "less"
    added = _ADDED.search(passage.text, max(figure.start - 10, 0), figure.start)
    return "more" if added or _MORE.match(passage.text, end) else None


def _time_unit(written: str) -> str:
    return "minute" if written.startswith("min") else _TIMES[written[0]]


def _following(figure: Figure, text: str, labels: list[Label], glossary: Glossary) -> Label | None:
    if (label := next((label for label in labels if label.start >= figure.end), None)) is None:
        return None
    if (unit := _UNIT.match(text, figure.end)) and label.start < unit.end():
        return label
    of_money = label.issue and glossary.is_money(label.issue)
    links = (_TO_LABEL, _TO_MONEY) if of_money else (_TO_LABEL,)
    return label if any(link.fullmatch(text, figure.end, label.start) for link in links) else None
