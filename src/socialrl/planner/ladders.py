"""The search for the best ladder of concessions."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile.model import Need
from socialrl.planner.position import Position
from socialrl.planner.sampling import Indices
from socialrl.planner.simulator import Ladders, Simulator

_CAUTION: dict[Need, float] = {"low": 0, "normal": 3, "high": 15}
"""The percentage of my gain that I would give up to cut the risk of no deal by one point."""
_SAFETY: dict[Need, float] = {"low": 0, "normal": 0.93, "high": 0.98}
"""The least chance of a deal, once an acceptable offer is on the table."""
_ANCHOR_BONUS = 0.1
"""For a first figure beyond all that I guess they might give, since my guess may be too modest."""
_LARGEST_STEP = 0.4
"""As a share of the room, or of my gain if that is more. A larger step exposes a bluff."""
_LENGTH, _REFINEMENTS = 4, 5
_OPENINGS, _DEPTHS, _QUICK_DEPTHS = 10, (0.1, 0.35, 0.65, 1.0), (0.3, 0.8)
_STRIDES = np.array([0.5 / (_OPENINGS - 1), 0.15, 0.2, 0.1])
_LOWEST, _HIGHEST = np.array([0, 0, 0.2, 0]), np.array([1, 1, 0.85, 1])


@dataclass(frozen=True)
class Trials:
    """Ladders, each played against the same people. The arrays are [ladder, person]."""

    ladders: Ladders
    gains: Points
    kept: Points
    """The chance of a deal that keeps the search's reserve."""
    deals: Points


class Search:
    """A ladder's *shape* is four shares: how high it opens, how far down it goes, how each
    concession compares with the one before, and how far short of its next offer it will settle.
    """

    def __init__(self, position: Position, need: Need, people: int, reserve: float = 0.0) -> None:
        self._position, self._need, self._reserve = position, need, reserve
        self.simulator = Simulator(position, people)
        situation, gains = position.situation, position.rungs.gains
        self._room = situation.stakes.room * situation.stakes.rate
        # They are sure to afford anything under the lowest ceiling, but may not care to.
        floor = position.ceilings.min() - self._room
        self._floor = gains[0] if position.in_hand >= 0 else max(gains[0], floor)
        self._floor = max(self._floor, min(reserve, gains[-1]))
        self._last = float(position.mine.gains.max(initial=-np.inf))
        least = max(self._floor, self._last - self._largest_step(np.array(self._last)))
        self._openings = (min(least, gains[-1]) if position.my_turn else gains[-1]), gains[-1]
        left = (position.offers_left + (1 if position.my_turn else 2)) // 2
        self._length = int(np.clip(left, 1, _LENGTH)) if np.isfinite(left) else _LENGTH
        may_anchor = not (position.offers or situation.habits.rational) and self._length > 1
        self._anchors = may_anchor & (gains > position.ceilings.max() + situation.trifle)

    def run(self, *, quick: bool = False) -> Trials:
        """Try a grid of shapes, then move the best one in ever smaller steps."""
        heights, depths = np.ones(1), _QUICK_DEPTHS if quick else _DEPTHS
        if self._position.my_turn:
            marks = self._position.ceilings.max(), *self._position.rungs.gains[self._anchors][:1]
            heights = np.linspace(0, 1, _OPENINGS)
            heights = np.append(heights, np.interp(marks, self._openings, [0, 1]))
        shapes = np.array(list(product(heights, depths, [0.6], [0.05])))
        ladders = self._ladders(shapes)
        outcomes = self.simulator.outcomes(ladders, self._reserve)
        trials = Trials(ladders, *outcomes)
        moves = np.vstack([np.eye(4), -np.eye(4), [[1, 1, 0, 0], [-1, -1, 0, 0]]]) * _STRIDES
        for refinement in range(0 if quick else _REFINEMENTS):
            best = shapes[self.scores(trials).argmax()]
            nearby = np.clip(best + moves * 0.6**refinement, _LOWEST, _HIGHEST)
            more = self.simulator.outcomes(self._ladders(nearby), self._reserve)
            shapes, outcomes = np.vstack([shapes, nearby]), np.hstack([outcomes, more])
            trials = Trials(self._ladders(shapes), *outcomes)
        return trials

    def scores(self, trials: Trials, people: Indices | slice = slice(None)) -> Points:
        """Score each ladder by the sure gain that it is as good as."""
        columns = trials.gains, trials.kept, trials.deals
        gain, kept, chance = (each[:, people].mean(axis=1) for each in columns)
        first = trials.ladders.rungs[:, 0]
        bonus = _ANCHOR_BONUS * self._anchors[first] - 1e-9 * first  # a tie goes to the quicker
        sure = gain * np.exp(bonus - _CAUTION[self._need] * (1 - kept))
        unsafe = chance < _SAFETY[self._need] * (self._position.in_hand >= 0)
        last = (chance - 2) * np.abs(gain).max()
        return np.asarray(np.select([unsafe, gain > 0], [last, sure], gain))

    def _largest_step(self, start: Points) -> Points:
        position = self._position
        most = _LARGEST_STEP * np.maximum(self._room, start - max(position.in_hand, 0))
        most = np.where(position.situation.habits.rational, np.inf, most)
        # With only a few packages to choose from, the next one down is always within reach.
        most = np.maximum(most, np.diff(position.rungs.gains).max(initial=0))
        return np.asarray(np.minimum(most, position.progress.concession))

    def _ladders(self, shapes: Points) -> Ladders:
        height, depth, ratio, slack = shapes.T
        gains, (lowest, highest) = self._position.rungs.gains, self._openings

        def at_least(levels: Points) -> np.ndarray:
            return np.minimum(np.searchsorted(gains, levels - 1e-9 * self._room), len(gains) - 1)

        rungs = [at_least(lowest + height * (highest - lowest))]
        first = gains[rungs[0]]
        most = self._largest_step(first)
        most = np.where(first < self._last, np.minimum(self._last - first, most), most)
        steps = ratio[:, None] ** np.arange(self._length - 1)
        drops = steps / steps.sum(axis=1, keepdims=True) * (depth * (first - self._floor))[:, None]
        for level, drop in zip((first[:, None] - drops.cumsum(axis=1)).T, drops.T, strict=True):
            held = gains[rungs[-1]]
            rungs.append(at_least(np.minimum(np.maximum(level, held - most), held)))
            most = np.minimum(most, np.maximum(held - gains[rungs[-1]], drop))
        ladders = np.stack(rungs, axis=1)
        following = gains[np.append(ladders[:, 1:], ladders[:, -1:], axis=1)]
        short = self._position.situation.trifle + slack[:, None] * self._room
        return Ladders(ladders, following - short)
