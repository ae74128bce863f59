"""List, sample or perturb the outcomes that keep to the issues' steps and spend a budget exactly.

The work is done in steps above each issue's least amount. A budget's shares are the last issues.
"""

import math

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Budget, NumericIssue, Points, Space

Steps = NDArray[np.int64]


def outcomes(
    space: Space, budget: Budget | None, rng: np.random.Generator, most: int
) -> tuple[Points, bool]:
    """Return all outcomes and True or, if there are over `most`, a sample and False."""
    free, room, spare = _layout(space, budget)
    splits = _every_split(room, spare, most)
    if splits is not None and len(splits) * math.prod(free) <= most:
        index = np.indices([*free, len(splits)]).reshape(len(free) + 1, -1)
        return _points(space, np.hstack([index[:-1].T, splits[index[-1]]])), True
    steps = rng.integers(free or 1, size=(most, len(free)))
    return _points(space, np.hstack([steps, _some_splits(room, spare, rng, most)])), False


def neighbours(
    space: Space, budget: Budget | None, points: Points, rng: np.random.Generator
) -> Points:
    """Make one to three changes to each point, most of them small."""
    free, room, _ = _layout(space, budget)
    steps, tops = _steps(space, points), np.array([issue.size - 1 for issue in space.issues])
    for share in (1, 0.5, 0.25):
        rows = np.flatnonzero(rng.random(len(points)) < share)
        column = rng.integers(len(tops), size=len(rows))
        size = np.ceil(tops[column] * rng.random(len(rows)) ** 3).astype(np.int64)
        now = steps[rows, column]
        change = np.clip(size * rng.choice([-1, 1], len(rows)), -now, tops[column] - now)
        if len(room):  # what one share gains, another loses
            shared = column >= len(free)
            other = len(free) + rng.integers(len(room), size=len(rows))
            held = steps[rows, other]
            change = np.where(shared, np.clip(change, held - tops[other], held), change)
            steps[rows, other] -= change * shared
        steps[rows, column] += change
    return _points(space, steps)


def _layout(space: Space, budget: Budget | None) -> tuple[list[int], Steps, int]:
    """Return the other issues' sizes, the most steps in each share, and the steps to hand out."""
    first = budget.columns[0] if budget else len(space.issues)
    shares = [issue for issue in space.issues[first:] if isinstance(issue, NumericIssue)]
    spare = round((budget.total - sum(s.low for s in shares)) / shares[0].step) if budget else 0
    room = np.array([share.size - 1 for share in shares], dtype=np.int64)
    return [issue.size for issue in space.issues[:first]], room, spare


def _every_split(room: Steps, spare: int, most: int) -> Steps | None:
    splits = np.zeros((1, 0), dtype=np.int64)
    for share, top in enumerate(room):
        left = spare - splits.sum(axis=1)
        least = np.maximum(left - room[share + 1 :].sum(), 0)
        counts = np.minimum(left, top) - least + 1
        if counts.sum() > most:
            return None
        taken = np.arange(counts.sum()) + np.repeat(least - (counts.cumsum() - counts), counts)
        splits = np.column_stack([np.repeat(splits, counts, axis=0), taken])
    return splits


def _some_splits(room: Steps, spare: int, rng: np.random.Generator, count: int) -> Steps:
    """Sample splits from even to lopsided. Any remainder goes to the largest shares."""
    if not len(room):
        return np.zeros((count, 0), dtype=np.int64)
    weights = rng.gamma(rng.choice([0.2, 1, 8], (count, 1)), size=(count, len(room))) + 1e-12
    weights *= np.where(rng.random(weights.shape) < rng.uniform(0, 0.6, (count, 1)), 1e-9, 1)
    splits = np.minimum(rng.multinomial(spare, weights / weights.sum(axis=1, keepdims=True)), room)
    for share in np.argsort(-weights, axis=1).T:
        held = np.arange(count), share
        splits[held] += np.minimum(spare - splits.sum(axis=1), room[share] - splits[held])
    return np.asarray(splits)


def _points(space: Space, steps: Steps) -> Points:
    return np.stack([i.at(column) for i, column in zip(space.issues, steps.T, strict=True)], axis=1)


def _steps(space: Space, points: Points) -> Steps:
    scales = [(i.low, i.step) if isinstance(i, NumericIssue) else (0, 1) for i in space.issues]
    lows, sizes = np.array(scales).T
    return np.asarray(np.rint((points - lows) / sizes), dtype=np.int64)
