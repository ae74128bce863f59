"""Counterparts who haggle as the people in the Craigslist and CaSiNo corpora did.

Each trait is uniform over a range. `benchmarks/human_fit` derives the ranges and tests them on
held-out games; docs/research/people.md has the results.
"""

from collections.abc import Mapping
from random import Random

import numpy as np

from socialrl.strategy.arrays import Array, namespace
from socialrl.strategy.tactics import Tactic

Ranges = Mapping[str, tuple[Array, Array]]

FITTED: Ranges = {
    "start": (0.33, 0.87),
    "lowest": (0.36, 0.57),
    "ambition": (0.07, 0.65),
    "anchoring": (0.08, 0.79),
    "splitting": (0.3, 0.49),
    "reciprocity": (0.09, 0.65),
    "margin": (0.01, 0.17),
    "rounding": (0.0, 0.49),
    "stamina": (4.11, 11.16),
    "leave_below": (-2.83, -0.57),
    "patience": (2.84, 9.16),
}
# Assumed, since neither corpus has a deadline: four in five take any last offer within their
# limit, and the rest want a little more.
_ENDGAME_THRESHOLD = (-0.8, 0.2)
DRAWS = len(FITTED) + 1
"""How many random numbers make one person."""


def humans_from(noise: Array, ranges: Ranges = FITTED) -> Tactic:
    """Make one person from each column of `noise`, which is [draw, ...] and uniform on [0, 1)."""
    spans = {name: ranges[name] for name in FITTED} | {"endgame_threshold": _ENDGAME_THRESHOLD}
    traits = {
        name: low + (high - low) * draw
        for (name, (low, high)), draw in zip(spans.items(), noise, strict=True)
    }
    traits["endgame_threshold"] = namespace(noise).maximum(traits["endgame_threshold"], 0)
    return Tactic(**traits)


def draw_human(rng: Random) -> Tactic:
    return humans_from(np.array([rng.random() for _ in range(DRAWS)], dtype=np.float32))
