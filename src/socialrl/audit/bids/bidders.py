"""Patterns among bidders: taking turns to win, and pairs whose bids keep together."""

from itertools import combinations

import numpy as np

from socialrl.audit.bids.shapes import surely_above
from socialrl.audit.bids.tenders import Tenders
from socialrl.audit.screens import Reading

_FEWEST = 8
_MOST_PAIRED = 30


def rotation(tenders: Tenders) -> Reading:
    """Whether the winner is the bidder who has waited longest."""
    last_won, ranks = np.full(len(tenders.bidders), -1), []
    for number, logs in enumerate(tenders.logs):
        winner, *tied = np.flatnonzero(logs == np.nanmin(logs))
        if tied:
            continue
        others = np.delete(last_won, winner)[~np.isnan(np.delete(logs, winner))]
        if (others != last_won[winner]).any():
            later = (others > last_won[winner]).sum() + (others == last_won[winner]).sum() / 2
            ranks.append((later + 0.5) / (len(others) + 1))
        last_won[winner] = number
    if len(ranks) < _FEWEST:
        return Reading(None, f"Needs at least {_FEWEST} tenders after some bidder has won.")
    finding = (
        f"The winner's wait since its last win ranked at {np.mean(ranks):.0%}, where 50% is usual."
    )
    return Reading(surely_above(np.array(ranks)), finding)


def close_pair(tenders: Tenders) -> Reading:
    """The two bidders whose bids keep most nearly one ratio, against the other pairs."""
    from scipy.stats import rankdata

    regulars = np.argsort(np.isnan(tenders.bids).sum(axis=0), kind="stable")[:_MOST_PAIRED]
    first, second = np.array(list(combinations(np.sort(regulars), 2))).T
    apart = np.abs(tenders.surprises[:, first] - tenders.surprises[:, second]).round(9)
    met = ~np.isnan(apart) & ((~np.isnan(apart)).sum(axis=1, keepdims=True) >= 3)
    if not len(pairs := np.flatnonzero(met.sum(axis=0) >= _FEWEST)):
        return Reading(None, f"Needs two bidders who met a third in at least {_FEWEST} tenders.")
    places = rankdata(np.where(met, apart, np.inf), axis=1)
    closeness = 1 - (places - 0.5) / np.maximum(met.sum(axis=1, keepdims=True), 1)
    errors = 1.5 + np.sqrt(np.log(len(pairs)))  # the best of many pairs looks close by chance
    score, pair = max((surely_above(closeness[met[:, n], n], errors), n) for n in pairs)
    finding = (
        f"{tenders.bidders[first[pair]]} and {tenders.bidders[second[pair]]} bid closer together "
        f"than {closeness[met[:, pair], pair].mean():.0%} of pairs, over {met[:, pair].sum()} tenders."
    )
    return Reading(score, finding)
