"""Run every screen on each market in a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from socialrl.audit.prices.breaks import structural_break
from socialrl.audit.prices.parallel import lockstep, parallel_movement
from socialrl.audit.prices.series import Series
from socialrl.audit.prices.variance import cost_pass_through, low_variance
from socialrl.audit.screens import Conclusion, Screen, overall, run_screens, verdict_of
from socialrl.files import InputError, Sheet
from socialrl.files.columns import Chosen, read_columns, split_by
from socialrl.files.panel import PANEL_ROLES, carried_forward, panel_of

FEWEST_PERIODS = 20
_LEAST_COVERAGE = 0.7
_SCREENS = {
    "variance": (low_variance, "costs that were calm and high at once, or a price cap"),
    "pass_through": (
        cost_pass_through,
        "long contracts, or a cost that is a small part of the price",
    ),
    "parallel_movement": (parallel_movement, "a new shared supplier, price list or pricing tool"),
    "lockstep": (
        lockstep,
        "a tax, a wholesale price or a maker's list price that changes now and then",
    ),
    "structural_break": (
        structural_break,
        "a jump in cost, tax or demand, or a seller that came or went",
    ),
}
# From `python benchmarks/screens.py calibrate`.
THRESHOLDS = {
    "variance": 4.03,
    "pass_through": 2.45,
    "parallel_movement": 4.01,
    "lockstep": 0.3,
    "structural_break": 6.77,
}


@dataclass(frozen=True)
class MarketAudit:
    name: str
    verdict: Conclusion
    screens: tuple[Screen, ...]
    notes: tuple[str, ...]
    series: Series


@dataclass(frozen=True)
class PriceAudit:
    verdict: Conclusion
    markets: tuple[MarketAudit, ...]


def screen_prices(series: Series) -> tuple[Screen, ...]:
    short = f"Needs at least {FEWEST_PERIODS} periods."
    enough = len(series.periods) >= FEWEST_PERIODS
    return run_screens(series, _SCREENS, THRESHOLDS, None if enough else short)


def audit_prices(path: Path, columns: Chosen | None = None) -> PriceAudit:
    sheets = split_by(read_columns(path, PANEL_ROLES, columns), "market")
    markets = tuple(_audit_market(name, sheet) for name, sheet in sheets.items())
    return PriceAudit(overall([market.verdict for market in markets]), markets)


def _audit_market(name: str, sheet: Sheet) -> MarketAudit:
    panel = panel_of(sheet, PANEL_ROLES)
    prices, sellers = panel.prices(), np.array(panel.sellers, dtype=object)
    present = (~np.isnan(prices)).mean(axis=0)
    if not present.any():
        raise InputError(f"{sheet.path}: has no prices{name and f' for {name}'}")
    kept = present >= _LEAST_COVERAGE * present.max()
    cost = carried_forward(panel.by_period("cost")) if "cost" in sheet.columns else None
    cost = None if cost is None or np.isnan(cost).any() else cost
    series = Series(panel.periods, list(sellers[kept]), carried_forward(prices[:, kept]), cost)
    screens = screen_prices(series)
    notes = _notes(series, list(sellers[~kept]), int(np.isnan(prices[:, kept]).sum()))
    return MarketAudit(name, verdict_of(screens), screens, tuple(notes), series)


def _notes(series: Series, left_out: list[str], gaps: int) -> Iterator[str]:
    if left_out:
        yield f"Left out, with prices for too few periods: {', '.join(left_out[:10])}."
    if gaps:
        yield f"Missing prices, each taken to be the one before: {gaps:,}."
    if series.cost is None:
        yield (
            "With no column of cost, a jump in cost looks like a cartel. Add one, or prices from a "
            "comparable market, with --column cost=HEADING."
        )
    yield (
        "Sellers that collude throughout, and still follow cost, look competitive here. "
        "If you have the pricing agent, run socialrl audit pricing on it."
    )
