"""Forecast sales at each price, for each way that rivals may respond."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from socialrl.files import InputError
from socialrl.files.panel import Floats
from socialrl.market.respond import identification
from socialrl.market.respond.checks import Checks, check_fit, disagreements
from socialrl.market.respond.demand import Model
from socialrl.market.respond.fitting import fit_demand
from socialrl.market.respond.history import History
from socialrl.market.respond.rivals import Markets, fit_rivals
from socialrl.scoring import Estimate

_CHANGES = np.arange(-20, 21, 2.5) / 100
_BOUNDS: dict[int, Literal["or lower", "or higher"]] = {-1: "or lower", 1: "or higher"}
_USUAL_CHANGES = (-0.1, -0.05, 0.05, 0.1)


@dataclass(frozen=True)
class Forecast:
    """The forecast for an average period at one price."""

    price: float
    units: Estimate
    share: Estimate | None
    profit: Estimate
    """This is revenue if no cost is known."""
    profit_change: Estimate
    chance_of_gain: float
    extrapolated: bool
    """True if the price lies outside the range of those in the table."""


@dataclass(frozen=True)
class Scenario:
    asked: tuple[Forecast, ...]
    curve: tuple[Forecast, ...]
    best_price: Estimate
    """The most profitable price within the curve's range."""
    best_price_bound: Literal["or lower", "or higher"] | None = None
    """This is set if the best price lies at an end of the curve, and so may lie beyond it."""


@dataclass(frozen=True)
class Response:
    sellers: tuple[str, ...]
    periods: int
    price: float
    """Today's price, which is the last in the table."""
    cost: float | None
    identified: bool
    reason: str | None = None
    """Why the effect of price is not identified. If this is set, there are no estimates."""
    elasticity: Estimate | None = None
    """The percentage change in units for 1% on the price, at today's prices."""
    cross_elasticities: dict[str, Estimate] = field(default_factory=dict)
    price_sensitivity: Estimate | None = None
    """Logit's α for this seller, which is 1/μ."""
    share_of: str | None = None
    scenarios: dict[str, Scenario] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    checks: Checks | None = None
    warnings: tuple[str, ...] = ()
    """The checks that disagree with the fit. The intervals do not allow for these."""


def respond(history: History, prices: Sequence[float] = (), seed: int = 0) -> Response:
    """Forecast a curve and the given `prices`, which default to 5% and 10% either way."""
    history = _usable(history)
    model, today = Model(history), history.prices[-1]
    if not all(today[0] / 10 <= price <= today[0] * 10 for price in prices):
        raise InputError(f"--price must be from a tenth to ten times today's, {today[0]:g}")
    unidentified = Response(
        history.sellers, len(history.prices), float(today[0]), history.cost, identified=False
    )
    if reason := identification.before_fitting(model):
        return replace(unidentified, reason=reason, notes=history.notes)
    if rivals := fit_rivals(history):
        model = Model(history, np.array([rival.sensitivity for rival in rivals]))
    fit = fit_demand(model, np.random.default_rng(seed))
    if reason := identification.after_fitting(model, fit.own_effects):
        return replace(unidentified, reason=reason, notes=history.notes)
    markets = Markets(fit.demands, rivals, today)
    effects = fit.demands.sensitivity * today
    shares = markets.shares(today)
    elasticity = _estimate(-effects[:, 0] * (1 - shares[:, 0]))
    share_of = "the market" if history.size is not None else "all sellers' sales"
    rough = elasticity.low < 3 * elasticity.high
    asked = list(prices) or [_rounded(today[0] * (1 + change)) for change in _USUAL_CHANGES]
    has_share = history.size is not None or bool(rivals)
    cautions = identification.cautions(history, rough=rough, has_share=has_share)
    usual = fit.demands.sensitivity[:, 0] * model.mean_prices[0] * (1 - fit.demands.shares[:, 0])
    checks = check_fit(model, _estimate(-usual))
    return replace(
        unidentified,
        identified=True,
        elasticity=elasticity,
        cross_elasticities={
            name: _estimate(effects[:, seat] * shares[:, seat])
            for seat, name in enumerate(history.sellers)
            if seat
        },
        price_sensitivity=_estimate(fit.demands.sensitivity[:, 0]),
        share_of=share_of if has_share else None,
        scenarios={
            name: _scenario(model, markets, answer, asked)
            for name, answer in markets.answers.items()
        },
        notes=(*history.notes, *cautions),
        checks=checks,
        warnings=tuple(disagreements(checks)),
    )


def _usable(history: History) -> History:
    """Drop the rivals about whom the history says nothing."""
    if history.size is not None and (history.units.sum(axis=1) > history.size).any():
        raise InputError("the market's size must be at least the units sold in every period")
    sees_all = history.units.shape[1] > 1
    kept = (
        np.asarray(history.units.any(axis=0)) if sees_all else identification.moved(history.prices)
    )
    kept[0] = True
    if kept.all():
        return history
    names = np.array(history.sellers, dtype=object)
    cause = "sold nothing" if sees_all else "never changed price"
    note = (
        f"Left out, as they {cause}, so that their pull cannot be told: {', '.join(names[~kept])}."
    )
    return replace(
        history,
        sellers=tuple(names[kept]),
        prices=history.prices[:, kept],
        units=history.units[:, kept] if sees_all else history.units,
        notes=(*history.notes, note),
    )


def _scenario(
    model: Model, markets: Markets, answer: Callable[[float], Floats], asked: Sequence[float]
) -> Scenario:
    history, today = model.history, float(markets.today[0])
    cost, seen = history.cost or 0.0, history.prices[:, 0]
    profit_today = (today - cost) * markets.units(markets.today)
    profits = {}

    def forecast(price: float) -> Forecast:
        prices = answer(price)
        units, share = markets.units(prices), None
        if history.size is not None:
            share = _estimate(markets.shares(prices)[:, 0])
        elif markets.rivals:
            share = _estimate(markets.share_of_sales(prices))
        profits[price] = (price - cost) * units
        change = profits[price] - profit_today if price != today else 0 * units
        return Forecast(
            price,
            _estimate(units),
            share,
            _estimate(profits[price]),
            _estimate(change),
            float((np.sum(change[1:] > 0) + 0.5) / len(change)) if price != today else 0.0,
            extrapolated=not seen.min() <= price <= seen.max(),
        )

    reach = max(1, *(abs(price / today - 1) / _CHANGES[-1] for price in asked))
    grid = today * (1 + _CHANGES * np.where(_CHANGES < 0, min(reach, 4.5), reach))
    made = {price: forecast(price) for price in dict.fromkeys([*grid.tolist(), *asked])}
    best = _peaks(grid, np.array([profits[price] for price in grid.tolist()]))
    curve = tuple(made[price] for price in grid.tolist())
    bound = _BOUNDS.get(int(best[0] >= grid[-1]) - int(best[0] <= grid[0]))
    return Scenario(tuple(made[price] for price in asked), curve, _estimate(best), bound)


def _peaks(grid: Floats, profits: Floats) -> Floats:
    """Return each draw's best price, on a spline through its [price, draw] profits."""
    from scipy.interpolate import CubicSpline

    fine = np.linspace(grid[0], grid[-1], 401)
    return np.asarray(fine[CubicSpline(grid, profits)(fine).argmax(axis=0)])


def _estimate(values: Floats) -> Estimate:
    """Make an estimate from the best fit's value followed by the draws' values."""
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return Estimate(float(values[0]), float(min(low, values[0])), float(max(high, values[0])))


def _rounded(price: float) -> float:
    return float(f"{price:.4g}") if price < 1 else round(float(price), 2)
