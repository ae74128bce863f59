"""Logit demand. With quality a, price p, the outside good's a₀ and spread μ, seller i's share is

    exp((aᵢ − pᵢ)/μ) / (Σⱼ exp((aⱼ − pⱼ)/μ) + exp(a₀/μ)).

Prices and costs are [..., seller] arrays.
"""

from dataclasses import dataclass

import numpy as np

from socialrl.strategy.arrays import Array, namespace


@dataclass(frozen=True)
class Logit:
    quality: tuple[float, ...]
    """Each seller's quality, in units of money."""
    outside: float = 0.0
    """What buying from nobody is worth."""
    spread: float = 0.25
    """How much tastes differ. Near 0, the best offer takes the whole market."""

    def shares(self, prices: Array) -> Array:
        xp, utility = namespace(prices), self._utility(prices)
        highest = xp.maximum(utility.max(axis=-1, keepdims=True), 0)
        weights = xp.exp(utility - highest)
        return weights / (weights.sum(axis=-1, keepdims=True) + xp.exp(-highest))

    def best_responses(self, prices: Array, costs: Array) -> Array:
        """Solve p = c + μ / (1 − share) for each seller, holding the others' prices fixed."""
        utility = self._utility(prices)[..., None, :]
        others = np.where(np.eye(len(self.quality), dtype=bool), 0, utility)  # 0: the outside good
        return costs + self._markup(self._utility(costs) - np.logaddexp.reduce(others, axis=-1))

    def monopoly_prices(self, costs: Array) -> Array:
        """One owner of every product puts the same markup on each."""
        together = np.logaddexp.reduce(self._utility(costs), axis=-1, keepdims=True)
        return costs + self._markup(together)

    def _utility(self, prices: Array) -> Array:
        quality = namespace(prices).asarray(self.quality)
        return (quality - self.outside - prices) / self.spread

    def _markup(self, log_odds_at_cost: Array) -> Array:
        from scipy.special import wrightomega  # Lambert's W of exp(x), without overflow

        return self.spread * (1 + wrightomega(log_odds_at_cost - 1))
