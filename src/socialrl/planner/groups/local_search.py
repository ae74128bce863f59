"""Improve my next proposal by local search, where the packages were too many to list."""

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME
from socialrl.planner.groups.beliefs import Beliefs
from socialrl.planner.groups.outcomes import neighbours
from socialrl.planner.groups.risk import risk_adjusted
from socialrl.planner.groups.rounds import MyTurn, Worlds

_WORLDS, _KEPT, _TRIED, _GENERATIONS = 1000, 6, 200, 40
_PATIENCE = 8


def improve_proposal(
    beliefs: Beliefs, turn: MyTurn, among: Worlds, later: Points, rng: np.random.Generator
) -> Points:
    """Return a few packages that do at least as well on this turn as the best listed ones."""
    group, tally, worlds = beliefs.group, turn.model.tally, np.flatnonzero(among)[:_WORLDS]
    demands, present = turn.demands[:, worlds, None], turn.present[worlds, None]
    best = turn.model.points[np.argsort(-turn.worths(among, later))[:_KEPT]]
    records: list[float] = []
    for _ in range(_GENERATIONS):
        parents = best[rng.integers(len(best), size=_TRIED)]
        tried = np.vstack([best, neighbours(group.space, group.budget, parents, rng)])
        tried = np.unique(tried[group.my_gains(tried) >= 0], axis=0)
        ayes = tally.coalition(beliefs.gains(tried, worlds) >= demands) | tally.bits[ME]
        gains = np.where(tally.passes(ayes, present), group.my_gains(tried), later[worlds, None])
        worths = risk_adjusted(gains, group.need).mean(axis=0)
        best = tried[np.argsort(-worths)[:_KEPT]]
        records.append(worths.max())
        if records[-_PATIENCE:] == [records[-1]] * _PATIENCE:
            break
    return best
