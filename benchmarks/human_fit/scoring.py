"""Scores for the chance of acceptance, and for the range of the final price."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from human_fit.corpus import Talks
from socialrl.strategy.arrays import Array


class Forecasts(NamedTuple):
    """One for each offer."""

    chance: Array
    accepted: Array
    cluster: Array


class PriceRanges(NamedTuple):
    """One for each deal, in shares of the listing."""

    low: Array
    high: Array
    price: Array
    cluster: Array

    @classmethod
    def of(cls, low: Array, high: Array, deals: Sequence[Talks]) -> "PriceRanges":
        prices = np.array([float(t.offers[-1][1]["price"]) / (t.listed or 1) for t in deals])
        return cls(low, high, prices, np.array([talks.cluster for talks in deals]))

    @property
    def score(self) -> float:
        """The interval score: the width, plus ten times any miss. A true 80% range minimises it."""
        miss = np.abs(self.price - np.clip(self.price, self.low, self.high))
        return float(np.mean(self.high - self.low + 10 * miss))

    @property
    def held(self) -> Array:
        return (self.low - 1e-6 <= self.price) & (self.price <= self.high + 1e-6)


def interval(values: Array, cluster: Array) -> tuple[float, float, float]:
    """A mean and its 95% interval, from resampling whole clusters."""
    index = np.unique(cluster, return_inverse=True)[1]
    sums, counts = np.bincount(index, values), np.bincount(index)
    drawn = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.quantile(sums[drawn].sum(1) / counts[drawn].sum(1), [0.025, 0.975])
    return float(np.mean(values)), float(low), float(high)


def report_acceptance(name: str, games: int, forecasts: Forecasts) -> None:
    chance, accepted, cluster = forecasts
    errors, base_errors = (chance - accepted) ** 2, (accepted.mean() - accepted) ** 2
    print(f"{name}: {len(chance)} offers in {games} games")
    print(f"  accepted {accepted.mean():.1%}, predicted {chance.mean():.1%}")
    rows = {"Brier": errors, "base rate's": base_errors, "improvement": base_errors - errors}
    for row, values in rows.items():
        print("  {:12}{:.3f} ({:.3f} to {:.3f})".format(row, *interval(values, cluster)))


def report_prices(prices: PriceRanges) -> None:
    print(f"The 80% range for the final price: {len(prices.price)} deals")
    print("  held {:.1%} ({:.1%} to {:.1%})".format(*interval(prices.held, prices.cluster)))
    print(f"  mean width {(prices.high - prices.low).mean():.1%} of the listing")
    print(f"  interval score {prices.score:.3f}")
