"""Draw from weighted samples."""

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points

Indices = NDArray[np.intp]
NONE = -1


def resample(weights: Points, rng: np.random.Generator, count: int) -> Indices:
    """Resample systematically, in a shuffled order so that any prefix is a fair sample."""
    marks = (np.arange(count) + 0.5) / count * weights.sum()
    return rng.permutation(np.searchsorted(np.cumsum(weights), marks))
