"""The few hundred packages that anyone in a group might propose, however many there are."""

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.deal.analysis import undominated
from socialrl.dealfile import ME, GroupDeal
from socialrl.planner.groups.beliefs import Beliefs
from socialrl.planner.groups.outcomes import neighbours, outcomes
from socialrl.planner.groups.power import minimal_coalitions
from socialrl.planner.groups.tally import Tally

_FEW, _POOL = 750, 6000
_GENERATIONS = 6
_WORLDS = 64
_TARGETS, _MINE = 300, 40
_DEMANDS = (0.0, 0.1, 0.25)
"""Shares of their best gain that the others may hold out for."""


def choose_packages(
    beliefs: Beliefs, tally: Tally, rng: np.random.Generator
) -> tuple[Points, bool]:
    """Return the best and the named packages, and whether they are all that exist."""
    group = beliefs.group
    pool, complete = outcomes(group.space, group.budget, rng, _POOL)
    if pruned := len(pool) > _FEW:
        targets = _Targets(tally, rng)
        for generation in range(1 if complete else _GENERATIONS):
            if generation:
                pool = _with_neighbours(group, pool, rng)
            scaled = _scaled(beliefs.gains(pool, slice(_WORLDS)))
            pool = pool[np.union1d(targets.best(scaled), _likeliest(scaled, tally))]
    named = [group.space.encode(talk.terms) for talk in group.talks]
    return np.unique(np.vstack([pool, *named]), axis=0), not pruned


def _with_neighbours(group: GroupDeal, points: Points, rng: np.random.Generator) -> Points:
    parents = points[rng.integers(len(points), size=_POOL // 2)]
    children = neighbours(group.space, group.budget, parents, rng)
    return np.unique(np.vstack([points, children]), axis=0)


class _Targets:
    """Random targets, each a proposer, a coalition, a world and a degree of generosity."""

    def __init__(self, tally: Tally, rng: np.random.Generator) -> None:
        coalitions = rng.choice(minimal_coalitions(tally), _TARGETS)
        generosities = np.maximum(rng.uniform(-0.2, 1, _TARGETS), 0) ** 2
        self._targets = [
            (n % tally.seats, tally.seats_in(coalition), rng.integers(_WORLDS), generosities[n])
            for n, coalition in enumerate(coalitions.tolist())
        ]

    def best(self, scaled: NDArray[np.float32]) -> list[int]:
        found = []
        for proposer, members, world, generosity in self._targets:
            gains = scaled[:, world]
            least = gains[[proposer, *members]].min(axis=0)
            enough = min(generosity * least.max(), least.max())
            found.append(int(np.where(least >= enough, gains[proposer], -np.inf).argmax()))
        return found


def _likeliest(scaled: NDArray[np.float32], tally: Tally) -> NDArray[np.intp]:
    """Find, for each gain of mine, the package that passes in the most worlds."""
    found, mine = [], scaled[ME, 0]
    for demand in _DEMANDS:
        passes = tally.wins[tally.coalition(scaled >= demand) | tally.bits[ME]].mean(axis=0)
        front = undominated(np.stack([np.where(mine >= 0, mine, -np.inf), passes], axis=1))
        found.append(front[:: -(-len(front) // _MINE) or 1])
    return np.concatenate(found)


def _scaled(gains: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scale gains to shares of each party's best or, if that is small, of its range."""
    gains = np.maximum(gains, gains.min(where=np.isfinite(gains), initial=-1e-9))
    best = gains.max(axis=2, keepdims=True)
    spread = best - np.median(gains[:, :, :200], axis=2, keepdims=True)
    return np.asarray(gains / np.maximum(np.maximum(best, 0.1 * spread), 1e-12))
