"""The mean of a worth over its guesses: exact where it is linear, and by quadrature elsewhere."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.dealfile.expressions import (
    Constant,
    Drawn,
    Expression,
    Operation,
    Unknown,
    apply,
    evaluate,
)

_WORLDS = 1024
_OUTCOMES_AT_ONCE = 64


def expected(worth: Expression) -> Expression:
    """Return the expression's mean over its guesses, as an expression with no guesses."""
    if isinstance(worth, Unknown):
        return Constant(worth.guess.mean)
    if not isinstance(worth, Operation) or not worth.unknowns:
        return worth
    if _passes_means_through(worth):
        return apply(worth.name, *[expected(part) for part in worth.parts])
    mean = _Mean(worth)
    return mean if worth.columns else Constant(float(evaluate(mean, np.zeros(1), {})))


def spread_quantiles(worlds: int, guesses: int) -> Points:
    """Return a [world, guess] Latin hypercube of stratum midpoints, with pairs evenly mixed."""
    # The R2 sequence: steps are the powers of the root of x ** (guesses + 1) = x + 1.
    root = 2.0
    for _ in range(60):
        root = (1 + root) ** (1 / (guesses + 1))
    order = np.outer(np.arange(worlds), root ** -np.arange(1.0, guesses + 1)) % 1
    return np.asarray((order.argsort(axis=0).argsort(axis=0) + 0.5) / worlds)


def _passes_means_through(operation: Operation) -> bool:
    match operation.name, operation.parts:
        case "*", (left, right):
            return set(left.unknowns).isdisjoint(right.unknowns)
        case "/", (_, divisor):
            return not divisor.unknowns
    return operation.name in ("+", "-", "choose")


@dataclass(eq=False)
class _Mean(Expression):
    worth: Expression

    @cached_property
    def columns(self) -> frozenset[int]:
        return self.worth.columns

    @cached_property
    def _worlds(self) -> Drawn:
        unknowns = self.worth.unknowns
        quantiles = spread_quantiles(_WORLDS, len(unknowns))
        return {each: each.guess.at(quantiles[:, [n]]) for n, each in enumerate(unknowns)}

    def value(self, points: Points, drawn: Drawn) -> Points:
        rows = points.reshape(-1, points.shape[-1])
        distinct, kinds = self._distinct(rows)
        means = np.empty(len(distinct))
        for start in range(0, len(distinct), _OUTCOMES_AT_ONCE):
            some = slice(start, start + _OUTCOMES_AT_ONCE)
            # Summed along rows, an outcome's mean is the same to the last bit in any batch.
            by_outcome = np.ascontiguousarray(self.worth.value(distinct[some], self._worlds).T)
            means[some] = by_outcome.mean(axis=1)
        return means[kinds].reshape(points.shape[:-1])

    def _distinct(self, rows: Points) -> tuple[Points, NDArray[np.intp]]:
        """Deduplicate the rows, since most agree on the few issues that this worth reads."""
        kinds = np.zeros(len(rows), dtype=np.intp)
        first = np.arange(min(len(rows), 1))
        for column in self.columns:
            amounts, ranks = np.unique(rows[:, column], return_inverse=True)
            combined = kinds * len(amounts) + ranks
            _, first, kinds = np.unique(combined, return_index=True, return_inverse=True)
        return rows[first], kinds
