"""The search for the best ladder of concessions."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile.model import Need
from socialrl.planner.position import Position
from socialrl.planner.simulator import Ladders, Simulator

_CAUTION: dict[Need, float] = {"low": 0, "normal": 1, "high": 4}
"""A ladder's score is its expected gain, times its chance of a deal to this power."""
_SAFETY: dict[Need, float] = {"low": 0, "normal": 0.93, "high": 0.98}
"""The least chance of a deal, once an acceptable offer is on the table."""
_LENGTH = 4
_OPENINGS, _DEPTHS = 10, (0.1, 0.35, 0.65, 1.0)
_STRIDES = np.array([0.5 / (_OPENINGS - 1), 0.15, 0.2, 0.1])
_LOWEST, _HIGHEST = np.array([0, 0, 0.2, 0]), np.array([1, 1, 0.85, 1])


@dataclass(frozen=True)
class Trials:
    """Ladders, each played against the same people. The arrays are [ladder, person]."""

    ladders: Ladders
    gains: Points
    deals: Points


class Search:
    """A ladder's *shape* is four shares: how high it opens, how far down it goes, how each
    concession compares with the one before, and how far short of its next offer it will settle.
    """

    def __init__(self, position: Position, need: Need, people: int) -> None:
        self._position, self._need = position, need
        self.simulator = Simulator(position, people)
        stakes, gains = position.situation.stakes, position.rungs.gains
        self._room = stakes.room * stakes.rate
        self._floor = max(gains[0], position.ceilings.min() - self._room)
        self._last = float(position.mine.gains.max(initial=-np.inf))
        least = max(self._floor, self._last - position.progress.concession)
        self._openings = (min(least, gains[-1]) if position.my_turn else gains[-1]), gains[-1]
        left = (position.offers_left + (1 if position.my_turn else 2)) // 2
        self._length = int(np.clip(left, 1, _LENGTH)) if np.isfinite(left) else _LENGTH

    def run(self, refinements: int) -> Trials:
        """Try a grid of shapes, then move the best one in ever smaller steps."""
        heights = np.linspace(0, 1, _OPENINGS) if self._position.my_turn else [1.0]
        shapes = np.array(list(product(heights, _DEPTHS[-self._length * 3 + 2 :], [0.6], [0.1])))
        gains, deals = self.simulator.outcomes(self._ladders(shapes))
        moves = np.vstack([np.eye(4), -np.eye(4), [[1, 1, 0, 0], [-1, -1, 0, 0]]]) * _STRIDES
        for refinement in range(refinements):
            best = shapes[self.scores(gains, deals).argmax()]
            nearby = np.clip(best + moves * 0.6**refinement, _LOWEST, _HIGHEST)
            more_gains, more_deals = self.simulator.outcomes(self._ladders(nearby))
            shapes = np.vstack([shapes, nearby])
            gains, deals = np.vstack([gains, more_gains]), np.vstack([deals, more_deals])
        return Trials(self._ladders(shapes), gains, deals)

    def scores(self, gains: Points, deals: Points) -> Points:
        """Score each ladder by the sure gain that it is as good as."""
        gain, chance = gains.mean(axis=1), deals.mean(axis=1)
        scores = np.minimum(gain * chance ** _CAUTION[self._need], gain)
        unsafe = chance < _SAFETY[self._need] * (self._position.in_hand >= 0)
        return np.where(unsafe, (chance - 2) * np.abs(gain).max(), scores)

    def _ladders(self, shapes: Points) -> Ladders:
        height, depth, ratio, slack = shapes.T
        gains, (lowest, highest) = self._position.rungs.gains, self._openings

        def at_least(levels: Points) -> np.ndarray:
            return np.minimum(np.searchsorted(gains, levels - 1e-9 * self._room), len(gains) - 1)

        rungs = [at_least(lowest + height * (highest - lowest))]
        first = gains[rungs[0]]
        most = np.full(len(shapes), self._position.progress.concession)
        most = np.where(first < self._last, np.minimum(self._last - first, most), most)
        steps = ratio[:, None] ** np.arange(self._length - 1)
        drops = steps / steps.sum(axis=1, keepdims=True) * (depth * (first - self._floor))[:, None]
        for level, drop in zip((first[:, None] - drops.cumsum(axis=1)).T, drops.T, strict=True):
            held = gains[rungs[-1]]
            rungs.append(at_least(np.minimum(np.maximum(level, held - most), held)))
            most = np.minimum(most, np.maximum(held - gains[rungs[-1]], drop))
        ladders = np.stack(rungs, axis=1)
        following = gains[np.append(ladders[:, 1:], ladders[:, -1:], axis=1)]
        return Ladders(ladders, following - slack[:, None] * self._room)
