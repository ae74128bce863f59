"""Patterns among bidders: taking turns to be lowest, and pairs whose bids keep together."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from socialrl.audit.bids.shapes import lower_bound
from socialrl.audit.bids.tenders import Tenders
from socialrl.audit.screens import ScreenResult
from socialrl.files.panel import Floats

_FEWEST = 8
_NO_NAMES = ScreenResult(None, "Needs the bidders' names.")
_MOST_COMPARED, _LARGEST_RING = 12, 6


def rotation(tenders: Tenders) -> ScreenResult:
    """Test whether the best bid comes from whoever has waited longest, overall or in a group."""
    if not tenders.named:
        return _NO_NAMES
    everyone = list(range(len(tenders.bidders)))
    if len(waits := _waits(tenders.logs)) < _FEWEST:
        return ScreenResult(None, f"Needs at least {_FEWEST} tenders after some bidder has won.")
    found = [(lower_bound(waits), float(waits.mean()), everyone), *_rings(tenders)]
    score, wait, group = max(found)
    names = ", ".join(tenders.bidders[seat] for seat in group)
    finding = (
        f"Among {'all bidders' if group == everyone else names}, the winner had waited longer "
        f"for a win than about {wait:.0%} of the bidders, where 50% is usual."
    )
    return ScreenResult(score, finding)


def close_pair(tenders: Tenders) -> ScreenResult:
    """Find the two bidders whose bids stay closest to one ratio, compared with other pairs."""
    from scipy.stats import rankdata

    if not tenders.named:
        return _NO_NAMES
    first, second = np.array(list(combinations(regulars(tenders, 30), 2))).T
    apart = np.abs(tenders.residuals[:, first] - tenders.residuals[:, second]).round(9)
    met = ~np.isnan(apart) & ((~np.isnan(apart)).sum(axis=1, keepdims=True) >= 3)
    if not len(pairs := np.flatnonzero(met.sum(axis=0) >= _FEWEST)):
        return ScreenResult(
            None, f"Needs two bidders who met a third in at least {_FEWEST} tenders."
        )
    places = rankdata(np.where(met, apart, np.inf), axis=1)
    closeness = 1 - (places - 0.5) / np.maximum(met.sum(axis=1, keepdims=True), 1)
    errors = _errors_among(len(pairs))
    score, pair = max((lower_bound(closeness[met[:, n], n], errors), n) for n in pairs)
    shown = closeness[met[:, pair], pair]
    finding = (
        f"{tenders.bidders[first[pair]]} and {tenders.bidders[second[pair]]} bid closer together "
        f"than {shown.mean():.0%} of pairs, over {len(shown)} tenders."
    )
    return ScreenResult(score, finding)


def _rings(tenders: Tenders) -> Iterator[tuple[float, float, list[int]]]:
    """Grow groups from the pairs that take turns most, adding the best-fitting bidder."""
    firms = regulars(tenders, _MOST_COMPARED)
    groups = [list(pair) for pair in combinations(firms, 2)]
    errors = _errors_among(len(groups) * len(firms))
    while groups and len(groups[0]) <= min(len(tenders.bidders) - 1, _LARGEST_RING):
        tried = ((_waits(tenders.logs[:, group]), group) for group in groups)
        scored = sorted(
            (lower_bound(waits, errors), float(waits.mean()), group)
            for waits, group in tried
            if len(waits) >= _FEWEST
        )[-3:]
        yield from scored
        larger = {(*sorted([*g, n]),) for *_, g in scored for n in firms if n not in g}
        groups = list(map(list, sorted(larger)))


def _waits(logs: Floats) -> Floats:
    """Rank, from 0 to 1, how long each tender's best bidder had waited since its last win."""
    logs = logs[~np.isnan(logs).all(axis=1)]
    best = logs == np.fmin.reduce(logs, axis=1, keepdims=True)
    logs, best = (each[best.sum(axis=1) == 1] for each in (logs, best))
    last_best = np.maximum.accumulate(best * np.arange(1, len(best) + 1)[:, None], axis=0)
    before, present = last_best[:-1], ~np.isnan(logs[1:])
    own = before[best[1:]][:, None]
    later, alike = ((each & present).sum(axis=1) for each in (before > own, before == own))
    bids = present.sum(axis=1)
    return np.asarray(((later + alike / 2) / bids)[alike < bids])


def regulars(tenders: Tenders, most: int) -> list[int]:
    return sorted(np.argsort(np.isnan(tenders.bids).sum(axis=0), kind="stable")[:most].tolist())


def _errors_among(candidates: int) -> float:
    """Return the standard errors to clear. The best of many stands out by chance."""
    return 1.5 + float(np.sqrt(np.log(candidates)))
