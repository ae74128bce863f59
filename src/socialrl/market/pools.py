"""Constant-product liquidity pools that compete on fees. A price here is a fee, in percent.

Arbitrage returns every pool to the price 1 between orders. A pool of depth L that keeps the share
1 − γ of an input x pays out Lγx / (L + γx), so its marginal price is (1 + γx/L)² / γ. A trader
splits an order of size 1 so that this price is equal in every pool used, and stops early at a
private limit, whose logarithm is exponentially distributed.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from socialrl.strategy.arrays import Array, namespace

_HIGHEST_FEE = 99.0
_POINTS, _ZOOMS = 33, 8


@dataclass(frozen=True)
class Pools:
    depth: tuple[float, ...]
    """Each pool's reserves, as a multiple of the order size."""
    tolerance: float = 1.0
    """How far above the market price the mean trader will go, in percent."""

    def shares(self, prices: Array) -> Array:
        """Return the expected share of an order that each pool fills."""
        xp = namespace(prices)
        # A pool's input is linear in the marginal price's square root: slope × (root − opening).
        opening = (1 - xp.minimum(prices, _HIGHEST_FEE) / 100) ** -0.5
        slope = xp.asarray(self.depth) * opening
        # Row i fills the order from the pools no dearer than pool i. The best row is the route.
        used = slope[..., None, :] * (opening[..., None, :] <= opening[..., None])
        roots = (1 + (used * opening[..., None, :]).sum(axis=-1)) / used.sum(axis=-1)
        closing = xp.maximum(roots.min(axis=-1, keepdims=True), opening)
        # A trader is still buying at the root r with the chance r^(power − 1).
        power = 1 - 200 / self.tolerance
        return slope * (closing**power - opening**power) / power

    def best_responses(self, prices: Array, costs: Array) -> Array:
        own = np.eye(len(self.depth), dtype=bool)

        def profit(fees: Array) -> Array:
            shares = self.shares(np.where(own, fees[..., None], prices[..., None, :]))
            return (fees - costs) * np.diagonal(shares, axis1=-2, axis2=-1)

        return self._best_fee(profit, costs + np.zeros_like(prices))

    def monopoly_prices(self, costs: Array) -> Array:
        """Return the best common fee, which is the optimum if the pools' costs are equal."""

        def profit(fees: Array) -> Array:
            return ((fees - costs) * self.shares(fees)).sum(axis=-1, keepdims=True)

        return self._best_fee(profit, costs.max(axis=-1, keepdims=True) + np.zeros_like(costs))

    def _best_fee(self, profit: Callable[[Array], Array], lowest: Array) -> Array:
        """Search ever finer grids, as profit has kinks where a pool joins or leaves the route."""
        steps = np.arange(_POINTS).reshape(-1, *[1] * lowest.ndim)
        start, step = lowest, 4 * self.tolerance / (_POINTS - 1)
        for _ in range(_ZOOMS):
            best = start + step * profit(start + step * steps).argmax(axis=0)
            start, step = np.maximum(best - step, lowest), 2 * step / (_POINTS - 1)
        return best
