"""Check whether a history identifies the effect of price, and list the caveats if it does."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from socialrl.files.panel import Floats
from socialrl.market.respond.demand import Model
from socialrl.market.respond.history import History

FEWEST_PERIODS = 8
_STILL = 1e-4
_TOO_LITTLE, _AMPLE = 0.02, 0.08
_EXPERIMENT = "Try prices 5 to 10% either side of today's, in weeks picked at random."


def spread(prices: Floats) -> Floats:
    """Return each seller's standard deviation, as a share of its mean."""
    return np.asarray(prices.std(axis=0) / prices.mean(axis=0))


def moved(prices: Floats) -> NDArray[np.bool_]:
    return spread(prices) > _STILL


def before_fitting(model: Model) -> str | None:
    history = model.history
    if not moved(history.prices)[0]:
        return f"Your price never varied, so these sales cannot show what it does. {_EXPERIMENT}"
    if not history.units[:, 0].any():
        return "Nothing was sold at any price."
    ratios = model.mean_prices / model.mean_prices[0]
    if (far := np.abs(np.log10(ratios)) > 2).any():
        return f"{history.sellers[far.argmax()]} seems to be priced in another unit than you are."
    if len(history.prices) < (
        needed := max(FEWEST_PERIODS, model.effects + model.controls.shape[1] + 5)
    ):
        return f"There are {len(history.prices)} periods, and a fit needs at least {needed}."
    return None


def after_fitting(model: Model, own_effects: Floats) -> str | None:
    low, high = np.quantile(own_effects, [0.025, 0.975])
    if low > 0:
        return None
    if high < 0:
        return (
            "You sold more when your price was higher, so something else drove both, such as the "
            "season. Name it with --control, or vary the price at random."
        )
    prices = model.history.prices
    varied = float(spread(prices)[0])
    if varied > _TOO_LITTLE and _unexplained(model) < 0.3:
        return (
            "Your price never varied enough on its own: it moved with your rivals' prices, the "
            f"trend or a control, so their effects cannot be told apart. {_EXPERIMENT}"
        )
    if varied > _AMPLE:
        return (
            f"Your price varied by {varied:.0%} of its mean, but sales did not clearly follow it. "
            "Either buyers hardly mind, or other causes hide it: name those with --control."
        )
    return (
        f"Your price never varied enough to tell: by {varied:.1%} of its mean (one standard "
        f"deviation), which is lost in the noise of {len(prices):,} periods' sales. {_EXPERIMENT}"
    )


def cautions(history: History, *, rough: bool, has_share: bool) -> Iterator[str]:
    if rough:
        yield f"Prices varied only enough for a rough answer. {_EXPERIMENT}"
    if history.cost is None:
        yield "With no cost, this shows revenue. Give --cost to see profit."
    if not has_share:
        yield "A share needs rivals' sales or --market-size, so this shows units."
    if len(history.sellers) == 1:
        yield "With no rivals' prices, any answer that they made in the past is part of the fit."
    yield (
        "The fit takes past prices as given. If you raised them when demand was strong, or cut "
        "them along with advertising, it is biased: name such causes with --control."
    )


def _unexplained(model: Model) -> float:
    """Return the share of the first seller's price variation that no other regressor explains."""
    prices = model.history.prices - model.mean_prices
    others = np.column_stack([np.ones(len(prices)), prices[:, 1:], model.controls])
    rest = prices[:, 0] - others @ np.linalg.lstsq(others, prices[:, 0])[0]
    return float(rest.std() / prices[:, 0].std())
