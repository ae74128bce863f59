"""Try formulas on many outcomes and worlds, so that a mistake shows while its line is known."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from socialrl.deal import Points, Space
from socialrl.dealfile.expectation import spread_quantiles
from socialrl.dealfile.expressions import Expression, evaluate
from socialrl.files import InputError

MOST_POWER = 1000
LARGEST_RESULT = 1e30
_OUTCOMES, _WORLDS = 512, 16


class Probe:
    def __init__(self, space: Space) -> None:
        self._space = space
        self.points = space.grid() if space.size <= _OUTCOMES else _sample(space)

    def check(self, name: str, parts: Sequence[Expression], result: Expression) -> None:
        """Raise `InputError` if an operation lacks a value somewhere in the deal's ranges."""
        if name == "/":
            divisors = self._values(parts[1])
            zero = (divisors.min(axis=0) <= 0) & (divisors.max(axis=0) >= 0)
            if zero.any():
                raise InputError(
                    f"divides by zero{self._when(parts[1], zero)}; narrow the range, or divide "
                    "by max(..., 1)"
                )
        if name == "**" and np.abs(self._values(parts[1])).max() > MOST_POWER:
            raise InputError(f"raises to a power above the limit of {MOST_POWER:,}")
        if name in ("/", "**", "sqrt", "log", "exp"):
            self.check_value(result)

    def check_value(self, result: Expression) -> None:
        values = self._values(result)
        wrong = ~(np.abs(values) <= LARGEST_RESULT).all(axis=0)
        if wrong.any():
            raise InputError(
                f"is too large or has no value{self._when(result, wrong)}; check its divisions, "
                "powers, roots and logarithms"
            )

    def _values(self, expression: Expression) -> Points:
        """Return [world, outcome] values. The first two worlds put all guesses at an extreme."""
        unknowns = expression.unknowns
        quantiles = spread_quantiles(_WORLDS, max(len(unknowns), 1))
        quantiles[:2] = [[0], [1]]
        drawn = {each: each.guess.at(quantiles[:, [n]]) for n, each in enumerate(unknowns)}
        values = evaluate(expression, self.points, drawn)
        return np.broadcast_to(values, (_WORLDS, len(self.points)))

    def _when(self, expression: Expression, wrong: ArrayLike) -> str:
        outcome = list(self._space.decode(self.points[np.argmax(wrong)]).items())
        causes = [f"{outcome[n][0]} is {outcome[n][1]}" for n in sorted(expression.columns)]
        causes += [f"{each.guess.name} is within its range" for each in expression.unknowns]
        return f" when {' and '.join(causes)}" if causes else ""


def _sample(space: Space) -> Points:
    """Sample outcomes, half of them with each issue at an end of its range or nearest to 0."""
    rng = np.random.default_rng(0)
    points = space.sample(rng, _OUTCOMES)
    for column, issue in enumerate(space.issues):
        low, high = issue.at(np.array([0, issue.size - 1]))
        zero = np.clip(-low / ((high - low) or 1), 0, 1) * (issue.size - 1)
        special = issue.at(np.array([0, issue.size - 1, round(zero)]))
        points[: _OUTCOMES // 2, column] = rng.choice(special, _OUTCOMES // 2)
    return points
