"""One seller's logit demand, centred on the mean prices so that it is nearly linear to fit.

With sensitivities α, and shares s at the mean prices, the first seller sells

    level · exp(−α₀ Δp₀) / (1 + Σₖ sₖ (exp(−αₖ Δpₖ) − 1)).

Its sales show α₀(1 − s₀) and each αₖsₖ, so the parameters are those, as elasticities. Each is free:
no rival's buyers decide how much this seller's mind its price. The shares show only in the
curvature, unless the size of the market is known.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from socialrl.files.panel import Floats
from socialrl.market.respond.history import History

_TINY = 1e-9
_LARGEST_SHARE = 0.98
_LARGEST_LOG = 100
"""A cap on log sales. A fit reaches it only when the model cannot explain the sales."""


@dataclass(frozen=True)
class Demands:
    """Each array has the draws along its first axis."""

    sensitivity: Floats
    """[draw, seller]: α, the fall in the log odds of a sale for each unit of price."""
    shares: Floats
    """[draw, seller], at the mean prices."""
    level: Floats
    """The first seller's units at the mean prices, in today's market."""
    mean_prices: Floats

    def units(self, prices: Floats) -> Floats:
        """Return the first seller's sales at [draw or period, seller] prices."""
        change = np.clip(-self.sensitivity * (prices - self.mean_prices), -30, 30)
        crowding = np.maximum(1 + (np.expm1(change) * self.shares).sum(axis=1), _TINY)
        return np.asarray(self.level * np.exp(change[:, 0]) / crowding)


@dataclass(frozen=True)
class Model:
    """The parameters are each seller's effect, perhaps the share, the level and the controls."""

    history: History
    rivals_sensitivity: Floats | None = None
    """Each rival's α from its own sales, or NaN. Without one, it is taken to be like ours."""

    @cached_property
    def mean_prices(self) -> Floats:
        return np.asarray(self.history.prices.mean(axis=0))

    @property
    def sold(self) -> Floats:
        return self.history.units[:, 0]

    @property
    def effects(self) -> int:
        return len(self.history.sellers)

    @property
    def guesses_share(self) -> bool:
        return self.history.size is None

    @property
    def largest_share(self) -> float:
        """Return a bound on the share of all potential buyers, which rivals' sales tighten."""
        return float(np.clip(self.sold.sum() / max(self.history.units.sum(), _TINY), 0.01, 0.9))

    @cached_property
    def controls(self) -> Floats:
        """Return [period, control]: a trend that is 0 today, and the user's, standardized."""
        columns = [np.linspace(-1, 0, len(self.history.prices))]
        columns += [(c - c.mean()) / c.std() for c in self.history.controls.values() if np.ptp(c)]
        return np.column_stack(columns)

    def start(self) -> Floats:
        level = np.log(max((self.sold / self._growth).mean(), _TINY))
        # With nothing else to go by, each seller and buying nothing are equally likely.
        known = self.history.units.shape[1] > 1
        share = [self.largest_share / 2 if known else 1 / (self.effects + 2)] * self.guesses_share
        effects = np.r_[2, np.zeros(self.effects - 1)]
        return np.concatenate([effects, share, [level], np.zeros(self.controls.shape[1])])

    def demands(self, parameters: Floats) -> Demands:
        """Convert [draw, parameter] to demands."""
        count, size = self.effects, self.history.size
        slopes = parameters[:, :count] / self.mean_prices
        level = np.exp(parameters[:, count + self.guesses_share].clip(-_LARGEST_LOG, _LARGEST_LOG))
        share = parameters[:, count] if size is None else level / size[-1]
        share = np.minimum(share, _LARGEST_SHARE)[:, None]
        own = slopes[:, :1] / (1 - share)
        rivals = self._rivals(own)
        # Rivals whose pull would need more buyers than there are must have more sensitive ones.
        needed = (slopes[:, 1:] / rivals).clip(0).sum(axis=1, keepdims=True)
        rivals = rivals * np.maximum(needed / (_LARGEST_SHARE * (1 - share)), 1)
        shares = np.hstack([share, slopes[:, 1:] / rivals])
        return Demands(np.hstack([own, rivals]), shares, level, self.mean_prices)

    def log_units(self, parameters: Floats) -> Floats:
        """Predict each period's log sales from one set of parameters."""
        units = self.demands(parameters[None]).units(self.history.prices) * self._growth
        logs = np.log(units) + self.controls @ parameters[-self.controls.shape[1] :]
        return np.asarray(np.clip(logs, -60, 60))

    @property
    def _growth(self) -> Floats | float:
        return 1.0 if self.history.size is None else self.history.size / self.history.size[-1]

    def _rivals(self, own: Floats) -> Floats:
        # The same α would make a rival at ten times the price ten times as elastic.
        scale = np.maximum(own * self.mean_prices[0], 0.1) / self.mean_prices[1:]
        alike = np.clip(own, scale / 2, scale * 2)
        given = self.rivals_sensitivity
        return np.asarray(alike if given is None else np.where(np.isnan(given), alike, given))
