"""Cartels are slow to agree on a change, so their prices are high and calm.

Abrantes-Metz et al. (2006) saw the mean fall and the variance rise when a ring collapsed.
"""

import numpy as np

from socialrl.audit.prices.series import Series, smoothed
from socialrl.audit.screens import ScreenResult, inside_and_out, lowest_window

_LEAST_COST_MOVEMENT = 0.01


def low_variance(series: Series) -> ScreenResult:
    moves = np.abs(series.changes).mean(axis=1)
    if not (found := lowest_window(moves, series.margins.mean(axis=1)[1:])):
        return ScreenResult(None, "Prices never changed, or always by as much.")
    score, window = found
    calm, usual = inside_and_out(moves, window)
    high, low = inside_and_out(series.margins.mean(axis=1)[1:], window)
    span = window.start, window.stop
    finding = (
        f"{series.between(*span)}, prices moved {calm:.2%} a period, against {usual:.2%} at other "
        f"times, and stood {np.expm1(high - low):.1%} higher"
    )
    return ScreenResult(score, finding + ("." if series.cost is None else " net of cost."), span)


def cost_pass_through(series: Series) -> ScreenResult:
    """Score how many times more the lasting part of cost varied than prices did."""
    if series.cost is None:
        return ScreenResult(None, "Needs a column of cost, or of prices in a comparable market.")
    cost = float(smoothed(np.log(series.cost), 0.2).std())
    if cost < _LEAST_COST_MOVEMENT:
        return ScreenResult(None, "Cost made no lasting moves to respond to.")
    price = float(series.logs.mean(axis=1).std())
    finding = f"Lasting moves in cost had a spread of {cost:.1%}, and prices one of {price:.1%}."
    return ScreenResult(cost / max(price, cost / 100), finding)
