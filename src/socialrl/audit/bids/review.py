"""Run every screen on a table of bids, and describe each tender."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from socialrl.audit.bids import bidders, shapes
from socialrl.audit.bids.tenders import Tenders, read_tenders
from socialrl.audit.screens import Conclusion, Screen, run_screens, verdict_of
from socialrl.files.columns import Chosen

_NEAREST = "a firm that is much the nearest to each site, or losers who all bid the ceiling"
_SCREENS = {
    "variance": (
        shapes.low_variation,
        "a standard product, or a published estimate that all bid close to",
    ),
    "gap": (shapes.wide_gaps, _NEAREST),
    "skew": (shapes.skewed_bids, _NEAREST),
    "structural_break": (shapes.structural_break, "a change in the kind of work, or in the rules"),
    "rotation": (bidders.rotation, "firms that are too busy to want more work after a win"),
    "close_pair": (bidders.close_pair, "one owner, one subcontractor, or neighbouring depots"),
}
# From `python benchmarks/screens.py calibrate`.
THRESHOLDS = {
    "variance": 74.67,
    "gap": 0.53,
    "skew": 0.52,
    "structural_break": 4.18,
    "rotation": 0.56,
    "close_pair": 0.54,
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


@dataclass(frozen=True)
class BidAudit:
    verdict: Conclusion
    bidders: tuple[str, ...]
    screens: tuple[Screen, ...]
    tenders: tuple[TenderShape, ...]
    notes: tuple[str, ...]


def screen_bids(tenders: Tenders) -> tuple[Screen, ...]:
    few = f"Needs at least {shapes.FEWEST_TENDERS} tenders."
    enough = len(tenders.names) >= shapes.FEWEST_TENDERS
    return run_screens(tenders, _SCREENS, THRESHOLDS, None if enough else few)


def audit_bids(
    path: Path, columns: Chosen | None = None, *, highest_wins: bool = False
) -> BidAudit:
    tenders, uncontested = read_tenders(path, columns, highest_wins=highest_wins)
    screens = screen_bids(tenders)
    notes = [f"Tenders left out, with fewer than two bids: {uncontested:,}."] * bool(uncontested)
    notes.append(
        "A ring that spreads its cover bids as competitors would, or whose members stay out of one "
        "another's tenders, looks competitive here."
    )
    return BidAudit(
        verdict_of(screens), tuple(tenders.bidders), screens, tuple(_shapes(tenders)), tuple(notes)
    )


def _shapes(tenders: Tenders) -> Iterator[TenderShape]:
    gap_ranks = shapes.ranks(tenders.logs, shapes.relative_gap)
    for row, logs in enumerate(tenders.logs):
        order = np.argsort(logs)[: (~np.isnan(logs)).sum()]
        bids, shaped = tenders.bids[row, order], len(order) >= 3
        yield TenderShape(
            tenders.names[row],
            len(order),
            tenders.bidders[order[0]],
            float(tenders.variation[row]),
            float(abs(bids[1] / bids[0] - 1)),
            float(gap_ranks[row]) if shaped else None,
            float(-shapes.negative_skew(bids[None])[0]) if shaped else None,
        )
