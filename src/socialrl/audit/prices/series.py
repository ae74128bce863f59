"""One market's prices over time, and the part of them that cost does not explain."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from socialrl.files.panel import Floats

_SPEEDS = (1.0, 0.4, 0.15)
"""Prices may follow cost at once, or close these shares of the gap each period."""


@dataclass(frozen=True)
class Series:
    periods: Sequence[str]
    sellers: Sequence[str]
    prices: Floats
    """[period, seller]"""
    cost: Floats | None = None
    """[period]: a cost that sellers share, or the price in a market that is thought competitive."""

    @cached_property
    def logs(self) -> Floats:
        logs = np.log(self.prices)
        return np.asarray(logs - np.median(logs, axis=0))

    @cached_property
    def changes(self) -> Floats:
        """[period after the first, seller]"""
        return np.diff(self.logs, axis=0)

    @cached_property
    def index(self) -> Floats:
        return np.asarray(np.median(self.logs, axis=1))

    @cached_property
    def margins(self) -> Floats:
        """Return log prices less their response to cost, if cost is known.

        The response is fitted to changes, so that a lasting jump in margin is not put down to cost.
        """
        from scipy.optimize import nnls

        if self.cost is None or not np.ptp(self.cost):
            return self.logs
        lagged = np.column_stack([smoothed(np.log(self.cost), speed) for speed in _SPEEDS])
        response = nnls(lagged[3:] - lagged[:-3], self.index[3:] - self.index[:-3])[0]
        return np.asarray(self.logs - (lagged @ response)[:, None])

    def only(self, kept: NDArray[np.bool_]) -> "Series":
        cost = None if self.cost is None else self.cost[kept]
        return Series(list(compress(self.periods, kept)), self.sellers, self.prices[kept], cost)

    def between(self, first: int, last: int) -> str:
        return f"From {self.periods[first]} to {self.periods[last]}"


def smoothed(values: Floats, speed: float) -> Floats:
    from scipy.signal import lfilter

    return np.asarray(lfilter([speed], [1, speed - 1], values - values[0]))
