"""Who decides by the rule alone: minimal winning coalitions, and two indices of power.

A party *swings* a coalition that wins with it and loses without. Banzhaf's index counts swings.
Shapley and Shubik's weighs each by the orders of joining in which that party would tip the vote.
"""

from math import comb

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.planner.groups.tally import Tally


def minimal_coalitions(tally: Tally, present: int | None = None) -> list[int]:
    """List the minimal winning coalitions among those `present`, the smallest first."""
    every = np.arange(len(tally.wins), dtype=np.int16)
    wins = tally.wins if present is None else tally.passes(every, np.full_like(every, present))
    minimal = wins & (_swings(tally, wins) == _members(tally)).all(axis=0)
    found = np.flatnonzero(minimal).tolist()
    return sorted(found, key=lambda each: (each.bit_count(), tally.seats_in(each)))


def banzhaf(tally: Tally) -> Points:
    swings = _swings(tally, tally.wins).sum(axis=1)
    return np.asarray(swings / swings.sum())


def shapley_shubik(tally: Tally) -> Points:
    orders = np.array([max(size, 1) * comb(tally.seats, size) for size in range(tally.seats + 1)])
    return np.asarray(_swings(tally, tally.wins) @ (1 / orders[_members(tally).sum(axis=0)]))


def _members(tally: Tally) -> NDArray[np.bool_]:
    """Return a [seat, coalition] mask of membership."""
    return np.arange(len(tally.wins)) & tally.bits[:, None] > 0


def _swings(tally: Tally, wins: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return a [seat, coalition] mask of swings."""
    return np.asarray(wins & ~wins[np.arange(len(wins)) & ~tally.bits[:, None]])
