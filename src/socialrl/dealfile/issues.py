"""The `issues` section: what is to be settled, and what each term is worth to a side."""

import math
from collections.abc import Sequence
from decimal import Decimal

from socialrl.deal import Issue, NamedIssue, NumericIssue, Space
from socialrl.dealfile.expressions import Constant, Expression, Setting, apply, total
from socialrl.dealfile.fields import blame, entries, fields, items, number, text
from socialrl.dealfile.quantities import Quantities
from socialrl.files import Document

SIDES = ("me", "them")
MOST_OPTIONS = 1000
MOST_STEPS = 10**15
_RESERVED = ("worth", "chance", "otherwise")
ISSUE_KEYS = ("min", "max", "step", "options")
_EXAMPLE = "{min: 6000, max: 10000, step: 50, me: -1, them: 1}"


def read_space(section: Document, sides: Sequence[str] = SIDES) -> Space:
    issues = [_issue(*entry, sides) for entry in entries(section, f"price: {_EXAMPLE}").items()]
    with blame(section):
        return Space(tuple(issues))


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
        given = fields(section.part(name), (*ISSUE_KEYS, *sides), _EXAMPLE)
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
            per_unit = quantities.read(said, f"the worth to {side} of +1 {name}")
            worths.append(apply("*", per_unit, Setting(column)))
    return total(worths)


def said_of(side: str, given: dict[str, Document]) -> Document | None:
    """Return a side's entry. In a group, `them` is the default for every other party."""
    return given.get(side) or (None if side == "me" else given.get("them"))


def check_issue_name(name: str, document: Document) -> None:
    if name.casefold() in _RESERVED or not name.strip():
        raise document.error("cannot be the name of an issue; choose another word")


def busy_options(issue: Document) -> list[bool]:
    """Return whether each of a meeting's slots says `me: busy`."""
    options = _options(fields(issue, (*ISSUE_KEYS, *SIDES), _EXAMPLE)["options"], SIDES)
    return [_is_busy(sides) for sides in options.values()]


def _is_busy(sides: dict[str, Document]) -> bool:
    return "me" in sides and str(sides["me"].data).strip().casefold() == "busy"


def _issue(name: str, document: Document, sides: Sequence[str]) -> Issue:
    check_issue_name(name, document)
    given = fields(document, (*ISSUE_KEYS, *sides), _EXAMPLE)
    if "options" not in given:
        return _numeric_issue(name, document, given)
    if extra := [key for key in given if key != "options"]:
        hint = "put it beside each option" if extra[0] in sides else "remove one of them"
        raise given[extra[0]].error(f"cannot stand beside `options`; {hint}")
    return NamedIssue(name, tuple(_options(given["options"], sides)))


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
