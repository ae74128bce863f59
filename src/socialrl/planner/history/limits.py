"""A hierarchical model of limits, solved on a grid.

The limit behind a row is the market's level, plus its vendor's effect, plus logistic noise. A final
offer is mostly accepted if it passes that limit. An opening must pass it by a margin, and may be
refused even then. A price paid lies a margin above it. The level, both spreads, the margin and the
rate of refusal are unknown, and are integrated out. Places are in deviations of the user's guess.
"""

from dataclasses import dataclass
from enum import IntEnum
from itertools import product

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.special import expit

from socialrl.deal import Points
from socialrl.planner.history.guesses import SHARED_VARIANCE
from socialrl.planner.sampling import Indices


class Kind(IntEnum):
    FINAL = 0
    OPENING = 1
    UNSTATED = 2
    PAID = 3


_STEPS, _SPREADS, _CELLS_KEPT = 128, 8, 150
_MARGINS = (0.15, 0.45, 0.8, 1.2)
"""How far a price paid may lie above the limit, in `Sample.room`. An opening needs 1.5 times it."""
_RATES = ((0.98, 0.8), (0.88, 0.5), (0.7, 0.2))
"""The chances that a final offer and an opening are accepted when they are good enough."""
_VENDOR_SPREADS = (0.05, 0.3, 0.7, 1.5, 3.0)
_LAPSE_RATE = 0.01
"""The chance that a yes, or a price paid, had nothing to do with the limit."""
_LOGISTIC = np.pi / np.sqrt(3)


@dataclass(frozen=True)
class Sample:
    places: Points
    kinds: Indices
    accepted: Points
    weights: Points
    vendors: Indices
    """Numbered from 1. The rows under 0 are each taken to be from a different vendor."""
    vendor_count: int
    room: float
    """The scale of margins and of differences between vendors."""
    opening_chance: float
    """The prior chance that the offers of unstated stage are openings."""


@dataclass(frozen=True)
class Limits:
    grid: Points
    densities: Points
    """[vendor, step]: the limit in a new deal with each vendor. Row 0 is a new vendor."""
    means: Points
    errors: Points
    """[vendor]: the standard error of each vendor's usual limit."""


def fit_limits(sample: Sample, novelty: float) -> Limits:
    """`novelty` is the deviation by which this deal may differ from all the rows."""
    low, high = np.quantile(sample.places, [0.02, 0.98])
    pad = 3 * sample.room + (high - low) / 4
    grid = np.linspace(min(low - pad, -3), max(high + pad, 3), _STEPS)
    step = grid[1] - grid[0]
    spreads = np.geomspace(step, max(2, (high - low) / 2, 4 * step), _SPREADS)
    between = sample.room * np.array(_VENDOR_SPREADS if sample.vendor_count else [0.0])
    log_likelihood, prior = _log_likelihood(sample, grid, spreads)  # [vendor, case, spread, step]

    own = np.exp(log_likelihood[1:] - log_likelihood[1:].max(axis=-1, keepdims=True))
    own[own < 1e-30] = 0  # denormal numbers are slow
    kernels = np.array([_kernel(grid, deviation) for deviation in between])
    given_level = (own.reshape(-1, _STEPS) @ kernels).reshape(len(between), *own.shape) + 1e-300
    total = np.log(np.hypot(between[:, None], spreads))
    nearest = np.abs(total[..., None] - np.log(spreads)).argmin(axis=-1)
    log_joint = (  # [between, case, spread, step]
        np.log(given_level).sum(axis=1)
        + log_likelihood[1:].max(axis=-1, keepdims=True).sum(axis=0)
        + log_likelihood[0][:, nearest].swapaxes(0, 1)
        + np.log(prior)[:, None, None]
        - 0.5 * np.log(spreads / np.sqrt(1 - SHARED_VARIANCE))[:, None] ** 2
        # Student's t lets enough rows overrule the guess.
        - 2.5 * np.log1p(grid**2 / (2 * SHARED_VARIANCE))
    )
    joint = np.exp(np.maximum(log_joint - log_joint.max(), -100))

    masses = joint.sum(axis=-1)
    likeliest = np.argsort(-masses, axis=None, kind="stable")[:_CELLS_KEPT]
    levels = np.zeros((_SPREADS, sample.vendor_count + 1, _STEPS))
    for apart, case, spread in zip(*np.unravel_index(likeliest, masses.shape), strict=True):
        level = joint[apart, case, spread]
        others = level / given_level[apart, :, case, spread]
        levels[spread, 0] += level @ kernels[apart].T
        levels[spread, 1:] += own[:, case, spread] * (others @ kernels[apart].T)
    densities = sum(
        level @ _kernel(grid, np.hypot(spread, novelty)).T
        for level, spread in zip(levels, spreads, strict=True)
    )
    usual = levels.sum(axis=0) / levels.sum(axis=(0, 2))[:, None]
    means = usual @ grid
    errors = np.sqrt((usual * (grid - means[:, None]) ** 2).sum(axis=1))
    return Limits(grid, np.asarray(densities), means, errors)


def _log_likelihood(sample: Sample, grid: Points, spreads: Points) -> tuple[Points, Points]:
    """Return that of each vendor's rows at each limit, and the prior of each case."""
    stages = (0, 1) if (sample.kinds == Kind.UNSTATED).any() else (0,)
    cases = np.array([(m, *r, s) for m, r, s in product(_MARGINS, _RATES, stages)])
    margin, final_rate, opening_rate, is_opening = cases.T[:, :, None, None]
    step, spread = grid[1] - grid[0], spreads[:, None]
    margin = margin * np.hypot(sample.room, spread)
    above = -step * np.arange(1 - _STEPS, _STEPS)  # an offer's place less the limit

    def passes(by: Points | float) -> Points:
        return np.asarray(expit((above - by) * _LOGISTIC / spread))

    final = _LAPSE_RATE + (final_rate - _LAPSE_RATE) * passes(0.0)
    opening = _LAPSE_RATE + (opening_rate - _LAPSE_RATE) * passes(1.5 * margin)
    paid = passes(margin - step / 2) - passes(margin + step / 2) + _LAPSE_RATE / _STEPS
    chances = (final, opening, np.where(is_opening, opening, final), paid)

    # The sum over rows is a convolution of their histogram with the log of each chance.
    size = next_fast_len(2 * _STEPS - 1, real=True)
    counts = np.zeros((len(Kind), 2, sample.vendor_count + 1, _STEPS))
    bins = np.clip(np.rint((sample.places - grid[0]) / step), 0, _STEPS - 1).astype(np.intp)
    answers = sample.accepted.astype(np.intp)
    np.add.at(counts, (sample.kinds, answers, sample.vendors, bins), sample.weights)
    spectrum = sum(
        rfft(counts[kind, yes], size)[:, None, None]
        * rfft(np.log(chances[kind] if yes else 1 - chances[kind]), size)
        for kind, yes in np.argwhere(counts.any(axis=(2, 3)))
    )
    prior = np.where(cases[:, -1], sample.opening_chance, 1 - sample.opening_chance)
    return irfft(spectrum, size)[..., _STEPS - 1 : 2 * _STEPS - 1], prior + 1e-300


def _kernel(grid: Points, deviation: float) -> Points:
    """Return logistic noise as a matrix [to, from], whose columns each sum to 1."""
    scaled = np.abs(grid[:, None] - grid) * _LOGISTIC / max(deviation, 1e-9)
    tail = np.exp(-np.minimum(scaled, 200))
    density = tail / (1 + tail) ** 2
    return np.asarray(density / density.sum(axis=0))
