"""What one party can work out alone, without listing a large space."""

import numpy as np

from socialrl.deal.issues import NumericIssue, Points, Space
from socialrl.deal.scenario import Party

_MOST_LISTED = 20_000
_SAMPLED = 4000
_STEPS_TRIED = 257
_LOWEST_BID = 0.3
"""As a share of the buyer's limit. Nobody takes a lower bid for an offer."""


def candidates(space: Space, party: Party) -> Points:
    """Outcomes of every worth from the party's best down, in an order that favours no option."""
    if space.amount is not None:
        return _amounts(space.amount, party)
    rng = np.random.default_rng(0)
    points = space.grid() if space.size <= _MOST_LISTED else _around_the_best(space, party, rng)
    return points[rng.permutation(len(points))]


def ideal(space: Space, party: Party) -> Points:
    points = candidates(space, party)
    return np.asarray(points[party.utility(points).argmax()])


def priorities(space: Space, party: Party, around: Points) -> Points:
    """Each issue's share of what is at stake: how far it alone can move the worth of `around`."""
    worths = (party.utility(_varied(space, around, n)) for n in range(len(space.issues)))
    stakes = np.array([np.ptp(w[np.isfinite(w)]) if np.isfinite(w).any() else 0.0 for w in worths])
    return np.asarray(stakes / stakes.sum() if stakes.any() else stakes + 1 / len(stakes))


def _varied(space: Space, point: Points, column: int) -> Points:
    """The point itself, then copies that run through one issue's steps."""
    issue = space.issues[column]
    steps = np.linspace(0, issue.size - 1, min(issue.size, _STEPS_TRIED)).astype(np.int64)
    points = np.tile(point, (len(steps) + 1, 1))
    points[1:, column] = issue.at(steps)
    return points


def _amounts(issue: NumericIssue, party: Party) -> Points:
    """Steps from one end of the range to the limit, which may leave only a sliver of it."""
    extremes = issue.at(np.array([0, issue.size - 1]))
    ends = np.concatenate([extremes, party.steps_around_limit(issue)[:, 0]])
    within = ends[party.tolerates(party.utility(ends[:, None]))]
    first, last = (within.min(), within.max()) if len(within) > 1 else extremes
    at_low, at_high = party.utility(extremes[:, None])
    if at_low > at_high and 0 <= issue.low <= 0.01 * last:  # a price that starts from nothing
        first = max(first, _LOWEST_BID * last)
    steps = (np.linspace(first, last, 1001) - issue.low) / issue.step
    return issue.at(np.unique(steps.round().astype(np.int64)))[:, None]


def _around_the_best(space: Space, party: Party, rng: np.random.Generator) -> Points:
    """Climb to the best outcome, then stray from it by degrees."""
    sample = space.sample(rng, _SAMPLED)
    best = sample[party.utility(sample).argmax()]
    for column in 3 * list(range(len(space.issues))):
        trials = _varied(space, best, column)
        best = trials[party.utility(trials).argmax()]
    strays = rng.random(sample.shape) < np.linspace(0, 1, _SAMPLED)[:, None]
    return np.unique(np.where(strays, sample, best), axis=0)
