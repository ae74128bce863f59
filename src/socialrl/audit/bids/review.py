"""Run every screen on a table of bids, and describe each tender."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from socialrl.audit.bids import bidders, shapes
from socialrl.audit.bids.ranking import Group, ranked_groups, ranked_periods, tender_ranks
from socialrl.audit.bids.tenders import Tenders, read_tenders
from socialrl.audit.ranking import FEWEST_IN_BASELINE, Stretch, in_range
from socialrl.audit.screens import Conclusion, Screen, raised, run_screens, verdict_of
from socialrl.files import InputError
from socialrl.files.columns import Chosen
from socialrl.files.panel import Floats
from socialrl.files.reading import Reading
from socialrl.files.table_reader import is_table

_SCREENS = {
    "variance": (
        shapes.low_variation,
        "a standard product, or a published estimate that all bid close to",
    ),
    "gap": (
        shapes.wide_gaps,
        "a firm that is much the nearest to each site, or losers who all bid the ceiling",
    ),
    "structural_break": (shapes.structural_break, "a change in the kind of work, or in the rules"),
    "rotation": (bidders.rotation, "firms that are too busy to want more work after a win"),
    "close_pair": (bidders.close_pair, "one owner, one subcontractor, or neighbouring depots"),
}
# Each lies above what real competitive tenders score: `python benchmarks/real_tables.py`.
THRESHOLDS = {
    "variance": 280,
    "gap": 0.6,
    "structural_break": 4.18,
    "rotation": 0.56,
    "close_pair": 0.6,
}


@dataclass(frozen=True)
class TenderShape:
    tender: str
    bids: int
    winner: str
    variation: float
    gap: float
    """The gap between the two best bids, as a share of the best."""
    gap_rank: float | None
    """The share of unrigged tenders whose gap is smaller, relative to the losers' spread."""
    skew: float | None
    rank: float
    """The share of the market's tenders, or of the baseline's, that look less rigged."""
    against_estimate: float | None
    """The best bid, as a multiple of the estimate."""


@dataclass(frozen=True)
class BidAudit:
    verdict: Conclusion
    bidders: tuple[str, ...]
    screens: tuple[Screen, ...]
    tenders: tuple[TenderShape, ...]
    notes: tuple[str, ...]
    ranked_periods: tuple[Stretch, ...]
    ranked_groups: tuple[Group, ...]
    reading: Reading

    @property
    def ranked_tenders(self) -> list[TenderShape]:
        return sorted(self.tenders, key=lambda tender: (-tender.rank, tender.variation))


def screen_bids(tenders: Tenders, baseline: Tenders | None = None) -> tuple[Screen, ...]:
    few = f"Needs at least {shapes.FEWEST_TENDERS} tenders."
    enough = len(tenders.names) >= shapes.FEWEST_TENDERS
    thresholds = raised(THRESHOLDS, screen_bids(baseline)) if baseline else THRESHOLDS
    return run_screens(tenders, _SCREENS, thresholds, None if enough else few)


def audit_bids(
    path: Path,
    columns: Chosen | None = None,
    *,
    highest_wins: bool = False,
    baseline: str | None = None,
) -> BidAudit:
    """`baseline` is known to be competitive: a range `FIRST..LAST` of this table, or another."""
    tenders, reading = read_tenders(path, columns, highest_wins=highest_wins)
    usual = _baseline(baseline, tenders, columns, reading) if baseline else None
    screens, ranks = screen_bids(tenders, usual), tender_ranks(tenders, usual)
    notes = [
        "Ranks say where to look first, and are no lead: some tenders rank highest in any market.",
        "Most real rings raise no lead here. One that spreads its cover bids as competitors would, "
        "or whose members stay out of one another's tenders, looks competitive.",
    ]
    if usual:
        notes.insert(
            0,
            f"Ranks are against the baseline's {len(usual.names):,} tenders. Of this table's, "
            f"{(ranks > 0.95).mean():.0%} rank above 95% of them, where 5% is usual.",
        )
    return BidAudit(
        verdict_of(screens),
        tuple(tenders.bidders) if tenders.named else (),
        screens,
        tuple(_shapes(tenders, ranks)),
        tuple(notes),
        tuple(ranked_periods(tenders, ranks)),
        tuple(ranked_groups(tenders, ranks)),
        reading,
    )


def _baseline(typed: str, tenders: Tenders, columns: Chosen | None, reading: Reading) -> Tenders:
    if ".." in typed and not is_table(Path(typed.removesuffix(".gz"))):
        return tenders.only(in_range(typed, *filter(None, [tenders.names, tenders.dates])))
    usual, read = read_tenders(Path(typed), columns, highest_wins=tenders.highest_wins)
    if len(usual.names) < FEWEST_IN_BASELINE:
        raise InputError(f"--baseline {typed}: needs at least {FEWEST_IN_BASELINE} tenders")
    reading.note(f"The baseline: {' '.join(read.sentences())}")
    return usual


def _shapes(tenders: Tenders, ranks: Floats) -> Iterator[TenderShape]:
    gap_ranks = shapes.gap_ranks(tenders.logs)
    for row, logs in enumerate(tenders.logs):
        order = np.argsort(logs)[: (~np.isnan(logs)).sum()]
        bids, shaped = tenders.bids[row, order], len(order) >= 3
        estimate = np.nan if tenders.estimates is None else tenders.estimates[row]
        yield TenderShape(
            tenders.names[row],
            len(order),
            tenders.bidders[order[0]] if tenders.named else "",
            float(tenders.variation[row]),
            float(abs(bids[1] / bids[0] - 1)),
            float(gap_ranks[row]) if shaped else None,
            float(-shapes.negative_skew(bids[None])[0]) if shaped else None,
            float(ranks[row]),
            None if np.isnan(estimate) else float(bids[0] / estimate),
        )
