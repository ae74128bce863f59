"""What a gain or a loss counts for when my moves are chosen, as in prospect theory.

A power below 1 makes a likely gain count for more than a long shot with the same average, and a
loss weighs more than a gain of its size. Neither depends on the unit.
"""

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile.model import Need

# Assumed, not fitted: the power, and the weight of a loss.
_ATTITUDES: dict[Need, tuple[float, float]] = {"low": (1, 1), "normal": (0.5, 2), "high": (0.25, 3)}


def risk_adjusted(gains: Points, need: Need) -> Points:
    power, loss_aversion = _ATTITUDES[need]
    return np.asarray(np.abs(gains) ** power * np.where(gains < 0, -loss_aversion, 1))
