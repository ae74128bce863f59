"""The outcomes that a seat considers offering, chosen by its own utility alone.

Only outcomes within the limit are listed. That is the mask which keeps every player inside it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from socialrl.deal import NumericIssue, Party, Points, Space
from socialrl.deal.issues import MOST_ISSUES
from socialrl.strategy.arrays import Array

SHORTLIST_SIZE = 128
NOTHING = -1.0
"""The gain of an empty place, a missing offer, or an outcome far past the limit."""
_MOST_LISTED = 20_000
_SAMPLED = 4000
_ODD_NUMBERS = np.random.default_rng(0).integers(2**64, size=MOST_ISSUES, dtype=np.uint64) | 1


class Offer(NamedTuple):
    """An outcome as one seat sees it."""

    position: Array
    """[issue]: a named option's index, or an amount as a share of its range."""
    gain: Array
    key: Array
    """Equal for equal outcomes."""


class Shortlist(NamedTuple):
    """Offers along the last axis, best first, then empty places."""

    positions: Array  # [issue, place]
    gains: Array  # [place]
    keys: Array  # [place]
    issue_shares: Array
    """[issue]: one over the number of issues, and 0 for padding."""
    numeric_share: Array
    length: Array


@dataclass(frozen=True)
class Outlook:
    """One party's scale-free reading of a space."""

    space: Space
    party: Party
    points: Points
    """The shortlisted outcomes, without padding."""
    span: float
    """The utility of a gain of 1."""

    def offers(self, points: Points) -> Offer:
        """Value any points. The limit is checked before anything is rounded to float32."""
        utility = self.party.utility(points)
        gain = (utility - self.party.reservation) / self.span
        within = self.party.tolerates(utility)
        gain = np.where(within, np.clip(gain, 0, 1), np.clip(gain, NOTHING, -1e-6))
        return Offer(positions_of(self.space, points), gain.astype(np.float32), keys_of(points))

    def shortlist(self, size: int = SHORTLIST_SIZE, issues: int | None = None) -> Shortlist:
        """As arrays, padded to `size` places and to a number of `issues`."""
        listed, count = len(self.points), len(self.space.issues)
        offers = self.offers(self.points)
        positions = np.zeros((issues or count, size), np.float32)
        gains, keys = np.full(size, NOTHING, np.float32), np.zeros(size, np.int32)
        positions[:count, :listed] = offers.position.T
        gains[:listed], keys[:listed] = offers.gain, offers.key
        shares = ((np.arange(issues or count) < count) / count).astype(np.float32)
        numeric = sum(isinstance(issue, NumericIssue) for issue in self.space.issues)
        return Shortlist(
            positions, gains, keys, shares, np.float32(numeric / count), np.int32(listed)
        )


def survey(space: Space, party: Party, size: int = SHORTLIST_SIZE) -> Outlook:
    """Shortlist up to `size` outcomes, spread from the party's best down to its limit."""
    points = _candidates(space, party)
    utility = party.utility(points)
    order = np.argsort(-utility, kind="stable")[: party.tolerates(utility).sum()]
    if len(order) > size:
        # With several issues, trades are found near the top, so more places go there.
        crowding = 1.0 if len(space.issues) == 1 else 1.5
        order = order[_spread(utility[order], size, crowding)]
    best = float(utility[order[0]]) if len(order) else party.reservation
    unit = max(abs(party.reservation), 1.0)
    span = best - party.reservation
    return Outlook(space, party, points[order], span if span > 1e-12 * unit else unit)


def positions_of(space: Space, points: Points) -> Array:
    numeric = [i if isinstance(i, NumericIssue) else None for i in space.issues]
    lows = [i.low if i else 0.0 for i in numeric]
    ranges = [(i.high - i.low or 1.0) if i else 1.0 for i in numeric]
    return ((points - lows) / ranges).astype(np.float32)


def keys_of(points: Points) -> Array:
    """A 32-bit hash of each point, and never 0, which marks an empty place."""
    bits = np.atleast_2d(points + 0.0).view(np.uint64)
    mixed = (bits ^ (bits >> 32)) * _ODD_NUMBERS[: bits.shape[1]]
    hashes = ((mixed ^ (mixed >> 29)) * _ODD_NUMBERS[-1]).sum(axis=1) >> 33
    return (hashes.astype(np.int32) | 1).reshape(points.shape[:-1])


def _spread(descending: Points, size: int, crowding: float) -> Array:
    """`size` different ranks, as near as they can be to evenly spaced utilities."""
    places = np.arange(size)
    depth = np.linspace(0, 1, size) ** crowding * (descending[0] - descending[-1])
    ranks = np.searchsorted(descending[0] - descending, depth)
    return np.minimum(np.maximum.accumulate(ranks - places), len(descending) - size) + places


def _candidates(space: Space, party: Party) -> Points:
    if space.amount is not None:
        return _amounts(space.amount, party)
    rng = np.random.default_rng(0)
    if space.size > _MOST_LISTED:
        return _around_the_best(space, party, rng)
    return rng.permutation(np.ascontiguousarray(space.grid()))  # so that ties favour no option


def _amounts(issue: NumericIssue, party: Party) -> Points:
    """Steps from one end of the range to the limit, which may leave only a sliver of it."""
    ends = np.concatenate(
        [issue.at(np.array([0, issue.size - 1])), party.steps_around_limit(issue)[:, 0]]
    )
    within = ends[party.tolerates(party.utility(ends[:, None]))]
    first, last = (within.min(), within.max()) if len(within) > 1 else ends[:2]
    steps = (np.linspace(first, last, _SAMPLED // 4) - issue.low) / issue.step
    return issue.at(np.unique(steps.round().astype(np.int64)))[:, None]


def _around_the_best(space: Space, party: Party, rng: np.random.Generator) -> Points:
    """For a space too large to list: climb to the best outcome, then stray from it by degrees."""
    sample = space.sample(rng, _SAMPLED)
    best = sample[party.utility(sample).argmax()]
    for _ in range(3):
        for column, issue in enumerate(space.issues):
            steps = np.linspace(0, issue.size - 1, min(issue.size, 257)).astype(np.int64)
            trials = np.tile(best, (len(steps) + 1, 1))
            trials[1:, column] = issue.at(steps)
            best = trials[party.utility(trials).argmax()]
    strays = rng.random(sample.shape) < np.linspace(0, 1, _SAMPLED)[:, None]
    return rng.permutation(np.unique(np.where(strays, sample, best), axis=0))
