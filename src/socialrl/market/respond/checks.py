"""Check the fit against a plain log-log regression, and against periods that it has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from socialrl.files.panel import Floats
from socialrl.market.respond.demand import Model
from socialrl.market.respond.fitting import best_fit
from socialrl.scoring import Estimate

_FEWEST_HELD_OUT = 6
_MATERIAL = 0.25
"""Elasticities that differ by less than this share lead to much the same price."""
_WORSE = 1.15


@dataclass(frozen=True)
class Checks:
    at_mean_prices: Estimate
    """The model's elasticity where the regression's applies."""
    log_log: Estimate | None
    """The regression's elasticity. It is None if too many periods sold nothing."""
    held_out_errors: dict[str, float] | None
    """The spread of log errors in the last quarter: `model`, `log_log` and `ignoring_price`."""


def check_fit(model: Model, at_mean_prices: Estimate) -> Checks:
    sold = model.sold > 0
    if sold.mean() < 0.9:
        return Checks(at_mean_prices, None, None)
    size = 1 if model.history.size is None else model.history.size / model.history.size[-1]
    logs = np.log(np.where(sold, model.sold, 1) / size)
    plain = np.column_stack([np.ones(len(logs)), model.controls])
    priced = np.column_stack([np.log(model.history.prices / model.mean_prices), plain])
    early = np.arange(len(logs)) < len(logs) * 3 // 4
    seen, unseen = sold & early, sold & ~early
    errors = None
    if unseen.sum() >= _FEWEST_HELD_OUT and seen.sum() >= 2 * priced.shape[1]:
        predictions = {
            "model": model.log_units(best_fit(model, early).parameters) - np.log(size),
            "log_log": priced @ np.linalg.lstsq(priced[seen], logs[seen])[0],
            "ignoring_price": plain @ np.linalg.lstsq(plain[seen], logs[seen])[0],
        }
        # A shift in the level of sales says nothing of the effect of price, so it is not counted.
        errors = {name: float((logs - each)[unseen].std()) for name, each in predictions.items()}
    return Checks(at_mean_prices, _first_slope(priced[sold], logs[sold]), errors)


def disagreements(checks: Checks) -> Iterator[str]:
    ours, plain, errors = checks.at_mean_prices, checks.log_log, checks.held_out_errors
    if plain:
        apart = abs(ours.mean - plain.mean)
        if apart > max(_MATERIAL * abs(plain.mean), (plain.high - plain.low) / 2):
            yield (
                f"At your usual prices the fit's elasticity is {ours.mean:.1f}, but a plain "
                f"log-log regression gives {plain.mean:.1f} ({plain.low:.1f} to {plain.high:.1f})."
            )
    others = {"ignoring_price": "ignoring price", "log_log": "a log-log regression"}
    if not errors:
        return
    best = min(others, key=errors.__getitem__)
    if errors["model"] > max(_WORSE * errors[best], errors[best] + 0.03):
        yield (
            f"Fitted without the last quarter of the periods, it missed their sales by "
            f"{errors['model']:.0%}, where {others[best]} missed by {errors[best]:.0%}."
        )


def _first_slope(regressors: Floats, values: Floats) -> Estimate:
    """Return the first coefficient, with errors that allow for uneven and persistent noise."""
    weights = np.linalg.pinv(regressors)
    rest = values - regressors @ (weights @ values)
    rho = np.clip(rest[1:] @ rest[:-1] / max(float(rest @ rest), 1e-18), 0, 0.9)
    spare = max(len(values) - regressors.shape[1], 1) / len(values)
    error = 2 * np.sqrt(((weights[0] * rest) ** 2).sum() / spare * (1 + rho) / (1 - rho))
    slope = float(weights[0] @ values)
    return Estimate(slope, slope - float(error), slope + float(error))
