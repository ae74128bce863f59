"""All that a plan knows before the talks, so that any turn of them starts from the same draws."""

from collections.abc import Sequence

import numpy as np

from socialrl.deal import Outcome, Points
from socialrl.dealfile import Deal, PastOffer
from socialrl.planner.beliefs import draw_beliefs
from socialrl.planner.packages import Packages, candidates, shortlist
from socialrl.planner.stakes import measure_stakes
from socialrl.strategy.counterpart import draw_people, habits_of

WORLDS = 4000
_TRIFLE, _HAIR = 0.05, 1e-4
_RESERVE_QUANTILES = (0.1, 0.8)


class Situation:
    def __init__(self, deal: Deal, history: Sequence[PastOffer], seed: int) -> None:
        seed = seed or deal.seed
        guesses, traits, errors, secret = np.random.default_rng(seed).spawn(4)
        self.reserve_quantile = secret.uniform(*_RESERVE_QUANTILES) if seed else None
        """`Position.reserve` explains it. Everyone knows the seed 0, so that could hide nothing."""
        self.deal = deal
        self.beliefs = draw_beliefs(deal, history, WORLDS, guesses)
        self.habits = habits_of(deal.kind, deal.style)
        self.people = draw_people(self.habits, traits, WORLDS)
        self.stakes = measure_stakes(self.beliefs)
        self.errors = errors.exponential(self.stakes.room / 3, WORLDS)
        """How far off the guesses are in each world, should the talks prove them wrong."""
        self.trifle = _TRIFLE * self.stakes.room * self.stakes.rate * (not self.habits.rational)
        """To press a person for less than this is to be petty."""
        self._few = self.beliefs.thinned(16)
        self._pool = candidates(self._few, self.stakes)
        theirs = self._few.gains(self._pool.points)
        self._appeal = theirs.mean(axis=0)
        self.packages = shortlist(self._pool, theirs)
        self.their_gains = self.beliefs.gains(self.packages.points)  # [world, package]
        self.reach = self.their_gains[:, self.packages.gains >= 0].max(axis=1, initial=-np.inf)
        """[world]: the most that they can gain within my limit."""
        self.thresholds: dict[str, tuple[Outcome, float] | None] = {}
        """Those found so far, since every branch of a step asks for the same one."""
        self._fronts: dict[bytes, Packages] = {}

    def front(self, opening: Points | None) -> Packages:
        """Return the packages worth proposing, the worst for me first."""
        key = b"" if opening is None else opening.tobytes()
        if key not in self._fronts:
            appeal = self._appeal if opening is None else self._appeal - self._friction(opening)
            order = np.lexsort((-appeal, -self._pool.gains))
            record = np.maximum.accumulate(appeal[order])
            better = record > np.append(-np.inf, record[:-1]) + 1e-9 * self.stakes.room
            better &= np.isfinite(self._pool.gains[order])
            rows = order[better][::-1]
            self._fronts[key] = self._steady(self._pool.take(rows), appeal[rows])
        return self._fronts[key]

    def _steady(self, front: Packages, appeal: Points) -> Packages:
        """Drop packages that are on the front only as they fall between steps of the main term.

        Otherwise side terms would jump about from one offer to the next.
        """
        if self.stakes.column is None or not front or not np.isfinite(appeal).all():
            return front
        sides = np.delete(front.points, self.stakes.column, axis=1)
        _, which, counts = np.unique(sides, axis=0, return_inverse=True, return_counts=True)
        liked = appeal + _HAIR * self.stakes.room * counts[which] / len(front)  # to break ties
        best = np.full(len(front), -np.inf)
        for rows in (which == kind for kind in np.flatnonzero(counts > 1)):
            along = np.interp(front.gains, front.gains[rows], liked[rows], -np.inf, -np.inf)
            best = np.maximum(best, along)
        return front.take(liked >= best - 1e-9 * self.stakes.room)

    def _friction(self, opening: Points) -> Points:
        """Count against a package that asks a lot on one side term, such as a huge bonus.

        Their worths are guesses, and a large change to any but the main term needs approval.
        """
        friction, start = np.zeros(len(self._pool)), self._few.gains(opening[None]).mean()
        if self.stakes.column is None or not np.isfinite(start):
            return friction
        for column in set(range(len(opening))) - {self.stakes.column}:
            values, which = np.unique(self._pool.points[:, column], return_inverse=True)
            changed = np.where(np.arange(len(opening)) == column, values[:, None], opening)
            cost = start - self._few.gains(changed).mean(axis=0)
            friction += np.clip(cost, 0, self.stakes.room)[which] ** 2 / self.stakes.room
            friction += _HAIR * self.stakes.room * (values != opening[column])[which]
        return friction
