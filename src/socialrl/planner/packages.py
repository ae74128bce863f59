"""The few hundred packages that a plan considers, however many there are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import NumericIssue, Outcome, Points
from socialrl.deal.analysis import undominated
from socialrl.dealfile.model import Deal
from socialrl.planner.beliefs import Beliefs

_MOST_LISTED = 40_000
_AMOUNTS, _COARSE = 240, 60
_WORLDS_CONSULTED = 16
_ALONG_THE_FRONT, _FOR_EACH_WORLD = 100, 8


@dataclass(frozen=True)
class Packages:
    deal: Deal
    points: Points
    gains: Points
    """My gains. They are negative past my limit, and −∞ where a must-have is broken."""

    def index(self, terms: Outcome) -> int:
        return int((self.points == self.deal.space.encode(terms)).all(axis=1).argmax())

    def terms(self, index: int | np.integer) -> Outcome:
        return self.deal.space.decode(self.points[index])


def ceilings_of(my_gains: Points, their_gains: Points) -> Points:
    """Return the most that they could give me in each world, which is negative with no zone."""
    worst = min(my_gains[np.isfinite(my_gains)].min(initial=0.0), -1e-9)
    return np.asarray(np.where(their_gains >= 0, np.maximum(my_gains, worst), worst).max(axis=1))


def choose_packages(beliefs: Beliefs, also: Points | None = None) -> Packages:
    """Choose efficient packages from their best to mine, any named in the talks, and `also`."""
    deal, few = beliefs.deal, beliefs.take(slice(_WORLDS_CONSULTED))
    amount = deal.space.amount
    chosen = _amounts(amount, beliefs.take(slice(500))) if amount else _efficient(few)
    named = [deal.space.encode(talk.terms)[None] for talk in deal.talks if talk.terms is not None]
    points = np.unique(
        np.concatenate([chosen, *named, chosen[:0] if also is None else also]), axis=0
    )
    gains, within = deal.my_gains(points), deal.me.tolerates(deal.me.utility(points))
    return Packages(deal, points, np.where(within, np.maximum(gains, 0), gains))


def _amounts(issue: NumericIssue, beliefs: Beliefs) -> Points:
    """Pick round amounts over the whole range, and finer ones where a deal is likely."""
    limit = beliefs.deal.me.steps_around_limit(issue)
    coarse = _round_steps(
        issue, issue.low, issue.high, _AMOUNTS if issue.size <= _AMOUNTS else _COARSE
    )
    open_to_deal = (beliefs.gains(coarse) >= 0).any(axis=0) & (beliefs.deal.my_gains(coarse) >= 0)
    near = np.concatenate([coarse[np.convolve(open_to_deal, [1, 1, 1], "full")[1:-1] > 0], limit])
    fine = _round_steps(issue, near.min(), near.max(), _AMOUNTS - _COARSE) if len(near) else limit
    return np.concatenate([coarse, fine, limit])


def _round_steps(issue: NumericIssue, low: float, high: float, most: int) -> Points:
    """Pick at most about `most` steps, 1, 2 or 5 times a power of ten apart."""
    first, last = (
        min(round((end - issue.low) / issue.step), issue.size - 1) for end in (low, high)
    )
    stride = next(
        s for power in range(20) for m in (1, 2, 5) if (s := m * 10**power) * most >= last - first
    )
    offset = -round(issue.low / issue.step) % stride
    steps = np.arange(first + (offset - first) % stride, last + 1, stride)
    return issue.at(np.unique([first, *steps, last]))[:, None]


def _efficient(few: Beliefs) -> Points:
    deal = few.deal
    points = deal.space.grid() if deal.space.size <= _MOST_LISTED else _climbed(few)
    mine = deal.my_gains(points)
    if not np.isfinite(mine).any():
        return points[:1]
    points, mine = points[np.isfinite(mine)], mine[np.isfinite(mine)]
    theirs = few.gains(points)
    kept = [_along_front(mine, theirs.mean(axis=0), _ALONG_THE_FRONT)]
    kept += [_along_front(mine, world, _FOR_EACH_WORLD) for world in theirs]
    return points[np.concatenate(kept)]


def _along_front(mine: Points, theirs: Points, count: int) -> NDArray[np.intp]:
    """Pick points along the Pareto front, mostly where both sides gain, and its two ends."""
    front = undominated(np.stack([mine, theirs], axis=1))[::-1]
    gains = mine[front]
    ceiling = gains[theirs[front] >= 0].max(initial=0)
    reach = min(1.5 * max(ceiling, 0.2 * gains[-1]), gains[-1])
    levels = np.concatenate(
        [np.linspace(0, reach, count), np.linspace(gains[0], gains[-1], count // 3)]
    )
    return front[np.minimum(np.searchsorted(gains, levels), len(front) - 1)]


def _climbed(few: Beliefs) -> Points:
    """Hill-climb a space too large to list, under many blends of my gain and theirs."""
    deal, rng = few.deal, np.random.default_rng(0)
    blends = np.linspace(0.01, 0.99, 15)[:, None]
    found = []
    for world in range(0, len(few.shift), 2):
        one, best = few.take(slice(world, world + 1)), deal.space.sample(rng, 2000)[None]
        best = np.repeat(best, len(blends), axis=0)
        for column in 3 * list(range(len(deal.space.issues))):
            flat = best.reshape(-1, best.shape[-1])
            mine, theirs = (
                x.reshape(len(blends), -1) for x in (deal.my_gains(flat), one.gains(flat))
            )
            leaders = best[
                np.arange(len(blends)), (blends * mine + (1 - blends) * theirs).argmax(axis=1)
            ]
            best = varied(deal, leaders, column)
        found += [varied(deal, leaders, column) for column in range(len(deal.space.issues))]
    return np.unique(np.concatenate([x.reshape(-1, x.shape[-1]) for x in found]), axis=0)


def varied(deal: Deal, points: Points, column: int) -> Points:
    """Run one issue of each point through its options, giving [point, option, issue]."""
    issue = deal.space.issues[column]
    if isinstance(issue, NumericIssue):
        options = _round_steps(issue, issue.low, issue.high, _COARSE)[:, 0]
    else:
        options = issue.at(np.arange(issue.size))
    copies = np.repeat(points[:, None], len(options), axis=1)
    copies[..., column] = options
    return copies
