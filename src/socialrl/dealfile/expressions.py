"""Worths as trees over issues and guesses, evaluated on arrays that broadcast."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile.model import Guess

ROUNDING = 1e-14
"""Two amounts that differ by at most this relative error count as equal."""


def _equal(left: Points, right: Points) -> Points:
    return np.asarray(np.abs(left - right) <= ROUNDING * np.abs(right), dtype=np.float64)


_OPERATIONS: dict[str, Callable[..., Points]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "==": _equal,
    "!=": lambda left, right: 1 - _equal(left, right),
    "<": lambda left, right: (left < right) * (1 - _equal(left, right)),
    ">": lambda left, right: (left > right) * (1 - _equal(left, right)),
    "<=": lambda left, right: np.maximum(left < right, _equal(left, right)),
    ">=": lambda left, right: np.maximum(left > right, _equal(left, right)),
    "and": lambda left, right: 1.0 * np.logical_and(left, right),
    "or": lambda left, right: 1.0 * np.logical_or(left, right),
    "min": lambda *amounts: reduce(np.minimum, amounts),
    "max": lambda *amounts: reduce(np.maximum, amounts),
    "abs": np.abs,
    "sqrt": np.sqrt,
    "log": np.log,
    "exp": np.exp,
    "floor": np.floor,
    "ceil": np.ceil,
    "choose": lambda index, *options: _choose(index, options),
}


class Expression:
    """Expressions compare by identity, so two guesses with one range are drawn independently."""

    parts: tuple["Expression", ...] = ()

    @cached_property
    def columns(self) -> frozenset[int]:
        return frozenset().union(*(part.columns for part in self.parts))

    @cached_property
    def unknowns(self) -> tuple["Unknown", ...]:
        return tuple(dict.fromkeys(each for part in self.parts for each in part.unknowns))

    @cached_property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)

    @cached_property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts), default=0)

    def value(self, points: Points, drawn: "Drawn") -> Points:
        raise NotImplementedError


Drawn = Mapping["Unknown", Points]


@dataclass(eq=False)
class Constant(Expression):
    amount: float

    def value(self, points: Points, drawn: Drawn) -> Points:
        return np.asarray(self.amount, dtype=np.float64)


@dataclass(eq=False)
class Setting(Expression):
    """What an outcome settles on one issue: an amount, or the index of an option."""

    column: int

    @cached_property
    def columns(self) -> frozenset[int]:
        return frozenset([self.column])

    def value(self, points: Points, drawn: Drawn) -> Points:
        return points[..., self.column]


@dataclass(eq=False)
class Unknown(Expression):
    guess: Guess

    @cached_property
    def unknowns(self) -> tuple["Unknown", ...]:
        return (self,)

    def value(self, points: Points, drawn: Drawn) -> Points:
        return drawn[self]


@dataclass(eq=False)
class Operation(Expression):
    name: str
    parts: tuple[Expression, ...] = ()

    def value(self, points: Points, drawn: Drawn) -> Points:
        return _OPERATIONS[self.name](*[part.value(points, drawn) for part in self.parts])


def evaluate(expression: Expression, points: Points, drawn: Drawn) -> Points:
    """Evaluate without warnings. An undefined result, such as 0 / 0, is NaN or infinity."""
    with np.errstate(all="ignore"):
        return np.asarray(expression.value(points, drawn))


def apply(name: str, *parts: Expression) -> Expression:
    """Build an operation, folding constants where possible."""
    if name == "choose" and isinstance(parts[0], Constant):
        return parts[1 + int(parts[0].amount)]
    if name == "*" and any(is_zero(part) for part in parts):
        return Constant(0.0)
    operation = Operation(name, parts)
    if all(isinstance(part, Constant) for part in parts):
        return Constant(float(evaluate(operation, np.empty(0), {})))
    return operation


def total(parts: Sequence[Expression]) -> Expression:
    """Build a sum as a balanced tree, so that a long one stays shallow."""
    parts = [part for part in parts if not is_zero(part)]
    if len(parts) < 2:
        return parts[0] if parts else Constant(0.0)
    half = len(parts) // 2
    return apply("+", total(parts[:half]), total(parts[half:]))


def substitute(expression: Expression, new: Callable[[Expression], Expression]) -> Expression:
    """Return the expression with `new` applied to each constant, setting and guess in it."""
    if isinstance(expression, Operation):
        return apply(expression.name, *[substitute(part, new) for part in expression.parts])
    return new(expression)


def is_zero(expression: Expression) -> bool:
    return isinstance(expression, Constant) and expression.amount == 0


def _choose(index: Points, options: Sequence[Points]) -> Points:
    """`index` varies along the last axis, with the outcome. Options vary by world, or by both."""
    table = np.stack(np.broadcast_arrays(*options), axis=-1)
    chosen = index.astype(np.intp)
    if table.ndim == 1:
        return np.asarray(table[chosen])
    if table.ndim == 3 and table.shape[1] == 1:
        return np.take(table[:, 0], chosen, axis=1)
    return np.select([chosen == number for number in range(len(options))], options)
