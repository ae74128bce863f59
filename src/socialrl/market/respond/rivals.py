"""What the first seller sells at a new price, once its rivals have answered."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from socialrl.files.panel import Floats
from socialrl.market.logit import Logit
from socialrl.market.respond.demand import Demands, Model
from socialrl.market.respond.fitting import best_fit
from socialrl.market.respond.history import History

_MOST_ROUNDS = 50
_LEAST_EFFECT = 0.1


@dataclass(frozen=True)
class Rival:
    """A rival's demand, fitted to its own sales."""

    order: list[int]
    """The sellers, with this one first."""
    demand: Demands

    @property
    def sensitivity(self) -> float:
        """Return its α, or NaN if its sales did not fall with its price."""
        found = float(self.demand.sensitivity[0, 0])
        return found if found * self.demand.mean_prices[0] > _LEAST_EFFECT else np.nan


def fit_rivals(history: History) -> list[Rival]:
    """Fit each rival, if rivals' sales are known."""
    rivals, count = [], history.units.shape[1]
    for seat in range(1, count):
        order = [seat, *(other for other in range(count) if other != seat)]
        prices, units = history.prices[:, order], history.units[:, order]
        model = Model(replace(history, prices=prices, units=units, controls={}))
        rivals.append(Rival(order, model.demands(best_fit(model).parameters[None])))
    return rivals


@dataclass(frozen=True)
class Markets:
    """One market for each draw. Prices are [draw, seller]."""

    demands: Demands
    rivals: list[Rival]
    today: Floats

    def units(self, prices: Floats) -> Floats:
        return self.demands.units(np.atleast_2d(prices))

    def share_of_sales(self, prices: Floats) -> Floats:
        own = self.units(prices)
        return own / (own + sum(each.demand.units(prices[:, each.order]) for each in self.rivals))

    def shares(self, prices: Floats) -> Floats:
        return np.asarray(self._logit.shares(self._scaled(prices)))

    def hold(self, price: float) -> Floats:
        return np.tile(np.r_[price, self.today[1:]], (len(self.demands.level), 1))

    def match(self, price: float) -> Floats:
        """Move each rival's price by the same percentage."""
        return np.tile(self.today * price / self.today[0], (len(self.demands.level), 1))

    def best_respond(self, price: float) -> Floats:
        """Let rivals best-respond, each with the cost that makes today's price its best."""
        costs = self._scaled(self.today) - 1 / (1 - self.shares(self.today))
        start = scaled = self._scaled(self.hold(price))
        for _ in range(_MOST_ROUNDS):
            before, scaled = scaled, self._logit.best_responses(scaled, costs)
            scaled[:, 0] = start[:, 0]
            if np.abs(scaled - before).max() < 1e-4:
                break
        return self.hold(price) + (scaled - start) / self.demands.sensitivity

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
        change = self.demands.sensitivity * (prices - self.demands.mean_prices)
        return np.asarray(change - np.log(shares / outside))
