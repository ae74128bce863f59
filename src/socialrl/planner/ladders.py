"""Ladders of concessions, and the search for the best one."""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from socialrl.deal import Points
from socialrl.planner.packages import ceilings_of
from socialrl.planner.simulator import NONE, Indices, Simulator, Talks, take
from socialrl.strategy.choices import ACCEPT, LEAVE

Shapes = Points
"""Each row is a ladder: first gain, last gain, exponent, length, and the share it settles for."""
_OPENINGS = (0.15, 0.3, 0.5, 0.7, 0.85, 0.97)
_ROOM = 0.05
_FLOORS = (0.0, 0.15, 0.3, 0.5, 0.7)


@dataclass(frozen=True)
class Ladders:
    """A player that follows one ladder for each negotiation in the batch, or one for all."""

    simulator: Simulator
    rungs: Indices  # [ladder, rung]
    settles: Points  # [ladder]
    start: int
    """How many offers had been made before the first rung."""

    def __call__(self, talks: Talks) -> Indices:
        gains = self.simulator.packages.gains
        climbed = sum(talks.seats[self.start :])
        rung = self.rungs[:, min(climbed, self.rungs.shape[1] - 1)]
        rung = np.where((talks.best != NONE) & (gains[talks.best] >= gains[rung]), talks.best, rung)
        standing = np.where(talks.standing == NONE, -np.inf, gains[talks.standing])
        can_offer = self.simulator.can_offer(talks) & (gains[rung] >= 0)
        enough = np.where(can_offer, self.settles * np.maximum(gains[rung], 0), 0)
        return np.where(standing >= enough, ACCEPT, np.where(can_offer, rung, LEAVE))

    def only(self, rows: Indices | list[int]) -> Self:
        return type(self)(self.simulator, self.rungs[rows], self.settles[rows], self.start)


@dataclass(frozen=True)
class Trials:
    """Ladders, each played in the same sample of negotiations."""

    ladders: Ladders
    gains: Points  # [ladder, negotiation]

    @property
    def best(self) -> Ladders:
        return self.ladders.only([self.leader])

    @property
    def leader(self) -> int:
        """Of ladders that do about equally well, the one that leaves most room to concede."""
        first, last = np.maximum(
            self.ladders.simulator.packages.gains[self.ladders.rungs[:, [0, -1]]], 0
        ).T
        room = np.maximum(first - last, 0) / np.maximum(first, 1e-12)
        return int((self.gains.mean(axis=1) * (1 + _ROOM * room)).argmax())


class Search:
    """A search over ladders, for a batch of negotiations in which it is my turn."""

    def __init__(self, simulator: Simulator, talks: Talks, sample: int) -> None:
        self._simulator, self._talks = simulator, take(talks, slice(sample))
        mine, theirs = simulator.packages.gains, simulator.their_gains[talks.world[:2000]]
        # A concession is never taken back, unless it went past my limit.
        last, least = talks.my_last, mine[mine >= 0].min(initial=np.inf)
        top = simulator.most_to_ask if last is None else mine[last].min()
        self.rungs = _efficient(np.where(mine <= max(top, least), mine, -1), theirs.mean(axis=0))
        ceilings = ceilings_of(mine, theirs)
        self._ceilings = ceilings[ceilings >= 0] if (ceilings >= 0).any() else np.zeros(1)
        remaining = simulator.deadline[talks.world] - len(talks.offers)
        self._lengths = sorted(
            {max((int(n) + 1) // 2, 1) for n in (remaining.min(), remaining.max())}
        )

    def level(self, quantile: float) -> float:
        """Return the gain that they could not give me in this share of the worlds with a zone."""
        return float(np.quantile(self._ceilings, quantile))

    def between(self, first: float, last: float) -> Ladders:
        """Build an evenly spaced ladder between two quantiles."""
        return self._ladders(
            np.array([[self.level(first), self.level(last), 1, self._lengths[0], 0.9]])
        )

    def run(self, first: int | None = None) -> Trials:
        """Search a coarse grid, then a finer one around its best. `first` fixes the first rung."""
        openings = [*map(self.level, _OPENINGS), 1.25 * self.level(1)]
        floors = [0.0, *map(self.level, _FLOORS[1:])]
        grid = product(openings, floors, [0.8], self._lengths, [0.9])
        coarse = np.array([shape for shape in grid if shape[1] <= shape[0]])
        coarse_gains = self.try_out(self._ladders(coarse, first), self._talks)
        high, low, _, length, _ = coarse[Trials(self._ladders(coarse, first), coarse_gains).leader]
        nudges = 0.08 * self.level(0.97) * np.array([-1, 0, 1])
        fine = np.array(
            [
                *product(high + nudges, low + nudges, [0.8], [length], [0.9]),
                *product([high], [low], [0.5, 0.8, 1.5], [length], [0.6, 0.8, 1.0]),
            ]
        )
        fine_gains = self.try_out(self._ladders(fine, first), self._talks)
        return Trials(
            self._ladders(np.concatenate([coarse, fine]), first),
            np.concatenate([coarse_gains, fine_gains]),
        )

    def refine(self, ladder: Ladders, talks: Talks) -> Ladders:
        """Move the first rung along the packages for as long as that helps in all of `talks`."""
        gains = self._simulator.packages.gains
        for stride in (4, 2, 1, 1) if ladder.rungs.shape[1] == 1 else (2,):
            at = int(np.searchsorted(gains[self.rungs], gains[ladder.rungs[0, 0]]))
            firsts = self.rungs[np.clip(at + stride * np.array([0, -1, 1]), 0, len(self.rungs) - 1)]
            tries = ladder.only([0, 0, 0])
            tries.rungs[:] = np.where(
                gains[tries.rungs] > gains[firsts, None], firsts[:, None], tries.rungs
            )
            tries.rungs[:, 0] = firsts
            ladder = Trials(tries, self.try_out(tries, talks)).best
        return ladder

    def try_out(self, ladders: Ladders, talks: Talks) -> Points:
        """Play each ladder in each negotiation, and return the gains as [ladder, negotiation]."""
        ladder, row = np.divmod(np.arange(len(ladders.rungs) * len(talks.world)), len(talks.world))
        simulator, talks, player = self._simulator, take(talks, row), ladders.only(ladder)
        gains, playing = np.zeros(len(row)), np.arange(len(row))
        while len(playing):
            talks = simulator.step(talks, player(talks), mine=True)
            talks = simulator.step(talks, simulator.their_choice(talks), mine=False)
            gains[playing] = simulator.gains(talks)
            # Only the gains are wanted, so talks that are over need no more turns.
            live = np.flatnonzero(~talks.over)
            playing, talks, player = playing[live], take(talks, live), player.only(live)
        return gains.reshape(len(ladders.rungs), -1)

    def _ladders(self, shapes: Shapes, first: int | None = None) -> Ladders:
        high, low, exponent, length, settles = shapes.T[:, :, None]
        gains = self._simulator.packages.gains
        high = high if first is None else np.full_like(high, gains[first])
        time = np.minimum(np.arange(self._lengths[-1]) / np.maximum(length - 1, 1), 1)
        levels = high - np.maximum(high - low, 0) * time**exponent
        rungs = self.rungs[
            np.minimum(np.searchsorted(gains[self.rungs], levels), len(self.rungs) - 1)
        ]
        if first is not None:
            rungs[:, 0] = first
        return Ladders(self._simulator, rungs, settles[:, 0], len(self._talks.offers))


def _efficient(mine: Points, theirs: Points) -> Indices:
    """Return the Pareto-efficient packages within my limit, the worst for me first."""
    order = np.lexsort((-theirs, -mine))
    order = order[mine[order] >= 0] if (mine >= 0).any() else order[:1]
    record = np.maximum.accumulate(theirs[order])
    return order[np.diff(record, prepend=-np.inf) > 0][::-1]
