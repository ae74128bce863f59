"""A market, and the two prices that it is judged against: one-period Nash, and monopoly."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from socialrl.files import InputError
from socialrl.market.logit import Logit
from socialrl.market.pools import Pools
from socialrl.strategy.arrays import Array

FEWEST_SELLERS, MOST_SELLERS = 2, 10
_MOST_ROUNDS = 1000


class Demand(Protocol):
    """Prices, costs and results are [..., seller] arrays."""

    def shares(self, prices: Array) -> Array:
        """Return what each seller sells in a market of size 1. It runs on NumPy or JAX."""

    def best_responses(self, prices: Array, costs: Array) -> Array:
        """Return each seller's most profitable price, were the others to keep theirs."""

    def monopoly_prices(self, costs: Array) -> Array:
        """Return the prices that make the most for all sellers together."""


@dataclass(frozen=True)
class Benchmark:
    """Each seller's price and profit, averaged over the cost levels if there are shocks."""

    prices: tuple[float, ...]
    profits: tuple[float, ...]


@dataclass(frozen=True)
class Market:
    demand: Demand
    costs: tuple[float, ...]
    """Each seller's cost of a unit."""
    shock: float = 0.0
    """Each period, all costs move this share above or below `costs`, with equal chance."""

    @property
    def sellers(self) -> int:
        return len(self.costs)

    @cached_property
    def cost_levels(self) -> Array:
        """[level, seller]: one level, or with shocks a low and a high one."""
        return np.outer([1 - self.shock, 1 + self.shock] if self.shock else [1.0], self.costs)

    def level_of(self, seat: int, cost: float) -> int:
        return int(np.abs(self.cost_levels[:, seat] - cost).argmin())

    def profits(self, prices: Array, costs: Array) -> Array:
        return (prices - costs) * self.demand.shares(prices)

    @cached_property
    def nash_prices(self) -> Array:
        """[level, seller]"""
        return nash_prices(self.demand, self.cost_levels)

    @cached_property
    def monopoly_prices(self) -> Array:
        """[level, seller]"""
        return self.demand.monopoly_prices(self.cost_levels)

    @cached_property
    def nash(self) -> Benchmark:
        return self._benchmark(self.nash_prices)

    @cached_property
    def monopoly(self) -> Benchmark:
        return self._benchmark(self.monopoly_prices)

    def price_level(self, mean_price: float) -> float:
        """Scale a price so that the Nash price is 0 and the monopoly price is 1."""
        return _between(mean_price, self.nash.prices, self.monopoly.prices)

    def profit_gain(self, mean_profit: float) -> float:
        """Return Calvano et al.'s Δ, which is 0 at the Nash profit and 1 at the monopoly's."""
        return _between(mean_profit, self.nash.profits, self.monopoly.profits)

    def _benchmark(self, prices: Array) -> Benchmark:
        profits = self.profits(prices, self.cost_levels)
        return Benchmark(tuple(prices.mean(axis=0).tolist()), tuple(profits.mean(axis=0).tolist()))


def nash_prices(demand: Demand, costs: Array) -> Array:
    """Iterate best responses from cost until they converge."""
    prices = costs
    for _ in range(_MOST_ROUNDS):
        prices, before = demand.best_responses(prices, costs), prices
        if np.all(np.abs(prices - before) <= 1e-6 * (prices - costs)):
            return prices
    raise InputError("this market has no Nash prices that best responses lead to")


def standard_market(sellers: int = 2, demand: str = "logit", shock: float = 0.0) -> Market:
    """Make a market of identical sellers. With logit demand, it is Calvano et al.'s (2020)."""
    if not FEWEST_SELLERS <= sellers <= MOST_SELLERS:
        raise InputError(f"a market has {FEWEST_SELLERS} to {MOST_SELLERS} sellers, not {sellers}")
    if not 0 <= shock <= 0.5:
        raise InputError(f"the cost shock must be from 0 to 0.5, not {shock:g}")
    if demand == "logit":
        return Market(Logit((2.0,) * sellers), (1.0,) * sellers, shock)
    if demand == "pools":
        return Market(Pools((800 / sellers,) * sellers), (0.1,) * sellers, shock)
    raise InputError(f"no demand is called {demand!r}: choose logit or pools")


def _between(value: float, low: tuple[float, ...], high: tuple[float, ...]) -> float:
    return float((value - np.mean(low)) / (np.mean(high) - np.mean(low)))
