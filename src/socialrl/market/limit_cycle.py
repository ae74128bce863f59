"""Find where fixed policies lead, and what follows when one seller must cut its price.

Play without shocks always ends in a cycle. From each point of it, each seller in turn names the
price that earns most in that one period, and then goes back to its policy.
"""

from dataclasses import dataclass

import numpy as np

from socialrl.market.grid import DISCOUNT, PRICES, Grid, Learned, states_after
from socialrl.strategy.arrays import Array

_HORIZON = 200  # later periods hold only 0.004% of the discounted weight
_PERIODS_KEPT = 16


@dataclass(frozen=True)
class Cuts:
    """Means over the cuts that could be made."""

    unprofitable: float
    cutter: tuple[float, ...]
    """The cutter's price before the cut, at the cut, and in each later period."""
    rivals: tuple[float, ...]


@dataclass(frozen=True)
class LongRun:
    price: float
    profit_gain: float
    cuts: Cuts | None
    """None where no seller would earn more by a cut, even for one period."""


def long_run(grid: Grid, learned: Learned) -> LongRun:
    seen: dict[tuple[int, ...], int] = {}
    actions = learned.actions
    while tuple(actions) not in seen:
        seen[tuple(actions)] = len(seen)
        actions = _next(learned.policies, actions)
    cycle = np.array(list(seen)[seen[tuple(actions)] :])
    return LongRun(
        price=float(grid.prices[cycle].mean()),
        profit_gain=grid.market.profit_gain(grid.profits(cycle, 0).mean()),
        cuts=_cuts(grid, learned.policies, cycle),
    )


def _cuts(grid: Grid, policies: Array, cycle: Array) -> Cuts | None:
    sellers = grid.market.sellers
    before = np.repeat(cycle, sellers, axis=0)  # [case, seller]
    cutter = np.tile(np.eye(sellers, dtype=bool), (len(cycle), 1))
    planned = _next(policies, before)
    options = np.where(cutter, np.arange(PRICES)[:, None, None], planned)
    best = grid.profits(options, 0)[:, cutter].argmax(axis=0)
    is_cut = best < planned[cutter]
    if not is_cut.any():
        return None
    path = [np.stack([planned, np.where(cutter, best[:, None], planned)])]
    while len(path) < _HORIZON:
        path.append(_next(policies, path[-1]))
    actions = np.array(path)  # [period, without the cut and with it, case, seller]
    profits = grid.profits(actions, 0)[..., cutter]
    gains = DISCOUNT ** np.arange(_HORIZON) @ (profits[:, 1] - profits[:, 0])
    prices = grid.prices[np.concatenate([before[None], actions[: _PERIODS_KEPT - 1, 1]])]
    return Cuts(
        unprofitable=float(np.mean(gains[is_cut] < 0)),
        cutter=tuple(prices[:, cutter & is_cut[:, None]].mean(axis=1).tolist()),
        rivals=tuple(prices[:, ~cutter & is_cut[:, None]].mean(axis=1).tolist()),
    )


def _next(policies: Array, actions: Array) -> Array:
    return policies[np.arange(len(policies)), states_after(actions, 0)]
