"""The `issues` section: what is to be settled, and what each term is worth to a side."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from socialrl.deal import DateIssue, Issue, NamedIssue, NumericIssue, Space
from socialrl.dealfile.dates import looks_like_date
from socialrl.dealfile.expressions import Constant, Expression, Setting, apply, total
from socialrl.dealfile.fields import (
    blame,
    day_number,
    entries,
    fields,
    find,
    items,
    number,
    one_or_more,
    simplified,
    text,
)
from socialrl.dealfile.quantities import Quantities
from socialrl.files import Document, InputError

SIDES = ("me", "them")
MOST_OPTIONS = 1000
MOST_STEPS = 10**15
_RESERVED = ("worth", "chance", "otherwise")
ISSUE_KEYS = ("min", "max", "step", "options")
MOST_ALIASES, LONGEST_LABEL = 20, 120
_LABEL_KEYS = ("unit", "aliases")
_DAYS = re.compile(r"([1-9]\d{0,5}) ?(?:days?|(?P<weeks>weeks?))?", re.IGNORECASE)
_Labelled = TypeVar("_Labelled", bound=Issue)
_EXAMPLE = "{min: 6000, max: 10000, step: 50, me: -1, them: 1}"


def read_space(section: Document, sides: Sequence[str] = SIDES) -> Space:
    issues = [_issue(*entry, sides) for entry in entries(section, f"price: {_EXAMPLE}").items()]
    with blame(section):
        space = Space(tuple(issues))
    check_aliases(space, section)
    return space


def label_keys(sides: Sequence[str]) -> list[str]:
    """Return the keys that label an issue. A party that is named `unit` keeps that key."""
    return [key for key in _LABEL_KEYS if not find(key, sides)]


def labelled(issue: _Labelled, given: dict[str, Document], sides: Sequence[str]) -> _Labelled:
    """Give an issue its unit and its other names."""
    labels = {key: given[key] for key in label_keys(sides) if key in given and given[key].data}
    if "unit" in labels and isinstance(issue, DateIssue):
        raise labels["unit"].error("cannot stand beside dates, which count in days; remove it")
    names = one_or_more(labels["aliases"]) if "aliases" in labels else []
    if len(names) > MOST_ALIASES:
        raise labels["aliases"].error(f"has more than the limit of {MOST_ALIASES} names")
    unit = _label(labels["unit"], "a unit, such as days") if "unit" in labels else ""
    aliases = dict.fromkeys(_label(part, "another name for the issue") for part in names)
    return replace(issue, unit=unit, aliases=tuple(filter(None, aliases)))


def check_aliases(space: Space, section: Document) -> None:
    """Refuse a name that would stand for two issues."""
    owners = {simplified(name): name for name in space.names}
    for issue in space.issues:
        for alias in issue.aliases:
            if (owner := owners.setdefault(simplified(alias), issue.name)) != issue.name:
                place = section.part(issue.name) if issue.name in section.data else section
                raise place.error(f"`{alias}` names both {owner} and {issue.name}; keep it for one")


def _label(document: Document, wanted: str) -> str:
    label = " ".join(text(document, wanted).split())
    if len(label) > LONGEST_LABEL:
        raise document.error(f"is longer than the limit of {LONGEST_LABEL} characters")
    return label


def _fields(document: Document, sides: Sequence[str]) -> dict[str, Document]:
    return fields(document, (*ISSUE_KEYS, *sides, *label_keys(sides)), _EXAMPLE)


def read_issue_worths(
    section: Document,
    side: str,
    quantities: Quantities,
    sides: Sequence[str] = SIDES,
    *,
    meeting: bool = False,
) -> Expression:
    worths = []
    for name in section.data:
        column = quantities.space.names.index(name)
        given = _fields(section.part(name), sides)
        if "options" in given:
            each = [
                quantities.read(said, f"the worth to {side} of {name}: {option}")
                if (said := said_of(side, by)) and not (meeting and side == "me" and _is_busy(by))
                else Constant(0.0)
                for option, by in _options(given["options"], sides).items()
            ]
            if any(not isinstance(worth, Constant) or worth.amount for worth in each):
                worths.append(apply("choose", Setting(column), *each))
        elif said := said_of(side, given):
            issue = quantities.space.issues[column]
            if isinstance(issue, DateIssue):
                change = f"{name} being a day later"
                count = apply("-", Setting(column), Constant(issue.low))
            else:
                unit = f" ({issue.unit})" if issue.unit else ""
                change, count = f"+1 {name}{unit}", Setting(column)
            per_unit = quantities.read(said, f"the worth to {side} of {change}")
            worths.append(apply("*", per_unit, count))
    return total(worths)


def said_of(side: str, given: dict[str, Document]) -> Document | None:
    """Return a side's entry. In a group, `them` is the default for every other party."""
    return given.get(side) or (None if side == "me" else given.get("them"))


def check_issue_name(name: str, document: Document) -> None:
    if name.casefold() in _RESERVED or not name.strip():
        raise document.error("cannot be the name of an issue; choose another word")


def busy_options(issue: Document) -> list[bool]:
    """Return whether each of a meeting's slots says `me: busy`."""
    options = _options(_fields(issue, SIDES)["options"], SIDES)
    return [_is_busy(sides) for sides in options.values()]


def _is_busy(sides: dict[str, Document]) -> bool:
    return "me" in sides and str(sides["me"].data).strip().casefold() == "busy"


def _issue(name: str, document: Document, sides: Sequence[str]) -> Issue:
    check_issue_name(name, document)
    given = _fields(document, sides)
    if "options" not in given:
        return labelled(_numeric_issue(name, document, given), given, sides)
    if extra := [key for key in given if key not in ("options", *label_keys(sides))]:
        hint = "put it beside each option" if extra[0] in sides else "remove one of them"
        raise given[extra[0]].error(f"cannot stand beside `options`; {hint}")
    return labelled(NamedIssue(name, tuple(_options(given["options"], sides))), given, sides)


def _options(document: Document, sides: Sequence[str]) -> dict[str, dict[str, Document]]:
    """Read each option's worths by side. A plain list leaves the worths to a formula."""
    if isinstance(document.data, list):
        names = [text(part, "the name of an option") for part in items(document, "full")]
        if not names or len(set(names)) < len(names):
            raise document.error("should list one or more options, each once")
        options: dict[str, dict[str, Document]] = {name: {} for name in names}
    else:
        example = "{me: 6000, them: [-3000, 0]}"
        options = {
            name: fields(part, sides, example) if part.data not in (None, {}) else {}
            for name, part in entries(document, f"two days: {example}").items()
        }
    if len(options) > MOST_OPTIONS:
        raise document.error(f"has more than the limit of {MOST_OPTIONS:,} options")
    return options


def _numeric_issue(name: str, document: Document, given: dict[str, Document]) -> NumericIssue:
    if missing := [key for key in ("min", "max") if key not in given]:
        raise document.error(f"needs `{missing[0]}`, as in {_EXAMPLE}, or else `options`")
    if _is_date(given["min"]) or _is_date(given["max"]):
        return _date_issue(name, given)
    low, high = _bound(given["min"]), _bound(given["max"])
    if low > high:
        raise given["min"].error(f"{low:,.15g} is above max, {high:,.15g}; swap them")
    step = _bound(given["step"]) if "step" in given else _usual_step(low, high)
    if step <= 0:
        raise given["step"].error("must be above 0: it is the smallest change in an offer, like 1")
    if "step" in given and (0 < high - low < step * 0.999 or (high - low) / step > MOST_STEPS):
        raise given["step"].error(
            f"does not suit a range of {low:,.15g} to {high:,.15g}; try {_usual_step(low, high):g}"
        )
    return NumericIssue(name, low, high, step)


def _is_date(document: Document) -> bool:
    try:
        number(document)
    except InputError:
        return isinstance(document.data, str) and looks_like_date(document.data)
    return False


def _date_issue(name: str, given: dict[str, Document]) -> DateIssue:
    first, last = day_number(given["min"]), day_number(given["max"])
    if first > last:
        raise given["min"].error(
            f"{text(given['min'])} is after max, {text(given['max'])}; swap them"
        )
    if "step" not in given:
        return DateIssue(name, first, last)
    if not (days := _DAYS.fullmatch(text(given["step"], "a number of days"))):
        raise given["step"].error("should be a whole number of days, such as 1 or 7")
    step = float(days[1]) * (7 if days["weeks"] else 1)
    if 0 < last - first < step:
        raise given["step"].error(f"is longer than the {last - first:,.0f} days from min to max")
    return DateIssue(name, first, last, step)


def _bound(document: Document) -> float:
    typed = text(document, "one number")
    if typed.endswith("%"):
        raise document.error(
            f"write {typed.rstrip(' %')} without the %: the issue then counts in percentage "
            "points, and `me` and `them` say what one point is worth"
        )
    return number(document)


def _usual_step(low: float, high: float) -> float:
    """Return a power of ten that gives tens of steps, and no fractions between whole numbers."""
    power = math.floor(math.log10(high - low)) - 1 if high > low else 0
    whole = low.is_integer() and high.is_integer()
    return float(Decimal(10) ** (max(power, 0) if whole else power))
