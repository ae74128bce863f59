"""Run every screen on each market in a table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from socialrl.audit.prices.breaks import structural_break
from socialrl.audit.prices.parallel import lockstep, parallel_movement
from socialrl.audit.prices.series import Series
from socialrl.audit.prices.variance import cost_pass_through, low_variance
from socialrl.audit.ranking import Stretch, in_range, ranks_among, stretches
from socialrl.audit.screens import Conclusion, Screen, overall, raised, run_screens, verdict_of
from socialrl.files import InputError, Sheet
from socialrl.files.columns import Chosen, plain_name, read_columns, split_by
from socialrl.files.panel import PANEL_ROLES, Floats, carried_forward, panel_of
from socialrl.files.reading import Reading, listed

Markets = dict[str, tuple[Series, list[str]]]
FEWEST_PERIODS = 20
_WIDE_SWING = 0.25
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
# From `python benchmarks/screens.py calibrate`. The two z scores run higher on real shelf prices.
THRESHOLDS = {
    "variance": 4.6,
    "pass_through": 2.45,
    "parallel_movement": 4.6,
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
    ranks: tuple[float, ...]
    """For each period, the share of the periods, or of the baseline's, with lower prices."""
    ranked_periods: tuple[Stretch, ...]


@dataclass(frozen=True)
class PriceAudit:
    verdict: Conclusion
    markets: tuple[MarketAudit, ...]
    reading: Reading


def screen_prices(series: Series, baseline: Series | None = None) -> tuple[Screen, ...]:
    short = f"Needs at least {FEWEST_PERIODS} periods."
    enough = len(series.periods) >= FEWEST_PERIODS
    thresholds = raised(THRESHOLDS, screen_prices(baseline)) if baseline else THRESHOLDS
    return run_screens(series, _SCREENS, thresholds, None if enough else short)


def audit_prices(
    path: Path, columns: Chosen | None = None, *, baseline: str | None = None
) -> PriceAudit:
    """`baseline` is known to be competitive: a range `FIRST..LAST` of periods, or a market."""
    sheet = read_columns(path, PANEL_ROLES, columns)
    read = {name: _series(name, each) for name, each in split_by(sheet, "market").items()}
    if baseline and ".." not in baseline:
        read, baseline = _against_market(read, baseline, sheet.reading), None
    markets = tuple(_audit_market(name, *each, baseline) for name, each in read.items())
    return PriceAudit(overall([market.verdict for market in markets]), markets, sheet.reading)


def _series(name: str, sheet: Sheet) -> tuple[Series, list[str]]:
    """Return a market's prices, and notes on what they lack."""
    panel = panel_of(sheet, PANEL_ROLES)
    prices, sellers = panel.prices(), np.array(panel.sellers, dtype=object)
    present = (~np.isnan(prices)).mean(axis=0)
    if not present.any():
        raise InputError(f"{sheet.path}: has no prices{name and f' for {name}'}")
    kept = present >= _LEAST_COVERAGE * present.max()
    cost = carried_forward(panel.by_period("cost")) if "cost" in sheet.columns else None
    cost = None if cost is None or np.isnan(cost).any() else cost
    notes = []
    if not kept.all():
        notes.append(f"Left out, with prices for too few periods: {listed(sellers[~kept])}.")
    if gaps := int(np.isnan(prices[:, kept]).sum()):
        notes.append(f"Missing prices, each taken to be the one before: {gaps:,}.")
    return Series(panel.periods, list(sellers[kept]), carried_forward(prices[:, kept]), cost), notes


def _against_market(read: Markets, typed: str, reading: Reading) -> Markets:
    """Let a competitive market's price stand for cost in the others."""
    name = {plain_name(each): each for each in read}.get(plain_name(typed))
    if name is None or len(read) < 2:
        raise InputError(
            f"--baseline {typed}: should be a range such as 2024-01..2024-12, or one of several "
            f"markets in the table: {listed(read) or 'it has no column of markets'}"
        )
    usual = read.pop(name)[0]
    level = dict(zip(usual.periods, np.median(usual.prices, axis=1), strict=True))
    reading.note(f"Prices in {name} stand for cost in the other markets.")
    for market, (series, notes) in read.items():
        cost = carried_forward(np.array([level.get(period, np.nan) for period in series.periods]))
        if np.isnan(cost).any():
            raise InputError(f"--baseline {typed}: shares no period with {market}")
        read[market] = replace(series, cost=cost), notes
    return read


def _audit_market(name: str, series: Series, notes: list[str], baseline: str | None) -> MarketAudit:
    known = in_range(baseline, series.periods) if baseline else np.full(len(series.periods), True)
    screens = screen_prices(series, series.only(known) if baseline else None)
    level = series.margins.mean(axis=1)
    ranks, verdict = ranks_among(level, level[known]), verdict_of(screens)
    parts = stretches(level)
    swing = np.expm1(level[parts[0]].mean() - level[parts[-1]].mean()) if parts else 0
    if verdict is Conclusion.NO_LEAD and series.cost is None and swing > _WIDE_SWING:
        verdict = Conclusion.CANNOT_TELL
        notes.append(
            f"Prices stood {swing:.0%} higher in some stretches than in others. Prices alone "
            "cannot tell whether a cartel and its price wars did that, or cost and demand."
        )
    ranked = tuple(_stretch(series, part, known, ranks) for part in parts)
    notes += _caveats(series)
    return MarketAudit(name, verdict, screens, tuple(notes), series, (*ranks.tolist(),), ranked)


def _stretch(series: Series, part: slice, known: NDArray[np.bool_], ranks: Floats) -> Stretch:
    level, (first, last) = series.margins.mean(axis=1), (part.start, part.stop - 1)
    evidence = (
        f"For {last - first + 1:,} periods, prices{'' if series.cost is None else ' net of cost'} "
        f"stood {np.expm1(level[part].mean() - np.median(level[known])):+.1%} against "
        f"{'their' if known.all() else 'the baseline’s'} median, and moved "
        f"{np.abs(series.changes[first:last]).mean():.1%} a period."
    )
    names = series.periods[first], series.periods[last]
    return Stretch(*names, (first, last), float(ranks[part].mean()), evidence)


def _caveats(series: Series) -> Iterator[str]:
    if series.cost is None:
        yield (
            "With no column of cost, a jump in cost looks like a cartel. Add one, or prices from a "
            "comparable market, with --column cost=HEADING."
        )
    yield (
        "Sellers that collude throughout, and still follow cost, look competitive here. "
        "If you have the pricing agent, run socialrl audit pricing on it."
    )
