"""Search the outcomes from one party's preferences alone, without listing a large space."""

from functools import lru_cache

import numpy as np

from socialrl.deal.issues import Issue, NumericIssue, Points, Space
from socialrl.deal.scenario import Party

_MOST_LISTED = 20_000
_SAMPLED = 4000
_STEPS_TRIED = 257
LOWEST_BID = 0.3
"""The lowest bid, as a share of the buyer's limit. Nobody takes a lower one seriously."""


def candidates(space: Space, party: Party, lowest_bid: float = LOWEST_BID) -> Points:
    """Return outcomes of every worth from the best down, in an order that favours no option."""
    if space.amount is not None:
        return _amounts(space.amount, party, lowest_bid)
    if space.size <= _MOST_LISTED:
        return _shuffled_grid(space)
    rng = np.random.default_rng(0)
    points = _around_the_best(space, party, rng)
    return points[rng.permutation(len(points))]


def starts_from_nothing(space: Space, party: Party) -> bool:
    """Test whether the party pays a price whose range starts at about zero."""
    return space.amount is not None and _ends(space.amount, party)[2]


def ideal(space: Space, party: Party) -> Points:
    points = candidates(space, party)
    return np.array(points[party.utility(points).argmax()])


def priorities(space: Space, party: Party, around: Points) -> Points:
    """Weigh each issue by how far it alone can move the worth of `around`. The sum is 1."""
    worths = (party.utility(varied(space, around, n)) for n in range(len(space.issues)))
    stakes = np.array([np.ptp(w[np.isfinite(w)]) if np.isfinite(w).any() else 0.0 for w in worths])
    return np.asarray(stakes / stakes.sum() if stakes.any() else stakes + 1 / len(stakes))


@lru_cache(maxsize=16)
def _shuffled_grid(space: Space) -> Points:
    """This is cached because every party needs it, and many scenarios share one space."""
    points = space.grid()[np.random.default_rng(0).permutation(space.size)]
    points.flags.writeable = False
    return points


def varied(space: Space, point: Points, column: int) -> Points:
    """Return the point, followed by copies that run through one issue's steps."""
    tried = _values_tried(space.issues[column])
    points = point[None].repeat(len(tried) + 1, axis=0)
    points[1:, column] = tried
    return points


@lru_cache(maxsize=256)
def _values_tried(issue: Issue) -> Points:
    return issue.at(np.linspace(0, issue.size - 1, min(issue.size, _STEPS_TRIED)).astype(np.int64))


def _amounts(issue: NumericIssue, party: Party, lowest_bid: float) -> Points:
    """Return steps from one end of the range to the limit, however narrow that span is."""
    first, last, is_bid = _ends(issue, party)
    steps = np.linspace(max(first, lowest_bid * last) if is_bid else first, last, 1001) - issue.low
    return issue.at(np.unique((steps / issue.step).round().astype(np.int64)))[:, None]


def _ends(issue: NumericIssue, party: Party) -> tuple[float, float, bool]:
    """Return the least and most within the limit, and whether that is a price paid from zero up."""
    extremes = issue.at(np.array([0, issue.size - 1]))
    ends = np.concatenate([extremes, party.steps_around_limit(issue)[:, 0]])
    within = ends[party.tolerates(party.utility(ends[:, None]))]
    first, last = (within.min(), within.max()) if len(within) > 1 else extremes
    at_low, at_high = party.utility(extremes[:, None])
    return first, last, bool(at_low > at_high and 0 <= issue.low <= 0.01 * last)


def _around_the_best(space: Space, party: Party, rng: np.random.Generator) -> Points:
    """Hill-climb to the best outcome, then sample outcomes ever further from it."""
    sample = space.sample(rng, _SAMPLED)
    best = sample[party.utility(sample).argmax()]
    for column in 3 * list(range(len(space.issues))):
        trials = varied(space, best, column)
        best = trials[party.utility(trials).argmax()]
    strays = rng.random(sample.shape) < np.linspace(0, 1, _SAMPLED)[:, None]
    return np.unique(np.where(strays, sample, best), axis=0)
