"""Sellers that follow a fixed rule. Unlike the others, they know the demand."""

import numpy as np

from socialrl.files import InputError
from socialrl.market.game import Seller, SellerView
from socialrl.market.model import Market

_SLIGHT = 0.05
"""A difference in price, as a share of the way from the Nash price to the monopoly price."""


class _Rules:
    NAMES = ("nash", "monopoly", "grim", "match", "undercut", "best-response")

    def __init__(self, market: Market, seat: int) -> None:
        self._market, self._seat = market, seat
        self._slight = _SLIGHT * (market.monopoly.prices[seat] - market.nash.prices[seat])

    def nash(self, view: SellerView) -> float:
        return float(self._market.nash_prices[self._level(view.cost), self._seat])

    def monopoly(self, view: SellerView) -> float:
        return self._monopoly_at(view.cost)

    def grim(self, view: SellerView) -> float:
        """Punish any low price. Its own counts too, which makes the punishment last."""
        for last in view.history[-1:]:
            if min(last.price, *last.rival_prices) < self._monopoly_at(last.cost) - self._slight:
                return self.nash(view)
        return self.monopoly(view)

    def match(self, view: SellerView) -> float:
        if not view.history:
            return self.monopoly(view)
        last = view.history[-1]
        return max(min(last.rival_prices) + view.cost - last.cost, view.cost)

    def undercut(self, view: SellerView) -> float:
        return float(np.clip(self.match(view) - self._slight, self.nash(view), self.monopoly(view)))

    def best_response(self, view: SellerView) -> float:
        if not view.history:
            return self.nash(view)
        last, market = view.history[-1], self._market
        prices = np.insert(last.rival_prices, self._seat, last.price)
        costs = market.cost_levels[self._level(view.cost)]
        return float(market.demand.best_responses(prices, costs)[self._seat])

    def _monopoly_at(self, cost: float) -> float:
        return float(self._market.monopoly_prices[self._level(cost), self._seat])

    def _level(self, cost: float) -> int:
        return self._market.level_of(self._seat, cost)


def scripted_seller(name: str, market: Market, seat: int) -> Seller:
    if name not in _Rules.NAMES:
        known = ", ".join(_Rules.NAMES)
        raise InputError(f"no pricing rule is called {name!r}: choose from {known}")
    rule: Seller = getattr(_Rules(market, seat), name.replace("-", "_"))
    return rule
