"""The form that adds a term: a range of amounts, a range of dates, or some choices."""

import re
from dataclasses import dataclass
from typing import Any

from socialrl.deal import Value
from socialrl.dealfile.dates import DATE
from socialrl.dealfile.fields import find
from socialrl.dealfile.issues import SIDES
from socialrl.files import parse_number
from socialrl.language.vocabulary import singular
from socialrl.web.deals.forms import Answers, Field, Form, FormError, Group, field_errors
from socialrl.web.deals.inputs import day, line, quantity
from socialrl.web.deals.presets.common import optional

UNIT_HINT = "Such as days, % or USD per seat."
_NOW = "In the offers so far and both walk-away points: an amount, a date, or a choice such as no."
_FAR = "Another amount or date, or choices with commas."
_WORTH = "Of one more, such as one more month; of a day later; or of each other choice."
_NOTE = "Write a cost with a minus sign. Their figure may be a range, such as -300 to -100."
_MEASURE = re.compile(
    r"(?P<sign>[-+−]?)(?P<before>[A-Z]{0,2}[$€£¥₹₩]|[A-Z]{3}(?= ))? ?"
    r"(?P<figure>[-+−]?[.,]?\d(?:[\d.,'’ ]*\d)?(?:[kK]\b)?)(?!st\b|nd\b|rd\b|th\b) ?(?P<after>\D*)"
)
_BETWEEN_CHOICES = re.compile(r"(?<!\d),|,(?!\d{3}\b)")
FORM = Form(
    [
        Group(
            "The term",
            [
                Field("name", "Name", line, "Such as warranty."),
                Field("now", "Where it stands now", line, _NOW),
                Field("far", "Where it could go", line, _FAR),
                optional("unit", "Counted in", line, UNIT_HINT),
            ],
        ),
        Group(
            "What a change is worth",
            [
                Field("me", "Worth to you", quantity, _WORTH),
                optional("them", "Worth to them", quantity, "The same, from their side."),
            ],
            _NOTE,
        ),
    ]
)


@dataclass(frozen=True)
class Term:
    name: str
    issue: dict[str, Any]
    """As a deal file holds it."""
    now: Value


def read_term(answers: Answers) -> Term:
    worths = {"me": answers["me"], "them": answers["them"] or 0}
    if DATE.search(answers["now"]):
        issue, now = _dates(answers)
    elif ends := _measures(answers):
        issue, now = _amounts(answers, *ends)
    else:
        return _choices(answers, worths)
    return Term(answers["name"], issue | worths, now)


def _dates(answers: Answers) -> tuple[dict[str, Any], Value]:
    with field_errors("now"):
        now = day(answers["now"])
    with field_errors("far"):
        far = day(answers["far"])
    if answers["unit"] and singular(answers["unit"].casefold()) != "day":
        raise FormError({"unit": "dates count in days, so leave this empty"})
    return _range(now, far), now


def _measures(answers: Answers) -> tuple[re.Match[str], re.Match[str]] | None:
    """Split each end into a figure and a unit. Return None if they are choices instead."""
    now = _MEASURE.fullmatch(answers["now"])
    fars = [_MEASURE.fullmatch(each) for each in _listed(answers["far"])]
    far = _MEASURE.fullmatch(answers["far"])
    if now and far:
        return now, far
    if now and (all(fars) or not now["after"]):
        raise FormError({"far": "give one amount, the farthest that this term could go"})
    return None


def _amounts(
    answers: Answers, now: re.Match[str], far: re.Match[str]
) -> tuple[dict[str, Any], Value]:
    with field_errors("now"):
        start = parse_number(now["sign"] + now["figure"])
    with field_errors("far"):
        end = parse_number(far["sign"] + far["figure"])
    typed = (f"{each['before'] or ''} {each['after']}".strip() for each in (now, far))
    units = [*filter(None, typed)]
    own = answers["unit"]
    unit = own or max(units, key=len, default="")
    for other in units:
        if not _words(other) <= _words(unit):
            cause = f"one says {other} and another {unit}; use the same unit throughout"
            raise FormError({"unit" if own else "far": cause})
    return _range(start, end) | ({"unit": unit} if unit else {}), start


def _range(now: Any, far: Any) -> dict[str, Any]:
    if now == far:
        raise FormError({"far": "should differ from where it stands now"})
    return {"min": min(now, far), "max": max(now, far)}


def _choices(answers: Answers, worths: dict[str, Any]) -> Term:
    now = answers["now"]
    others = {other: worths for other in _listed(answers["far"]) if not find(other, [now])}
    if not others:
        raise FormError({"far": "should differ from where it stands now"})
    issue: dict[str, Any] = {"options": {now: dict.fromkeys(SIDES, 0)} | others}
    unit = {"unit": answers["unit"]} if answers["unit"] else {}
    return Term(answers["name"], issue | unit, now)


def _listed(typed: str) -> list[str]:
    """Split at commas, but not at those within a number."""
    return [*filter(None, map(str.strip, _BETWEEN_CHOICES.split(typed)))]


def _words(unit: str) -> set[str]:
    return set(map(singular, unit.casefold().split()))
