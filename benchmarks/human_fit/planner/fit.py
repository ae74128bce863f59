"""Bounded quasi-Newton search on the simulated likelihood and the Brier score."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from human_fit.corpus import Talks, haggled_deals
from human_fit.planner.answers import ACCEPTS, Answers, answers
from human_fit.planner.checks import price_range
from human_fit.planner.model import CROWD, Model, draw_crowd, replay
from human_fit.scoring import PriceRanges
from socialrl.strategy.arrays import Array

_HABITS = {
    "ambition": [(0.05, 0.6), (0.6, 1.4)],
    "keenness": [(-1.0, 4.0)],
    "greed": [(0.0, 8.0)],
    "haggling": [(-1.0, 3.0)],
    "variety": [(0.0, 3.0)],
    "anchoring": [(0.0, 0.8)],
    "splitting": [(0.0, 0.6)],
    "reciprocity": [(0.0, 1.0)],
    "unevenness": [(0.0, 1.5)],
    "tolerance": [(0.0, 3.0)],
}
_SETTING = {
    "buyer": [(0.4, 0.79), (0.8, 1.04), (1.05, 1.5)],
    "seller": [(0.2, 0.59), (0.6, 0.84), (0.85, 1.0)],
    # Walking away is worth 5 of the 36 points, so no limit is lower.
    "camper": [(5 / 36, 0.29), (0.3, 0.49), (0.5, 0.7)],
    "rounds": [(4.0, 30.0)],
    "errors": [(0.02, 0.1), (0.02, 0.15)],
}
_COPIES = 64
_ITERATIONS = 30
_BRIER_WEIGHT, _RANGE_WEIGHT = 10.0, 10.0
# Each simulated limit is a step in the loss, so a difference must span many of them.
_STEP = 0.02


def fit(sales: Sequence[Talks], camps: Sequence[Talks]) -> Model:
    deals = haggled_deals(sales)
    prices, splits, closed = map(answers, (sales, camps, deals))

    def loss(shares: Array) -> float:
        model = _model(shares)
        ranges = PriceRanges.of(*price_range(model, closed, 0, _COPIES), deals)
        return _misfit(model, prices) + _misfit(model, splits) + _RANGE_WEIGHT * ranges.score

    size = sum(map(len, (_HABITS | _SETTING).values()))
    options = {"eps": _STEP, "maxiter": _ITERATIONS, "maxls": 5}
    found = minimize(
        loss, np.full(size, 0.5), method="L-BFGS-B", bounds=[(0, 1)] * size, options=options
    )
    return _model(found.x, decimals=2)


def _model(shares: Array, decimals: int = 12) -> Model:
    each = iter(shares.tolist())

    def value(bounds: list[tuple[float, float]]) -> Array:
        values = tuple(round(low + (high - low) * next(each), decimals) for low, high in bounds)
        return values if len(values) > 1 else values[0]

    habits = replace(CROWD, **{name: value(bounds) for name, bounds in _HABITS.items()})
    return Model(habits, **{name: value(bounds) for name, bounds in _SETTING.items()})


def _misfit(model: Model, rows: Answers) -> float:
    replayed = replay(model, draw_crowd(model, rows, 0, _COPIES), rows)
    likelihood, chance = (
        np.average(values, axis=1, weights=replayed.weight)
        for values in (replayed.likelihood, replayed.accepts)
    )
    brier = np.mean((chance - (rows.answer == ACCEPTS)) ** 2, where=rows.scored)
    return float(_BRIER_WEIGHT * brier - np.log(likelihood).mean())
