"""The market that is left for the incumbents, once an entrant holds a competitive price."""

from dataclasses import dataclass

import numpy as np

from socialrl.market.model import Demand, Market
from socialrl.strategy.arrays import Array, namespace


@dataclass(frozen=True)
class _Residual:
    """The entrant is part of the demand, so the incumbents go on watching only each other."""

    whole: Demand
    entrants_price: float

    def shares(self, prices: Array) -> Array:
        return self.whole.shares(self._with_entrant(prices))[..., :-1]

    def best_responses(self, prices: Array, costs: Array) -> Array:
        return self.whole.best_responses(*map(self._with_entrant, (prices, costs)))[..., :-1]

    def monopoly_prices(self, costs: Array) -> Array:
        """Return the best price for all the incumbents to charge, to four digits."""
        highest = self.whole.monopoly_prices(self._with_entrant(costs)).max()
        common = np.linspace(costs.min(), highest, 20_000)
        prices = common[:, None, None] + np.zeros_like(costs)
        profits = ((prices - costs) * self.shares(prices)).sum(axis=-1, keepdims=True)
        return common[profits.argmax(axis=0)] + np.zeros_like(costs)

    def _with_entrant(self, prices: Array) -> Array:
        xp = namespace(prices)
        return xp.concatenate([prices, xp.full_like(prices[..., :1], self.entrants_price)], axis=-1)


def left_by_entrant(whole: Market) -> Market:
    """Return the market left when the last seller of `whole` always charges its Nash price."""
    return Market(_Residual(whole.demand, whole.nash.prices[-1]), whole.costs[:-1], whole.shock)
