"""Logit demand, centred on the mean prices so that it is nearly linear in its parameters.

With sensitivity α, and shares s at the mean prices, seller j sells

    levelⱼ · exp(−α Δpⱼ) / (1 + Σₖ sₖ (exp(−α Δpₖ) − 1)).

Sales show α·sₖ for each rival and for buying nothing, which we call their effects. The shares
themselves show only in the curvature, unless the size of the market is known.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from socialrl.files.panel import Floats
from socialrl.market.respond.history import History

USUAL_SHARE = 0.3
"""The seller's assumed share of all potential buyers, where its sales cannot show it."""
_TINY = 1e-9
_LARGEST_SHARE = 0.98
_LARGEST_LOG = 100
"""A cap on log sales. A fit reaches it only when the model cannot explain the sales."""


@dataclass(frozen=True)
class Demands:
    """Each array has the draws along its first axis."""

    sensitivity: Floats
    """α, the fall in the log odds of a sale for each unit of price."""
    shares: Floats
    """[draw, seller], at the mean prices."""
    levels: Floats
    """[draw, seller with known sales]: units at the mean prices, in today's market."""


@dataclass(frozen=True)
class Model:
    """The parameters are the effects, perhaps the first seller's share, levels and controls."""

    history: History

    @cached_property
    def mean_prices(self) -> Floats:
        return np.asarray(self.history.prices.mean(axis=0))

    @property
    def sees_all(self) -> bool:
        return bool(self.history.units.shape[1] > 1)

    @property
    def effects(self) -> int:
        """Count the effects: one for no purchase, and one per rival or one for all sellers."""
        if self.sees_all:
            return 2 if self.history.size is None else 1
        return len(self.history.sellers)

    @property
    def guesses_share(self) -> bool:
        return self.history.size is None and not self.sees_all

    @cached_property
    def controls(self) -> Floats:
        """Return [period, control]: a trend that is 0 today, and the user's, standardized."""
        columns = [np.linspace(-1, 0, len(self.history.prices))]
        columns += [(c - c.mean()) / c.std() for c in self.history.controls.values() if np.ptp(c)]
        return np.column_stack(columns)

    def start(self) -> Floats:
        size = (
            1 if self.history.size is None else self.history.size[-1] / self.history.size[:, None]
        )
        levels = np.log(np.maximum((self.history.units * size).mean(axis=0), _TINY))
        effects = np.full(self.effects, 2 / self.effects)
        share = [USUAL_SHARE] * self.guesses_share
        return np.concatenate([effects, share, levels, np.zeros(self.controls.shape[1])])

    def demands(self, parameters: Floats) -> Demands:
        """Convert [draw, parameter] to demands. Effects are per the first seller's mean price."""
        effects, size = parameters[:, : self.effects], self.history.size
        first = self.effects + self.guesses_share
        logs = parameters[:, first : first + self.history.units.shape[1]]
        levels = np.exp(logs.clip(-_LARGEST_LOG, _LARGEST_LOG))
        total = effects.sum(axis=1, keepdims=True)
        total = np.where(np.abs(total) < _TINY, _TINY, total)
        if self.sees_all:
            sold = levels.sum(axis=1, keepdims=True)
            inside = effects[:, 1:] / total if size is None else self._share(sold)
            return Demands(total[:, 0] / self.mean_prices[0], inside * levels / sold, levels)
        own = parameters[:, self.effects : first] if size is None else self._share(levels)
        sensitivity = total / (1 - own)
        shares = np.hstack([own, effects[:, 1:] / sensitivity])
        return Demands(sensitivity[:, 0] / self.mean_prices[0], shares, levels)

    def log_units(self, parameters: Floats) -> Floats:
        """Predict log sales as [period, seller with known sales] from one set of parameters."""
        history, demand = self.history, self.demands(parameters[None])
        change = np.clip(-demand.sensitivity * (history.prices - self.mean_prices), -30, 30)
        crowding = np.maximum(1 + np.expm1(change) @ demand.shares[0], _TINY)
        market = self.controls @ parameters[-self.controls.shape[1] :] - np.log(crowding)
        if history.size is not None:
            market += np.log(history.size / history.size[-1])
        logs = np.log(demand.levels) + change[:, : history.units.shape[1]] + market[:, None]
        return np.asarray(np.clip(logs, -60, 60))

    def _share(self, units: Floats) -> Floats:
        assert self.history.size is not None
        return np.asarray(np.minimum(units / self.history.size[-1], _LARGEST_SHARE))
