"""Convert a worth expression to a sum of utility terms, or to gains in many worlds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from socialrl.deal import (
    RULED_OUT,
    DateIssue,
    Linear,
    NamedIssue,
    Party,
    Points,
    Space,
    Table,
    Term,
    Utility,
)
from socialrl.deal.utility import PerDay
from socialrl.dealfile.expressions import (
    ROUNDING,
    Constant,
    Expression,
    Operation,
    Setting,
    Unknown,
    apply,
    evaluate,
    substitute,
    total,
)

_CELLS_AT_ONCE = 2**16
"""This block size keeps a formula's intermediate arrays in the processor's cache."""


@dataclass(frozen=True)
class Formula:
    """A term in which issues may interact. Where it has no value, the outcome is ruled out."""

    worth: Expression

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(sorted(self.worth.columns))

    def __call__(self, points: Points) -> Points:
        worths = evaluate(self.worth, points, {})
        return np.where(np.isfinite(worths), worths, RULED_OUT)


@dataclass(frozen=True)
class MustHave:
    condition: Expression

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(sorted(self.condition.columns))

    def __call__(self, points: Points) -> Points:
        return np.where(evaluate(self.condition, points, {}) > 0, 0.0, RULED_OUT)


@dataclass(frozen=True)
class TheirGains:
    worth: Expression
    no_deal: Expression

    @cached_property
    def unknowns(self) -> tuple[Unknown, ...]:
        return tuple(dict.fromkeys(self.no_deal.unknowns + self.worth.unknowns))

    def __call__(self, quantiles: Points, points: Points) -> Points:
        gains = np.empty((len(quantiles), len(points)))
        drawn = {each: each.guess.at(quantiles[:, [n]]) for n, each in enumerate(self.unknowns)}
        limits = np.broadcast_to(evaluate(self.no_deal, points, drawn), (len(quantiles), 1))
        # The worth of no deal may be near zero only because large terms cancel.
        sizes = (abs(share * evaluate(part, points, drawn)) for share, part in self._limit_parts)
        slack = np.broadcast_to(ROUNDING * sum(sizes), limits.shape)
        for worlds, outcomes in _blocks(*gains.shape):
            some = {each: amounts[worlds] for each, amounts in drawn.items()}
            block = gains[worlds, outcomes]
            with np.errstate(invalid="ignore"):
                np.subtract(evaluate(self.worth, points[outcomes], some), limits[worlds], out=block)
            block[np.abs(block) <= slack[worlds]] = 0.0
            block[~np.isfinite(block)] = RULED_OUT
        return gains

    def party(self, name: str, space: Space, quantiles: Points) -> Party:
        """Return the other side as it is in one world."""
        drawn: dict[Expression, Expression] = {
            each: Constant(float(each.guess.at(quantile)))
            for each, quantile in zip(self.unknowns, quantiles, strict=True)
        }
        worth = substitute(self.worth, lambda leaf: drawn.get(leaf, leaf))
        no_deal = substitute(self.no_deal, lambda leaf: drawn.get(leaf, leaf))
        return Party(name, as_utility(worth, space), float(evaluate(no_deal, np.empty(0), {})))

    @cached_property
    def _limit_parts(self) -> list[tuple[float, Expression]]:
        return list(_summands(self.no_deal, 1.0, {}))


def as_utility(worth: Expression, space: Space) -> Utility:
    """Split a worth with no guesses into as many separate terms as possible."""
    constant = 0.0
    slopes: dict[int, float] = defaultdict(float)
    groups: dict[frozenset[int], list[Expression]] = defaultdict(list)
    firsts = {n: issue.low for n, issue in enumerate(space.issues) if isinstance(issue, DateIssue)}
    for share, part in _summands(worth, 1.0, firsts):
        if isinstance(part, Constant):
            constant += share * part.amount
        elif isinstance(part, Setting):
            slopes[part.column] += share
        else:
            groups[part.columns].append(apply("*", Constant(share), part))
    terms: list[Term] = [
        PerDay(column, slope, firsts[column]) if column in firsts else Linear(column, slope)
        for column, slope in slopes.items()
    ]
    terms += [_tabled(Formula(total(parts)), space) for parts in groups.values()]
    return Utility(tuple(terms), constant)


def _tabled(formula: Formula, space: Space) -> Term:
    columns = formula.columns
    if len(columns) == 1 and isinstance(space.issues[columns[0]], NamedIssue):
        return Table(columns, formula(space.grid(columns)))
    return formula


def _summands(
    worth: Expression, share: float, firsts: Mapping[int, float]
) -> Iterator[tuple[float, Expression]]:
    """Yield the parts of a sum. A date's setting stands for the days after its first day."""
    match worth:
        case Setting(column) if column in firsts:
            yield from ((share, worth), (share, Constant(firsts[column])))
        case Operation("-", (Setting(column) as day, Constant(since))) if column in firsts:
            yield from ((share, day), (share, Constant(firsts[column] - since)))
        case Operation("-", (Constant(until), Setting(column) as day)) if column in firsts:
            yield from ((-share, day), (share, Constant(until - firsts[column])))
        case Operation("+" | "-" as sign, (left, right)):
            yield from _summands(left, share, firsts)
            yield from _summands(right, share if sign == "+" else -share, firsts)
        case Operation("*", (Constant(factor), part) | (part, Constant(factor))):
            yield from _summands(part, share * factor, firsts)
        case Operation("/", (part, Constant(divisor))) if divisor:
            yield from _summands(part, share / divisor, firsts)
        case _:
            yield share, worth


def _blocks(worlds: int, outcomes: int) -> Iterator[tuple[slice, slice]]:
    width = max(1, min(outcomes, max(2048, _CELLS_AT_ONCE // max(worlds, 1))))
    height = _CELLS_AT_ONCE // width
    for top in range(0, worlds, height):
        for left in range(0, outcomes, width):
            yield slice(top, top + height), slice(left, left + width)
