"""How the others vote and what they propose, in every world.

A party's *continuation value* is its mean gain if each party were as likely to get its own best
passable package, as in Baron and Ferejohn's game, one step deep. A party votes for what meets its
demand, which starts near that value and falls as time runs out.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points, Utility
from socialrl.dealfile import ME, Style
from socialrl.dealfile.utilities import MustHave
from socialrl.planner.groups.beliefs import Beliefs
from socialrl.planner.groups.tally import Coalitions, Tally
from socialrl.planner.results import Package
from socialrl.planner.sampling import NONE, Indices

# Assumed, not fitted: first and last demand as shares of the continuation value, and the exponent.
_DEMAND_CURVES: dict[Style, tuple[tuple[float, float], ...]] = {
    "rational": ((0, 0), (0, 0), (1, 1)),
    "soft": ((0.2, 0.7), (0, 0), (0.4, 1)),
    "human": ((0.5, 1.3), (-0.8, 0.2), (0.7, 3)),
    "tough": ((1, 1.8), (0, 0.5), (2, 6)),
}
_MISJUDGEMENT = 0.1
"""The spread of a proposer's error about another's demand, as a share of that one's best."""


class VoterModel:
    def __init__(
        self,
        beliefs: Beliefs,
        tally: Tally,
        points: Points,
        deadline: Indices,
        rng: np.random.Generator,
    ) -> None:
        self.group, self.tally, self.points = beliefs.group, tally, points
        self.gains = beliefs.gains(points)  # [seat, world, package]
        self._deadline, self._rng = deadline, rng
        self._backed, self._refused = beliefs.record()
        willing = tally.coalition(self.gains >= 0)
        self.passable = tally.wins[willing]  # [world, package], if nobody held out
        self.passable_without_me = tally.wins[willing & ~tally.bits[ME]]
        self._continuation, self._best = self._prospects()
        low, high = np.array([_DEMAND_CURVES[style] for style in self.group.styles]).T[..., None]
        self._demand_curve = np.maximum(rng.uniform(low, high, (3, *self._continuation.shape)), 0)

    @cached_property
    def my_gains(self) -> Points:
        """My gain from each package. Breaking a must-have counts as the worst loss of all."""
        gains, me = self.group.my_gains(self.points), self.group.me
        worths = [term for term in me.utility.terms if not isinstance(term, MustHave)]
        unbound = Utility(tuple(worths), me.utility.constant)(self.points) - me.reservation
        finite = unbound[np.isfinite(unbound)]
        loss = finite.min() if (finite < 0).any() else -max(finite.max(initial=0), 1e-9)
        return np.where(np.isfinite(gains), gains, loss)

    def package(self, index: int | np.integer) -> Package:
        point = self.points[index]
        gain, passable = self.group.my_gains(point), self.passable[:, index].mean()
        return Package(self.group.space.decode(point), float(gain), float(passable))

    def demands(self, round: int) -> NDArray[np.float32]:
        """Return [seat, world] demands that fit past votes. Mine is as the others estimate it."""
        first, last, exponent = self._demand_curve
        now, final = len(self.group.talks), self._deadline - 1
        time = np.where(round < final, round / np.maximum(final, 1), 1)
        demands = self._continuation * (last + (first - last) * (1 - time**exponent))
        left = np.clip((final - round) / np.maximum(final - now, 1), 0, 1)
        demands = np.maximum(demands, 1.05 * np.maximum(self._refused, 0) * left)
        return np.asarray(np.minimum(demands, np.maximum(self._backed, 0)), dtype=np.float32)

    def turnout(self, proposer: int) -> Coalitions:
        """Draw who takes part in one vote, in each world."""
        chances = np.array(self.group.turnouts)[:, None]
        present = self.tally.coalition(self._rng.random(self._continuation.shape) < chances)
        return present | self.tally.of({proposer, ME})

    def proposal(self, seat: int, demands: NDArray[np.float32], worlds: Indices) -> Indices:
        """Choose its best package among those that look safe to pass, else likely, else all.

        It knows the others better than I do, but misjudges them unless it is rational.
        """
        gains, demands = self.gains[:, worlds], demands[:, worlds]
        doubt = _MISJUDGEMENT * self._best[:, worlds] * (self.group.styles[seat] != "rational")
        doubt[seat] = 0
        judged = np.maximum(demands + doubt * self._rng.normal(size=doubt.shape), 0)
        own = np.where(gains[seat] >= demands[seat, :, None], gains[seat], -np.inf)
        choice = np.where(np.isfinite(own).any(axis=1), own.argmax(axis=1), NONE)
        for bar in (judged, judged + doubt):
            ayes = self.tally.coalition(gains >= bar.astype(np.float32)[..., None])
            passing = np.where(self.tally.wins[ayes], own, -np.inf)
            choice = np.where(np.isfinite(passing).any(axis=1), passing.argmax(axis=1), choice)
        proposals = np.full(len(self._deadline), NONE)
        proposals[worlds] = choice
        return proposals

    def _prospects(self) -> tuple[Points, Points]:
        """Return each party's continuation value and best passable gain, as [seat, world]."""
        worlds, anything = np.arange(len(self.passable)), self.passable.any(axis=1)
        firsts = [np.where(self.passable, gains, -np.inf).argmax(axis=1) for gains in self.gains]
        shares = np.stack([self.gains[:, worlds, first] for first in firsts])
        continuation, best = shares.mean(axis=0), shares.max(axis=0)
        return np.maximum(continuation, 0) * anything, np.maximum(best, 0) * anything
