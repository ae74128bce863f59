"""Rank tenders, periods and groups of firms, so that an investigator knows where to start."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from socialrl.audit.bids.bidders import regulars
from socialrl.audit.bids.shapes import lower_bound
from socialrl.audit.bids.tenders import Tenders
from socialrl.audit.ranking import Stretch, ranks_among, stretches
from socialrl.files.panel import Floats

_ESTIMATE_WEIGHT = 1 / 3
_MOST_FIRMS, _MOST_GROUPS, _FEWEST_MEETINGS = 150, 5, 5
_USUALLY = 0.7


@dataclass(frozen=True)
class Group:
    bidders: tuple[str, ...]
    tenders: int
    """The tenders in which its first two members both bid."""
    rank: float
    evidence: str


def tender_ranks(tenders: Tenders, baseline: Tenders | None = None) -> Floats:
    """Rank tenders from 0 to 1 by how close their bids are, and how poor the best is.

    Two bids are often close by chance and ten are not, so closeness is a chi-squared probability.
    """
    from scipy.stats import chi2

    usual = baseline or tenders
    typical = max(float(np.median(usual.variation)), 1e-6)

    def closeness(each: Tenders) -> Floats:
        freedom = (~np.isnan(each.bids)).sum(axis=1) - 1
        ratio = np.maximum(each.variation / typical, 1e-6) ** 2
        return np.asarray(-chi2.logcdf(freedom * ratio, freedom).clip(-1e6))

    def scores(each: Tenders) -> Floats:
        found = ranks_among(closeness(each), closeness(usual))
        if (known := usual.markups[~np.isnan(usual.markups)]).size:
            dear = np.where(np.isnan(each.markups), found, ranks_among(each.markups, known))
            found = found + _ESTIMATE_WEIGHT * dear
        return found

    return ranks_among(scores(tenders), scores(usual))


def ranked_periods(tenders: Tenders, ranks: Floats) -> Iterator[Stretch]:
    names = tenders.dates or tenders.names
    for part in stretches(ranks):
        inside, outside = tenders.variation[part], np.delete(tenders.variation, part)
        evidence = (
            f"In {len(inside):,} tenders, bids usually varied by {np.median(inside):.1%}, against "
            f"{np.median(outside):.1%} at other times."
        )
        first, last = part.start, part.stop - 1
        yield Stretch(names[first], names[last], (first, last), float(ranks[part].mean()), evidence)


def ranked_groups(tenders: Tenders, ranks: Floats) -> Iterator[Group]:
    """Find the pairs whose meetings rank highest, each with the firms that usually join them."""
    if not tenders.named:
        return
    seats = np.array(regulars(tenders, _MOST_FIRMS))
    present = ~np.isnan(tenders.bids[:, seats])
    meetings = present.T.astype(np.float64) @ present
    candidates = np.triu((meetings >= _FEWEST_MEETINGS) & (meetings < 0.9 * len(ranks)), 1)
    pairs = [
        (lower_bound(ranks[present[:, a] & present[:, b]]), a, b)
        for a, b in np.argwhere(candidates)
    ]
    taken: list[set[int]] = []
    for bound, a, b in sorted(pairs, reverse=True):
        if bound <= ranks.mean() or len(taken) == _MOST_GROUPS:
            return
        if any(a in members or b in members for members in taken):
            continue
        met = present[:, a] & present[:, b]
        members = [*dict.fromkeys([a, b, *np.flatnonzero(present[met].mean(axis=0) >= _USUALLY)])]
        taken.append(set(members))
        won = np.isin(np.nanargmin(tenders.logs[met], axis=1), seats[members]).sum()
        evidence = (
            f"They met in {met.sum():,} tenders and bid best in {won:,}. Bids there usually varied "
            f"by {np.median(tenders.variation[met]):.1%}, against "
            f"{np.median(tenders.variation[~met]):.1%} elsewhere."
        )
        names = tuple(tenders.bidders[seat] for seat in seats[members])
        yield Group(names, int(met.sum()), float(ranks[met].mean()), evidence)
