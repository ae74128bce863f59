"""What outcomes are worth to one party: a sum of terms, each over some of the issues."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from socialrl.deal.issues import Points

RULED_OUT = -np.inf
"""The worth of an outcome that breaks a constraint, such as a slot that is already taken."""


class Term(Protocol):
    """Part of a utility. It reads only its own `columns`, which lets a search go part by part."""

    @property
    def columns(self) -> tuple[int, ...]: ...

    def __call__(self, points: Points) -> Points: ...


@dataclass(frozen=True)
class Linear:
    """A fixed worth for each unit of a numeric issue."""

    column: int
    slope: float

    @property
    def columns(self) -> tuple[int, ...]:
        return (self.column,)

    def __call__(self, points: Points) -> Points:
        return self.slope * points[..., self.column]


@dataclass(frozen=True)
class PerDay(Linear):
    """A fixed worth for each day after `first`. Whole day numbers would drown it in rounding."""

    first: float

    def __call__(self, points: Points) -> Points:
        return self.slope * (points[..., self.column] - self.first)


@dataclass(frozen=True, eq=False)
class Table:
    """A worth for each option of a named issue, or for each combination of several."""

    columns: tuple[int, ...]
    worths: Points

    def __call__(self, points: Points) -> Points:
        return self.worths[tuple(points[..., c].astype(np.intp) for c in self.columns)]


@dataclass(frozen=True)
class Budget:
    """Rules out any outcome whose amounts add up to more than `total`, and adds no worth."""

    columns: tuple[int, ...]
    total: float

    def __call__(self, points: Points) -> Points:
        spent = sum(points[..., column] for column in self.columns)
        return np.where(spent <= self.total + 1e-12 * abs(self.total), 0.0, RULED_OUT)


@dataclass(frozen=True)
class Utility:
    terms: tuple[Term, ...]
    constant: float = 0.0

    def __call__(self, points: Points) -> Points:
        start = np.full(points.shape[:-1], float(self.constant))
        return sum((term(points) for term in self.terms), start)
