"""The packages that a plan considers, however many there are."""

import math
from dataclasses import dataclass

import numpy as np

from socialrl.deal import NumericIssue, Outcome, Points
from socialrl.deal.analysis import undominated
from socialrl.dealfile import Deal
from socialrl.planner.beliefs import Beliefs
from socialrl.planner.sampling import Indices
from socialrl.planner.stakes import Stakes

_MOST_LISTED = 40_000
_AMOUNTS, _COARSE = 240, 60
_ALONG_THE_FRONT, _FOR_EACH_WORLD = 100, 8


@dataclass(frozen=True)
class Packages:
    deal: Deal
    points: Points
    gains: Points
    """My gains. They are negative past my limit, and −∞ where a must-have is broken."""

    @classmethod
    def of(cls, deal: Deal, points: Points) -> "Packages":
        gains, within = deal.my_gains(points), deal.me.tolerates(deal.me.utility(points))
        return cls(deal, points, np.where(within, np.maximum(gains, 0), gains))

    def __len__(self) -> int:
        return len(self.gains)

    def take(self, rows: Indices | np.ndarray | list[int]) -> "Packages":
        return Packages(self.deal, self.points[rows], self.gains[rows])

    def __add__(self, other: "Packages") -> "Packages":
        points, gains = np.vstack([self.points, other.points]), np.append(self.gains, other.gains)
        return Packages(self.deal, points, gains)

    def terms(self, index: int | np.integer) -> Outcome:
        return self.deal.space.decode(self.points[index])


def ceilings_of(my_gains: Points, their_gains: Points) -> Points:
    """Return the most that they could give me in each world, which is negative with no zone."""
    worst = min(my_gains[np.isfinite(my_gains)].min(initial=0.0), -1e-9)
    return np.asarray(np.where(their_gains >= 0, np.maximum(my_gains, worst), worst).max(axis=1))


def candidates(few: Beliefs, stakes: Stakes) -> Packages:
    """List packages, the best for me first. The main term is finest where a deal is in reach."""
    deal, space, main = few.deal, few.deal.space, stakes.column
    others = [column for column in range(len(space.issues)) if column != main]
    most = _MOST_LISTED if main is None else _MOST_LISTED // _COARSE
    listable = math.prod(space.issues[column].size for column in others) <= most
    points = space.grid(others) if listable else _climbed(few)
    if main is not None:
        points[:, main] = 0
        points = np.unique(points, axis=0)
        points = _with_amounts(points, main, _amounts(few, points, main, stakes.room))
    found = Packages.of(deal, points)
    return found.take(np.argsort(-found.gains, kind="stable"))


def shortlist(pool: Packages, theirs: Points) -> Packages:
    """Choose the packages that are efficient on average or in a world of `theirs`."""
    usable = np.flatnonzero(np.isfinite(pool.gains))
    if pool.deal.space.amount or len(usable) <= _AMOUNTS:
        return pool.take(np.arange(len(pool)) if len(pool) <= 2 * _AMOUNTS else [*usable, 0])
    mine, theirs = pool.gains[usable], theirs[:, usable]
    kept = [_along_front(mine, theirs.mean(axis=0), _ALONG_THE_FRONT)]
    kept += [_along_front(mine, world, _FOR_EACH_WORLD) for world in theirs]
    return pool.take(usable[np.unique(np.concatenate(kept))])


def varied(deal: Deal, points: Points, column: int) -> Points:
    """Run one issue of each point through its options, giving [point, option, issue]."""
    issue = deal.space.issues[column]
    if isinstance(issue, NumericIssue):
        options = _round_steps(issue, issue.low, issue.high, _COARSE)
    else:
        options = issue.at(np.arange(issue.size))
    return _with_amounts(points, column, options).reshape(len(points), len(options), -1)


def _with_amounts(points: Points, column: int, amounts: Points) -> Points:
    copies = np.repeat(points, len(amounts), axis=0)
    copies[:, column] = np.tile(amounts, len(points))
    return copies


def _amounts(few: Beliefs, others: Points, column: int, room: float) -> Points:
    """Pick round amounts, closing in on those between an ambitious offer of theirs and of mine."""
    deal, issue = few.deal, few.deal.space.issues[column]
    assert isinstance(issue, NumericIssue)
    some, low, high = others[:: 1 + len(others) // 40], issue.low, issue.high
    whole = _round_steps(issue, low, high, _COARSE)
    for _ in range(4):
        amounts = _round_steps(issue, low, high, _COARSE)
        points = _with_amounts(some, column, amounts)
        theirs = few.gains(points)
        past_both = np.minimum(-deal.worths(points), theirs.min(axis=0) - room)
        apart = np.maximum(np.maximum(-theirs.max(axis=0) - room, past_both), 0)
        apart = apart.reshape(len(some), -1).min(axis=0)
        near = np.flatnonzero(apart == apart.min())
        low, high = amounts[max(near[0] - 1, 0)], amounts[min(near[-1] + 1, len(amounts) - 1)]
    fine = _round_steps(issue, low, high, max(min(_MOST_LISTED // len(others), _AMOUNTS), _COARSE))
    if not deal.space.amount:
        return fine
    return np.unique(np.concatenate([whole, fine, deal.me.steps_around_limit(issue)[:, 0]]))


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
    return issue.at(np.unique([first, *steps, last]))


def _along_front(mine: Points, theirs: Points, count: int) -> Indices:
    """Pick points along the Pareto front, mostly where both sides gain, and its two ends."""
    front = undominated(np.stack([mine, theirs], axis=1))[::-1]
    gains = mine[front]
    reach = min(1.5 * gains[theirs[front] >= 0].max(initial=0), gains[-1])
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
        for column in 3 * list(range(len(deal.space.issues))):
            flat = best.reshape(-1, best.shape[-1])
            mine, theirs = (
                x.reshape(len(best), -1) for x in (deal.my_gains(flat), one.gains(flat))
            )
            choices = (blends * mine + (1 - blends) * theirs).argmax(axis=1)
            leaders = best[np.arange(len(blends)) % len(best), choices]
            best = varied(deal, leaders, column)
        found += [varied(deal, leaders, column) for column in range(len(deal.space.issues))]
    return np.unique(np.concatenate([x.reshape(-1, x.shape[-1]) for x in found]), axis=0)
