"""NegMAS's outcome spaces and utility functions in our terms."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from negmas.outcomes import CartesianOutcomeSpace, DiscreteCartesianOutcomeSpace
from negmas.preferences import (
    ExpDiscountedUFun,
    LinDiscountedUFun,
    LinearAdditiveUtilityFunction,
    LinearUtilityFunction,
)

from socialrl.deal import (
    Issue,
    NamedIssue,
    NumericIssue,
    Outcome,
    Party,
    Points,
    Space,
    Table,
    Utility,
)

NegmasOutcome = tuple[Any, ...]

# NegMAS numbers the options of an unordered issue too, so only a long run of numbers is an amount.
_MOST_OPTIONS = 20
_GRIDS = (CartesianOutcomeSpace, DiscreteCartesianOutcomeSpace)


class FromNegmas:
    """A NegMAS outcome space as a `Space`. One that is not a full grid becomes a single issue."""

    def __init__(self, outcome_space: Any) -> None:
        self._is_list = type(outcome_space) not in _GRIDS or bool(outcome_space.constraints)
        self._options: list[list[Any] | None]
        if self._is_list:
            outcomes = list(outcome_space.enumerate_or_sample())
            self._options = [outcomes]
            self.space = Space((NamedIssue("outcome", _labels(outcomes)),))
            return
        self._issues = outcome_space.issues
        names = _labels([issue.name for issue in self._issues])
        self.space = Space(tuple(map(_our_issue, names, self._issues)))
        self._options = [
            list(theirs.all) if isinstance(ours, NamedIssue) else None
            for ours, theirs in zip(self.space.issues, self._issues, strict=True)
        ]

    def ours(self, outcome: NegmasOutcome) -> Outcome | None:
        """Convert an outcome, or return None if it lies outside the space, which NegMAS allows."""
        try:
            pairs = zip(self._options, [outcome] if self._is_list else outcome, strict=True)
            point = [options.index(value) if options else value for options, value in pairs]
            decoded = self.space.decode(np.array(point, dtype=np.float64))
            self.space.encode(decoded)
        except (ValueError, TypeError):
            return None
        return decoded

    def theirs(self, point: Points) -> NegmasOutcome:
        values: NegmasOutcome = tuple(
            options[int(value)] if options else self._amount(column, value)
            for column, (options, value) in enumerate(
                zip(self._options, point.tolist(), strict=True)
            )
        )
        return tuple(values[0]) if self._is_list else values

    def party(self, name: str, ufun: Any) -> Party:
        """Convert the preferences as they stand now, including any discount."""
        ufun, reservation = _with_reservation(ufun)
        utility = Utility((_Called(self, ufun),))
        if all(self._options) and not self._is_list and _is_additive(ufun):
            utility = self._as_tables(utility)
        if reservation is None:  # NegMAS's "anything will do"
            worths = utility(self.space.sample(np.random.default_rng(0), 2000))
            reservation = worths[np.isfinite(worths)].min()
        return Party(name, utility, float(reservation))

    def _amount(self, column: int, value: float) -> float:
        return value if self._issues[column].is_continuous() else int(value)

    def _as_tables(self, called: Utility) -> Utility:
        """Tabulate an additive utility, which is far quicker than a call for each outcome."""
        base = float(called(np.zeros(len(self._options))))
        worths = [called(self.space.grid([n])) for n in range(len(self._options))]
        if not all(np.isfinite(worth).all() for worth in worths):
            return called
        return Utility(tuple(Table((n,), worth - base) for n, worth in enumerate(worths)), base)


@dataclass(frozen=True)
class _Called:
    translation: FromNegmas
    ufun: Any

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(range(len(self.translation.space.issues)))

    def __call__(self, points: Points) -> Points:
        rows = points.reshape(-1, points.shape[-1])
        worths = [self.ufun(self.translation.theirs(row)) for row in rows]
        return np.array(worths, dtype=np.float64).reshape(points.shape[:-1])


def _with_reservation(ufun: Any) -> tuple[Any, float | None]:
    """Return the function to judge by, and its reservation value.

    NegMAS loads a discounted Genius profile with that value on the inner function alone. Where the
    discount applies to it too, the inner function orders every deal and no deal alike.
    """
    if ufun.reserved_value is not None and ufun.reserved_value > -math.inf:
        return ufun, ufun.reserved_value
    if not isinstance(ufun, ExpDiscountedUFun | LinDiscountedUFun):
        return ufun, None
    inner, reservation = _with_reservation(ufun.ufun)
    return inner if ufun.dynamic_reservation and reservation is not None else ufun, reservation


def _is_additive(ufun: Any) -> bool:
    """Judge by type, since probing would miss an exception for a single outcome."""
    if ufun.constraints:
        return False
    if type(ufun) in (ExpDiscountedUFun, LinDiscountedUFun):
        return _is_additive(ufun.ufun)
    return type(ufun) in (LinearAdditiveUtilityFunction, LinearUtilityFunction)


def _our_issue(name: str, issue: Any) -> Issue:
    if issue.is_continuous():
        low, high = float(issue.min_value), float(issue.max_value)
        digits = 3 - math.floor(math.log10(high - low or 1))
        lowest_step = round(math.ceil(round(low * 10**digits, 6)) / 10**digits, digits)
        return NumericIssue(name, min(max(lowest_step, low), high), high, 10.0**-digits)
    whole = issue.cardinality > _MOST_OPTIONS and isinstance(issue.min_value, Integral)
    if whole and issue.max_value - issue.min_value + 1 == issue.cardinality:
        return NumericIssue(name, issue.min_value, issue.max_value, whole=True)
    return NamedIssue(name, _labels(list(issue.all)))


def _labels(things: Sequence[object]) -> tuple[str, ...]:
    """Label things by their names if those are unique, and otherwise by their positions."""
    names = tuple(map(str, things))
    return names if len(set(names)) == len(names) else tuple(map(str, range(len(names))))
