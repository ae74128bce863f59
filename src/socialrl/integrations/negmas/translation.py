"""Outcome spaces and utility functions, from NegMAS's terms to ours and back."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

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
_AMOUNTS_OFFERED = 201


class FromNegmas:
    """A NegMAS outcome space as a `Space`."""

    def __init__(self, issues: Sequence[Any]) -> None:
        self._issues = list(issues)
        self.space = Space(tuple(_our_issue(str(n), issue) for n, issue in enumerate(issues)))
        self._options = [
            list(theirs.all) if isinstance(ours, NamedIssue) else None
            for ours, theirs in zip(self.space.issues, issues, strict=True)
        ]

    def ours(self, outcome: NegmasOutcome) -> Outcome:
        pairs = zip(self._options, outcome, strict=True)
        point = [options.index(value) if options else value for options, value in pairs]
        return self.space.decode(np.array(point, dtype=np.float64))

    def theirs(self, point: Points) -> NegmasOutcome:
        return tuple(
            options[int(value)] if options else value if issue.is_continuous() else int(value)
            for options, issue, value in zip(
                self._options, self._issues, point.tolist(), strict=True
            )
        )

    def party(self, ufun: Any) -> Party:
        exact = Utility((_Called(self, ufun),))
        utility = self._as_tables(exact) or exact
        reservation = ufun.reserved_value
        if reservation is None or not np.isfinite(reservation):  # NegMAS's "anything will do"
            reservation = utility(self.space.sample(np.random.default_rng(0), 2000)).min()
        return Party("me", utility, float(reservation))

    def _as_tables(self, exact: Utility) -> Utility | None:
        """The same utility as a sum of tables, if it is one: far quicker than a call an outcome."""
        if not all(self._options):
            return None
        base = float(exact(np.zeros(len(self._options))))
        with np.errstate(invalid="ignore"):
            worths = [exact(self.space.grid([n])) - base for n in range(len(self._options))]
            tables = Utility(tuple(Table((n,), worth) for n, worth in enumerate(worths)), base)
            probes = self.space.sample(np.random.default_rng(0), 40)
            same = np.allclose(tables(probes), exact(probes), rtol=1e-12, atol=1e-12)
        return tables if same else None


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


def _our_issue(name: str, issue: Any) -> Issue:
    if issue.is_continuous():
        low, high = float(issue.min_value), float(issue.max_value)
        step = float(10 ** np.floor(np.log10((high - low) / 1000)))
        return NumericIssue(name, float(np.ceil(low / step) * step), high, step)
    whole = issue.cardinality > _MOST_OPTIONS and isinstance(issue.min_value, Integral)
    if whole and issue.max_value - issue.min_value + 1 == issue.cardinality:
        return NumericIssue(name, issue.min_value, issue.max_value, whole=True)
    return NamedIssue(name, tuple(map(str, range(issue.cardinality))))
