"""What the first seller sells at a new price, once its rivals have answered."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from socialrl.files.panel import Floats
from socialrl.market.logit import Logit
from socialrl.market.respond.demand import Demands

_MOST_ROUNDS = 50


@dataclass(frozen=True)
class Markets:
    """One market for each draw. Prices are [draw, seller]."""

    demands: Demands
    mean_prices: Floats
    today: Floats

    def units(self, prices: Floats) -> Floats:
        """Return the first seller's sales."""
        growth = self.shares(prices)[:, 0] / self.shares(self.mean_prices)[:, 0]
        return self.demands.levels[:, 0] * growth

    def shares(self, prices: Floats) -> Floats:
        return np.asarray(self._logit.shares(self._scaled(prices)))

    def hold(self, price: float) -> Floats:
        return np.tile(np.r_[price, self.today[1:]], (len(self.demands.levels), 1))

    def match(self, price: float) -> Floats:
        """Move each rival's price by the same percentage."""
        return np.tile(self.today * price / self.today[0], (len(self.demands.levels), 1))

    def best_respond(self, price: float) -> Floats:
        """Let rivals best-respond, each with the cost that makes today's price its best."""
        costs = self._scaled(self.today) - 1 / (1 - self.shares(self.today))
        start = scaled = self._scaled(self.hold(price))
        for _ in range(_MOST_ROUNDS):
            before, scaled = scaled, self._logit.best_responses(scaled, costs)
            scaled[:, 0] = start[:, 0]
            if np.abs(scaled - before).max() < 1e-4:
                break
        return self.hold(price) + (scaled - start) / self.demands.sensitivity[:, None]

    @property
    def answers(self) -> dict[str, Callable[[float], Floats]]:
        if len(self.today) == 1:
            return {"hold": self.hold}
        return {"hold": self.hold, "match": self.match, "best_respond": self.best_respond}

    @property
    def _logit(self) -> Logit:
        return Logit((0.0,) * len(self.today), spread=1.0)

    def _scaled(self, prices: Floats) -> Floats:
        """Subtract quality and divide by the spread, so that one logit serves every draw."""
        shares = np.maximum(self.demands.shares, 1e-9)
        outside = np.maximum(1 - shares.sum(axis=1, keepdims=True), 1e-6)
        change = self.demands.sensitivity[:, None] * (prices - self.mean_prices)
        return np.asarray(change - np.log(shares / outside))
