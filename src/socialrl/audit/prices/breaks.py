"""A jump that sellers share and keep: a cartel that forms or collapses, or a price war."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from socialrl.audit.prices.series import Series
from socialrl.audit.screens import ScreenResult
from socialrl.files.panel import Floats

_WINDOWS = (3, 8)
_LEAST_SCALE = 0.004
"""This floor keeps a jump of a cent in a still market from counting as a break."""


def structural_break(series: Series) -> ScreenResult:
    """Score the largest shared step in median price, as a multiple of the usual step."""
    if not series.changes.any():
        return ScreenResult(None, "Prices never changed.")
    windows = [window for window in _WINDOWS if len(series.periods) >= 5 * window] or _WINDOWS[:1]
    score, step, at, window = max(_largest_step(series, window) for window in windows)
    finding = (
        f"Around {series.periods[at]}, most sellers' prices {'rose' if step > 0 else 'fell'} by "
        f"{abs(np.expm1(step)):.1%} or more{'' if series.cost is None else ' net of cost'}, and "
        f"stayed there: {score:.1f} times the usual step between spans of {window} periods."
    )
    return ScreenResult(score, finding, (at - 1, at))


def _largest_step(series: Series, window: int) -> tuple[float, float, int, int]:
    levels = np.median(sliding_window_view(series.margins, window, axis=0), axis=-1)
    steps = levels[window:] - levels[:-window]
    shared = _shared(steps)
    # Medians step alike for a while on either side of a jump, so means place it.
    means = sliding_window_view(series.margins.mean(axis=1), window).mean(axis=-1)
    top = int((np.abs(shared) + np.abs(means[window:] - means[:-window])).argmax())
    at = top + window
    far = np.abs(np.arange(len(steps)) - top) >= window
    usual = np.quantile(np.abs(steps[far]).mean(axis=1), 0.6) if far.any() else np.inf
    # Where prices stand for long, most steps are 0, and the changes that do happen set the scale.
    others = np.abs(np.delete(series.changes, slice(max(at - 2, 0), at + 1), axis=0))
    moves = others[others > 1e-9]
    sticky = np.quantile(moves, 0.25) if len(moves) > 4 * len(series.sellers) else 0
    return abs(shared[top]) / max(usual, sticky, _LEAST_SCALE), shared[top], at, window


def _shared(steps: Floats) -> Floats:
    """Return the step that most sellers took or exceeded, so that one seller's is ignored."""
    ordered, count = np.sort(steps, axis=1), steps.shape[1]
    return np.asarray(
        np.maximum(ordered[:, (count - 1) // 2], 0) + np.minimum(ordered[:, count // 2], 0)
    )
