"""Deals as people describe them: a price, a few side terms, and guesses at the other side.

The guesses are sharp, vague, wrong or absent. They are for training, and belong to no split.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from socialrl.deal import (
    Linear,
    NamedIssue,
    NumericIssue,
    Party,
    Points,
    Rules,
    Scenario,
    Space,
    Utility,
)

_WORLDS = 16
_PRICE, _STEP = 10_000, 20
_WRONG, _ABSENT = 0.12, 0.08


@dataclass(frozen=True, eq=False)
class _Worlds:
    constants: Points  # [world]
    slopes: Points  # [world, issue]

    def __call__(self, points: Points) -> Points:
        return self.constants[:, None] + self.slopes @ points.T


def guessed_deal(rng: Generator) -> Scenario:
    """Seat 0 holds the guesses. Their limit is guessed to lie within `width` of the usual price."""
    sign, width = rng.choice([-1.0, 1.0]), _PRICE * np.exp(rng.uniform(np.log(0.04), np.log(0.5)))
    sizes = rng.integers(2, 4, rng.choice(3, p=[0.55, 0.3, 0.15])).tolist()
    worths = width * rng.uniform(0.03, 0.4, len(sizes))
    costs = worths * rng.uniform(0.2, 1.6, len(sizes))
    # The last world is the true one.
    evenly = np.append((np.arange(_WORLDS) + 0.5) / _WORLDS, rng.random())
    if rng.random() < 0.4:  # a likeliest limit in the middle
        evenly = 0.5 + np.sign(evenly - 0.5) * (0.5 - np.sqrt(np.minimum(evenly, 1 - evenly) / 2))
    limits = _PRICE + sign * width * (evenly - 0.5)
    limits[-1] += (rng.random() < _WRONG) * width * rng.normal(0, 0.7)
    their_costs = costs * rng.uniform(0.4, 1.6, (len(limits), len(sizes)))
    slopes = np.column_stack([np.full(len(limits), -sign), -their_costs])

    mine = _PRICE + sign * width * (0.5 - np.exp(rng.uniform(np.log(0.3), np.log(2.0))))
    room = max(width, 0.08 * _PRICE)
    asked = _STEP * round((limits[-1] - sign * room * rng.uniform(0.2, 1.0)) / _STEP)
    reach = _STEP * np.ceil((width / 2 + room * rng.uniform(1, 3)) / _STEP)
    price = NumericIssue("price", max(_PRICE - reach, _STEP), _PRICE + reach, _STEP)
    names, kinds = ("delivery", "warranty"), ("plain", "better", "best")
    terms = [
        NamedIssue(name, kinds[:size]) if rng.random() < 0.6 else NumericIssue(name, 0, size - 1)
        for name, size in zip(names, sizes, strict=False)
    ]
    space = Space((price, *terms))
    prior = None if rng.random() < _ABSENT else _Worlds(sign * limits[:-1], slopes[:-1])
    me = Party("me", _linear([sign, *worths], -sign * mine), 0.0, prior=prior)
    them = Party("them", _linear(slopes[-1].tolist(), sign * limits[-1]), 0.0)
    opening = space.decode(np.array([asked, *(0 for _ in sizes)], np.float64))
    opener = int(rng.random() < 0.65)
    has_opened = opener and rng.random() < 0.6
    rules = Rules(int(rng.integers(3, 13)), opener, opening if has_opened else None)
    return Scenario("", "guessed", space, (me, them), rules, principal=0)


def _linear(slopes: list[float], constant: float) -> Utility:
    return Utility(tuple(Linear(column, slope) for column, slope in enumerate(slopes)), constant)
