"""Shared parts of the price and bid screens. A score above its threshold is a lead."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

import numpy as np

from socialrl.files.panel import Floats

CAVEAT = "A lead is a reason to look closer, never proof. Finding none proves nothing either."
Subject = TypeVar("Subject")
_CUTS = 80


class Conclusion(StrEnum):
    LEAD = "lead"
    NO_LEAD = "no_lead"
    CANNOT_TELL = "cannot_tell"


@dataclass(frozen=True)
class ScreenResult:
    """What one screen measured."""

    score: float | None
    """The score is None if the screen could not run."""
    finding: str
    span: tuple[int, int] | None = None
    """The first and last period or tender that it points at."""


@dataclass(frozen=True)
class Screen:
    name: str
    lead: bool
    score: float | None
    threshold: float
    finding: str
    innocent_cause: str
    """An innocent explanation that would give the same lead."""
    span: tuple[int, int] | None


def run_screens(
    subject: Subject,
    screens: Mapping[str, tuple[Callable[[Subject], ScreenResult], str]],
    thresholds: Mapping[str, float],
    obstacle: str | None,
) -> tuple[Screen, ...]:
    """Run each screen, which comes with its innocent cause, unless there is an `obstacle`."""
    found = []
    for name, (measure, cause) in screens.items():
        result = ScreenResult(None, obstacle) if obstacle else measure(subject)
        score, threshold = None if result.score is None else float(result.score), thresholds[name]
        lead = score is not None and score > threshold
        found.append(Screen(name, lead, score, threshold, result.finding, cause, result.span))
    return tuple(found)


def raised(thresholds: Mapping[str, float], baseline: Sequence[Screen]) -> dict[str, float]:
    """What a market does when it is known to compete is no lead, so raise the bar above that."""
    return {s.name: max(thresholds[s.name], round(1.1 * (s.score or 0), 2)) for s in baseline}


def verdict_of(screens: Sequence[Screen]) -> Conclusion:
    if any(screen.lead for screen in screens):
        return Conclusion.LEAD
    ran = any(screen.score is not None for screen in screens)
    return Conclusion.NO_LEAD if ran else Conclusion.CANNOT_TELL


def overall(verdicts: Sequence[Conclusion]) -> Conclusion:
    return next(verdict for verdict in Conclusion if verdict in verdicts)


def lowest_window(values: Floats, level: Floats | None = None) -> tuple[float, slice] | None:
    """Return the Mann–Whitney z and the span whose values rank lowest against the rest.

    With `level`, consider only spans in which it is higher than elsewhere.
    """
    from scipy.stats import rankdata

    count, ranks = len(values), rankdata(values.round(9))
    shortest = max(5, count // 10)
    cuts = np.unique(np.linspace(0, count, _CUTS).round().astype(np.int64))
    starts, stops = (cuts[side] for side in np.triu_indices(len(cuts), 1))

    def excess(series: Floats) -> Floats:
        sums = np.r_[0, np.cumsum(series - series.mean())]
        return np.asarray(sums[stops] - sums[starts])

    inside = stops - starts
    allowed = (inside >= shortest) & (count - inside >= shortest)
    if level is not None:
        allowed &= excess(level) > 0
    if not allowed.any() or not np.ptp(ranks):
        return None
    error = ranks.std() * np.sqrt(np.maximum(inside * (count - inside), 1) / (count - 1))
    scores = np.where(allowed, -excess(ranks) / error, -np.inf)
    best = scores.argmax()
    return float(scores[best]), slice(int(starts[best]), int(stops[best]))


def inside_and_out(values: Floats, window: slice) -> tuple[float, float]:
    return float(values[window].mean()), float(np.delete(values, window).mean())
