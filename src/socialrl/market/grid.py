"""The learners' states and actions: 15 prices, and a memory of one period.

A state is the cost level, the seller's own last price and the lowest of its rivals'. With two
sellers that is Calvano et al.'s state, and with ten it is no larger. A policy is an array that
holds, for each state, the index of a price on the grid.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from socialrl.market.model import Market
from socialrl.strategy.arrays import Array, namespace

PRICES = 15
DISCOUNT = 0.95
_MARGIN = 0.1


@dataclass(frozen=True)
class Grid:
    market: Market

    @cached_property
    def prices(self) -> Array:
        """The grid runs from just under the Nash price to just over the monopoly price."""
        low, high = self.market.nash_prices.min(), self.market.monopoly_prices.max()
        margin = _MARGIN * (high - low)
        return np.linspace(low - margin, high + margin, PRICES)

    @property
    def states(self) -> int:
        return len(self.market.cost_levels) * PRICES**2

    def nearest(self, prices: Array) -> Array:
        return np.abs(np.asarray(prices)[..., None] - self.prices).argmin(axis=-1)

    def prices_at(self, actions: Array) -> Array:
        return self.prices[0] + actions * (self.prices[1] - self.prices[0])

    def profits(self, actions: Array, level: Array) -> Array:
        """Return the [..., seller] profits at these price indices."""
        costs = namespace(actions).asarray(self.market.cost_levels)
        return self.market.profits(self.prices_at(actions), costs[level])


@dataclass(frozen=True)
class Learned:
    """The result of one run of learning."""

    policies: Array
    """[seller, state]"""
    actions: Array
    """The indices of the last prices."""
    periods: int
    settled: bool = True
    """False if time ran out while policies were still changing."""


def states_after(actions: Array, level: Array) -> Array:
    """Return each seller's state at this cost level, after these [..., seller] price indices."""
    xp = namespace(actions)
    own = np.eye(actions.shape[-1], dtype=np.int32)
    lowest_rival = (actions[..., None, :] + PRICES * own).min(axis=-1)
    return (xp.asarray(level)[..., None] * PRICES + actions) * PRICES + lowest_rival


def parts_of(states: Array) -> tuple[Array, Array, Array]:
    """Split states into the cost level, the seller's own price index and its lowest rival's."""
    return states // PRICES**2, states // PRICES % PRICES, states % PRICES
