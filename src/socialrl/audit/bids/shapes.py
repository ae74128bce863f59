"""Cover bids sit close together, a safe way behind the winner (Imhof 2017).

So a rigged tender has little variation, and a wide gap between its two best bids against the spread
of the losing ones. The gap is ranked among tenders with as many bids drawn from a normal
distribution, which makes tenders of all sizes comparable.
"""

from functools import cache

import numpy as np

from socialrl.audit.bids.tenders import Tenders
from socialrl.audit.screens import ScreenResult, inside_and_out, lowest_window
from socialrl.files.panel import Floats

FEWEST_TENDERS = 5
_FEWEST_FOR_A_BREAK = 20
_SAFE_GAP = 0.015
"""Cover bids keep well behind the winner. Honest bids that bunch at a ceiling keep closer."""
_COVERED = 0.75
"""The mean rank of the gaps in a stretch of cover bids."""
_TINY = 1e-12


def relative_gap(ordered: Floats) -> Floats:
    """Return the winner's lead over the losers' spread, for [tender, bid] sorted best first."""
    losers = ordered[:, 1:].std(axis=1, ddof=1)
    return np.asarray((ordered[:, 1] - ordered[:, 0]) / np.maximum(losers, _TINY))


def negative_skew(ordered: Floats) -> Floats:
    centred = ordered - ordered.mean(axis=1, keepdims=True)
    return np.asarray(-(centred**3).mean(axis=1) / np.maximum(centred.std(axis=1), _TINY) ** 3)


def gap_ranks(logs: Floats) -> Floats:
    """Rank each tender's gap from 0 to 1, or give NaN if it has fewer than three bids."""
    ordered, counts = np.sort(logs, axis=1), (~np.isnan(logs)).sum(axis=1)
    found = np.full(len(logs), np.nan)
    for count in np.unique(counts[counts >= 3]).tolist():
        usual, rows = _usual_gaps(count), counts == count
        found[rows] = np.searchsorted(usual, relative_gap(ordered[rows, :count])) / len(usual)
    return found


def lower_bound(shares: Floats, errors: float = 2.0) -> float:
    """Return a lower bound on the mean of ranks that chance would spread evenly from 0 to 1."""
    return float(shares.mean() - errors / np.sqrt(12 * len(shares)))


def low_variation(tenders: Tenders) -> ScreenResult:
    usual = float(np.median(tenders.variation))
    finding = f"In the median tender, the bids' standard deviation was {usual:.1%} of their mean."
    return ScreenResult(1 / max(usual, 1e-3), finding)


def wide_gaps(tenders: Tenders) -> ScreenResult:
    found = gap_ranks(tenders.residuals)
    if len(found := found[~np.isnan(found)]) < FEWEST_TENDERS:
        return ScreenResult(
            None, f"Needs at least {FEWEST_TENDERS} tenders with three bids or more."
        )
    finding = (
        f"The gap between the two best bids was wider than in {found.mean():.0%} of tenders with "
        "normally distributed bids."
    )
    if not _is_safe(tenders.logs):
        return ScreenResult(0.0, f"{finding} It was too small to protect a chosen winner.")
    return ScreenResult(lower_bound(found), finding)


def structural_break(tenders: Tenders) -> ScreenResult:
    """Find a span that differs from the rest, and looks like cover bidding in itself.

    Every long market drifts, so a difference alone is no lead.
    """
    if len(tenders.names) < _FEWEST_FOR_A_BREAK:
        return ScreenResult(None, f"Needs at least {_FEWEST_FOR_A_BREAK} tenders.")
    gaps = np.nan_to_num(gap_ranks(tenders.logs), nan=0.5)
    closeness = tenders.variation.round(9).argsort().argsort() / len(gaps)
    both = [closeness - gaps] if np.ptp(tenders.variation) > 1e-9 else []
    windows = filter(None, map(lowest_window, (tenders.variation, -gaps, *both)))
    covered = [
        (score, window)
        for score, window in windows
        if gaps[window].mean() >= _COVERED and _is_safe(tenders.logs[window])
    ]
    if not covered:
        return ScreenResult(0.0, "No stretch of tenders stands out for gaps like a ring's.")
    score, window = max(covered, key=lambda each: each[0])
    first, last = window.start, window.stop - 1
    calm, usual = inside_and_out(tenders.variation, window)
    wide, other = inside_and_out(gaps, window)
    finding = (
        f"From {tenders.names[first]} to {tenders.names[last]}, bids varied by {calm:.1%}, against "
        f"{usual:.1%} elsewhere. The winner's gap ranked at {wide:.0%}, against {other:.0%}."
    )
    return ScreenResult(score, finding, (first, last))


def _is_safe(logs: Floats) -> bool:
    ordered = np.sort(logs, axis=1)
    return bool(np.median(ordered[:, 1] - ordered[:, 0]) >= _SAFE_GAP)


@cache
def _usual_gaps(bids: int) -> Floats:
    draws = np.random.default_rng(0).normal(size=(4000, bids))
    return np.sort(relative_gap(np.sort(draws, axis=1)))
