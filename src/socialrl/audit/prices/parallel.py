"""Screens for sellers that move together. Shared costs do that too, so correlation is no lead."""

import numpy as np

from socialrl.audit.prices.series import Series, smoothed
from socialrl.audit.screens import ScreenResult, inside_and_out, lowest_window
from socialrl.files.panel import Floats
from socialrl.scoring.estimates import proportion

_ALONE = ScreenResult(None, "Needs two sellers or more.")
_RARELY = 0.25
_FOLLOWS_COST = 0.9


def parallel_movement(series: Series) -> ScreenResult:
    """Find a span of high prices in which sellers stopped moving independently."""
    if len(series.sellers) < 2:
        return _ALONE
    changes = series.changes
    apart = np.abs(changes - np.median(changes, axis=1, keepdims=True)).mean(axis=1)
    if not (found := lowest_window(apart, series.margins.mean(axis=1)[1:])):
        return ScreenResult(None, "Sellers moved alike throughout, so no stretch stands out.")
    score, window = found
    close, usual = inside_and_out(apart, window)
    span = window.start, window.stop
    finding = (
        f"{series.between(*span)}, a seller's change differed from the others' by {close:.2%}, "
        f"against {usual:.2%} at other times."
    )
    return ScreenResult(score, finding, span)


def lockstep(series: Series) -> ScreenResult:
    """Score rarely changed prices that change by the same amount within two periods."""
    if len(series.sellers) < 2:
        return _ALONE
    changed = np.abs(series.changes) > 1e-9
    if not changed.any():
        return ScreenResult(None, "Prices never changed.")
    if changed.mean() > _RARELY:
        return ScreenResult(
            0.0, f"Prices changed in {changed.mean():.0%} of periods: they never stood."
        )
    times = np.flatnonzero(changed.any(axis=1))
    rounds = np.split(times, np.flatnonzero(np.diff(times) > 1) + 1)
    together = sum(_moved_together(series.changes[each]) for each in rounds)
    finding = f"In {together} of {len(rounds)} rounds of price changes, all moved by about as much."
    if _follows_cost(series):
        return ScreenResult(0.0, f"{finding} Cost explains them.")
    return ScreenResult(proportion(together, len(rounds)).low, finding)


def _moved_together(changes: Floats) -> bool:
    net = changes.sum(axis=0)
    usual = np.median(net)
    alike = np.abs(net - usual) <= 0.25 * abs(usual)
    return bool(len(changes) <= 3 and usual and alike.mean() >= 0.8)


def _follows_cost(series: Series) -> bool:
    if series.cost is None or not np.ptp(series.cost) or not np.ptp(series.index):
        return False
    paths = (smoothed(np.log(series.cost), speed) for speed in (1.0, 0.4))
    return any(np.corrcoef(path, series.index)[0, 1] > _FOLLOWS_COST for path in paths)
