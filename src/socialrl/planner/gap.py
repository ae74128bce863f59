"""Where no deal can pay: how far apart the two sides are, and what would close the gap."""

import numpy as np

from socialrl.planner.packages import ceilings_of
from socialrl.planner.results import Gap, Shift
from socialrl.planner.situation import Situation

_FARTHEST = 200.0
"""How far a guess may be pushed, in widths of its own range."""


def find_gap(situation: Situation) -> Gap:
    deal, packages = situation.deal, situation.packages
    kindest = int(np.lexsort((situation.their_gains.max(axis=1), situation.ceilings))[-1])
    open_to_them = np.where(situation.their_gains[kindest] >= 0, packages.gains, -np.inf)
    if not np.isfinite(open_to_them).any():  # their limit lies outside the ranges in the file
        within = packages.gains >= 0
        if not within.any():
            return Gap(0.0, None, ())
        nearest = int(np.where(within, situation.their_gains[kindest], -np.inf).argmax())
        size = float(-situation.their_gains[kindest, nearest] - packages.gains[nearest])
        return Gap(max(size, 0.0), packages.terms(nearest), tuple(_shifts(situation, kindest)))
    size = float(-open_to_them.max())
    mine = Shift("my walk-away point", deal.me.reservation, deal.me.reservation - size)
    return Gap(size, packages.terms(open_to_them.argmax()), (mine, *_shifts(situation, kindest)))


def _shifts(situation: Situation, kindest: int) -> list[Shift]:
    """For each guess, the nearest value past its range at which a zone opens."""
    deal, packages, world = situation.deal, situation.packages, situation.talks.world[kindest]
    reaches = np.geomspace(0.005, _FARTHEST, 600)
    tried = np.stack([1 + reaches, -reaches], axis=1).ravel()
    found = []
    for column, guess in enumerate(deal.guesses):
        quantiles = np.tile(situation.beliefs.quantiles[world], (len(tried), 1))
        quantiles[:, column] = tried
        theirs = deal.their_gains(quantiles, packages.points) + situation.beliefs.shift[world]
        if (opens := ceilings_of(packages.gains, theirs) >= 0).any():
            needed = tried[opens.argmax()]
            before, after = guess.at(np.array([np.clip(needed, 0, 1), needed])).tolist()
            found.append((opens.argmax(), Shift(guess.name, before, after)))
    return [shift for _, shift in sorted(found, key=lambda pair: pair[0])]
