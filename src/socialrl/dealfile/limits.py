"""The `walk_away` and `must_have` sections: what no deal is worth, and what is ruled out."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from socialrl.deal import DateIssue, Issue, NamedIssue, Space
from socialrl.dealfile.dates import looks_like_date
from socialrl.dealfile.expectation import expected
from socialrl.dealfile.expressions import (
    Constant,
    Expression,
    Operation,
    Setting,
    apply,
    evaluate,
    substitute,
    total,
)
from socialrl.dealfile.fields import blame, day_number, fields, items, number, one_or_more, setting
from socialrl.dealfile.formulas import COMPARISONS
from socialrl.dealfile.quantities import Quantities
from socialrl.files import Document, InputError


def read_no_deal(
    document: Document, worth: Expression, whose: str, quantities: Quantities
) -> Expression:
    """Read the worth of walking away, allowing for an alternative that may fall through."""
    given = _parts(document, quantities.space, ("chance", "otherwise"))
    chance, otherwise = given.pop("chance", None), given.pop("otherwise", None)
    best = _alternative(document, given, worth, f"{whose} walk-away", quantities)
    if chance is None and otherwise is None:
        return best
    if chance is None or otherwise is None:
        raise document.error(
            "an alternative that may fall through needs both `chance` (that it holds, such as "
            "70%) and `otherwise` (the package or the worth that is left if it does not)"
        )
    given = _parts(otherwise, quantities.space, ())
    left = _alternative(otherwise, given, worth, f"{whose} fallback", quantities)
    holds = _settled(chance, quantities.read(chance, f"the chance that {whose} alternative holds"))
    ends = ({each: each.guess.at(np.array(end)) for each in holds.unknowns} for end in (0.0, 1.0))
    if not all(0 <= evaluate(holds, np.empty(0), end) <= 1 for end in ends):
        raise chance.error("should be from 0% to 100%; write it as 70% or 0.7")
    return apply("+", left, apply("*", holds, apply("-", best, left)))


def read_must_haves(section: Document, quantities: Quantities) -> list[Expression]:
    """Read conditions, given issue by issue or as a list of formulas."""
    space = quantities.space
    if isinstance(section.data, dict):
        given = fields(section, space.names, "salary: {min: 165000}")
        conditions = [_required(part, space.names.index(n), space) for n, part in given.items()]
    else:
        conditions = [_condition(part, quantities) for part in one_or_more(section)]
    return [each for condition in conditions for each in _conjuncts(condition)]


def amounts_in(document: Document) -> tuple[float, ...]:
    """Return the plain numbers in a section, at any depth, with each date as its day number."""
    if isinstance(document.data, dict):
        return tuple(n for key in document.data for n in amounts_in(document.part(key)))
    if isinstance(document.data, list):
        return tuple(n for part in items(document, "") for n in amounts_in(part))
    try:
        return (day_number(document) if looks_like_date(str(document.data)) else number(document),)
    except InputError:  # an option or a formula
        return ()


def _parts(document: Document, space: Space, extra: tuple[str, ...]) -> dict[str, Document]:
    if len(space.issues) == 1 and isinstance(document.data, str | list):
        return {space.names[0]: document}
    if isinstance(document.data, str | list):
        raise document.error(
            f"should be a package as good as no deal, such as `{{{space.names[0]}: ...}}`, or what "
            "no deal is worth, such as `{worth: 0}`"
        )
    return fields(document, (*space.names, "worth", *extra), f"{space.names[0]}: ...")


def _alternative(
    document: Document,
    given: dict[str, Document],
    worth: Expression,
    label: str,
    quantities: Quantities,
) -> Expression:
    space = quantities.space
    if "worth" in given:
        if len(given) > 1:
            raise document.error("gives both a `worth` and a package; keep one of them")
        return _settled(given["worth"], quantities.read(given["worth"], f"{label} worth"))
    if missing := [name for name in space.names if name not in given]:
        raise document.error(
            f"leaves out {', '.join(missing)}; give every issue a value, or write `worth:` "
            "and what no deal is worth"
        )
    package = [_term(given[issue.name], issue, label, quantities) for issue in space.issues]
    result = substitute(worth, lambda at: package[at.column] if isinstance(at, Setting) else at)
    with blame(document):
        quantities.probe.check_value(result)
    return result


def _term(document: Document, issue: Issue, label: str, quantities: Quantities) -> Expression:
    if isinstance(issue, NamedIssue):
        return Constant(_point(document, issue))
    if isinstance(issue, DateIssue):
        day = _settled(document, quantities.read_date(document, f"{label} {issue.name}"))
        with blame(document):  # a formula may give a count of days instead
            issue.encode(round(float(evaluate(expected(day), np.empty(0), {}))))
        return day
    amount = quantities.read(document, f"{label} {issue.name}", partial(_point, issue=issue))
    return _settled(document, amount)


def _point(document: Document, issue: Issue) -> float:
    return issue.encode(setting(document, issue))


def _settled(document: Document, amount: Expression) -> Expression:
    if amount.columns:
        raise document.error("cannot depend on an issue, since there is no deal; use a number")
    return amount


def _required(document: Document, column: int, space: Space) -> Expression:
    issue = space.issues[column]

    def test(comparison: str, part: Document) -> Expression:
        return apply(comparison, Setting(column), Constant(_point(part, issue)))

    if isinstance(issue, NamedIssue):
        if not (allowed := one_or_more(document)):
            raise document.error("should list the options that you could accept")
        return total([test("==", part) for part in allowed])
    least = issue.decode(issue.low) if isinstance(issue, DateIssue) else f"{issue.low:.15g}"
    bounds = fields(document, ("min", "max"), f"min: {least}")
    tests = [test(">=" if key == "min" else "<=", part) for key, part in bounds.items()]
    return apply("and", *tests) if len(tests) == 2 else tests[0]


def _condition(document: Document, quantities: Quantities) -> Expression:
    condition = quantities.formula(document)
    if not isinstance(condition, Operation) or condition.name not in (*COMPARISONS, "and", "or"):
        raise document.error("should compare an issue with something, as in `salary >= 165000`")
    if condition.unknowns:
        guess = condition.unknowns[0].guess.name
        raise document.error(f"cannot rest on the guess `{guess}`; use a number in its place")
    return condition


def _conjuncts(condition: Expression) -> Iterator[Expression]:
    """Split a condition at `and`, so that a large deal can be searched issue by issue."""
    parts = condition.parts
    joined = isinstance(condition, Operation) and condition.name == "and"
    if joined and all(part.columns for part in parts):
        for part in parts:
            yield from _conjuncts(part)
    else:
        yield condition
