"""Fit demand, and sample other demands that are consistent with the same sales.

The fit is by quasi-likelihood with variance ∝ mean^1.5, between counts and proportional noise, so
that days with no sales are no trouble. Errors may be correlated over time.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from socialrl.files.panel import Floats
from socialrl.market.respond.demand import Demands, Model

DRAWS = 1000
_SHARE_PRIOR_SD = 0.25
"""The standard deviation of the prior on the seller's share."""
_LEAST_SHARE = 0.002
_EFFECT_PRIOR_SD = 300
"""This prior is wider than any real elasticity. It keeps a fit on collinear prices finite."""


@dataclass(frozen=True)
class Fit:
    demands: Demands
    """The best fit, then the draws."""
    own_effects: Floats
    """Each draw's effect of price before clipping at 0. It shows how surely sales fall."""


@dataclass(frozen=True)
class BestFit:
    parameters: Floats
    noise: float
    prior: Floats
    """Each parameter's prior weight, as 1 / its standard deviation."""


def best_fit(model: Model, periods: NDArray[np.bool_] | slice = slice(None)) -> BestFit:
    """Fit with no bounds on the effects. Draws around a bounded fit would be biased twice."""
    from scipy.optimize import least_squares

    units, start = model.sold[periods], model.start()
    prior = np.zeros(len(start))
    prior[: model.effects] = 1 / _EFFECT_PRIOR_SD
    if model.guesses_share:
        prior[model.effects] = 1 / min(_SHARE_PRIOR_SD, model.largest_share / 3)

    def deviances(parameters: Floats) -> Floats:
        root = np.exp(model.log_units(parameters)[periods] / 2)
        return np.asarray(2 * (np.sqrt(units) - root) / np.sqrt(root))

    def misfit(parameters: Floats, noise: float) -> Floats:
        return np.concatenate([deviances(parameters) / noise, prior * (parameters - start)])

    best, least_noise = start, 1e-5 * max(units.mean(), 1e-9) ** 0.25
    for _ in range(3):  # the prior's weight depends on the noise, which the fit reveals
        noise = max(float(np.sqrt(np.mean(deviances(best) ** 2))), least_noise)
        best = least_squares(misfit, best, bounds=_bounds(model), args=(noise,), max_nfev=60).x
    return BestFit(best, noise, prior)


def fit_demand(model: Model, rng: np.random.Generator) -> Fit:
    from scipy.optimize import approx_fprime

    fit = best_fit(model)
    best, expected = fit.parameters, np.exp(model.log_units(fit.parameters))
    slopes = approx_fprime(best, model.log_units, 1e-6) * expected[:, None] ** 0.25 / fit.noise
    errors = (model.sold - expected) / expected**0.75 / fit.noise
    precision = slopes.T @ slopes + np.diag(fit.prior**2 + 1e-9)
    draws = best + _deviations(slopes, errors, precision, fit.prior, rng)
    low, high = _bounds(model)
    low[: model.effects] = 1e-6
    possible = _nearest_within(np.vstack([best, draws]), precision, low, high)
    return Fit(model.demands(possible), draws[:, 0])


def _bounds(model: Model) -> tuple[Floats, Floats]:
    high = np.full(len(model.start()), np.inf)
    low = -high
    if model.guesses_share:
        low[model.effects], high[model.effects] = _LEAST_SHARE, model.largest_share
    return low, high


def _deviations(
    slopes: Floats, errors: Floats, precision: Floats, prior: Floats, rng: np.random.Generator
) -> Floats:
    """Draw parameter errors from Student's t, with a sandwich covariance for AR(1) errors."""
    from scipy.signal import lfilter

    periods, count = slopes.shape
    spare = max(periods - count, 1)
    rho = float(errors[1:] @ errors[:-1]) / max(float(errors @ errors), 1e-12)
    # Fitting the level and the trend biases the autocorrelation down, so correct it.
    rho = float(np.clip(rho + (2 + 5 * max(rho, 0)) / periods, 0, 0.95))
    persistence = (1 + rho) / (1 - rho)
    variance = errors @ errors / max(spare - 2 * (persistence - 1), spare / 3)
    half = variance * slopes.T @ (lfilter([1], [1, -rho], slopes, axis=0) - slopes / 2)
    inverse = np.linalg.inv(precision)
    variances, axes = np.linalg.eigh(inverse @ (half + half.T + np.diag(prior**2)) @ inverse)
    freedom = max(spare / persistence, 3)
    t_scale = np.sqrt(freedom / rng.chisquare(freedom, (DRAWS, 1)))
    return np.asarray(
        t_scale * rng.normal(size=(DRAWS, count)) * np.sqrt(variances.clip(0)) @ axes.T
    )


def _nearest_within(draws: Floats, precision: Floats, low: Floats, high: Floats) -> Floats:
    """Move each infeasible draw to the feasible one that predicts the most similar sales."""
    from scipy.optimize import nnls

    bounds = np.r_[low, -high]
    constraints = np.vstack([np.eye(len(low)), -np.eye(len(low))])[np.isfinite(bounds)]
    bounds = bounds[np.isfinite(bounds)]
    root = np.linalg.cholesky(precision)
    whitened = np.linalg.solve(root, constraints.T)
    moved = draws.copy()
    for row in np.flatnonzero((draws @ constraints.T < bounds).any(axis=1)):
        # The least distance under inequalities, by Lawson and Hanson's reduction to NNLS.
        system = np.vstack([whitened, bounds - constraints @ draws[row]])
        target = np.eye(len(system))[-1]
        gap = system @ nnls(system, target, maxiter=500)[0] - target
        moved[row] -= np.linalg.solve(root.T, gap[:-1] / min(gap[-1], -1e-300))
    return np.asarray(moved.clip(low, high))
