"""What a player decides on its turn, as two integers."""

from typing import NamedTuple

from socialrl.strategy.arrays import Array, max_of_places, namespace

ACCEPT = -1
LEAVE = -2
REVISIT = -3
"""Propose the best offer that the other side has made."""

SILENCE, LIMIT, OUTSIDE_OFFER, FINAL_OFFER, PRIORITY = range(5)


class Decision(NamedTuple):
    choice: Array
    """A place on the shortlist, or `ACCEPT`, `LEAVE` or `REVISIT`."""
    claim: Array
    """The claim that goes with an offer. `PRIORITY + n` names issue n."""


def best_place(scores: Array, allowed: Array) -> Array:
    """Return the allowed place with the best score, the last among equals, or -1 if none.

    Scores, clipped to ±8, are packed with their places into integers: a plain maximum is several
    times faster than an argmax, and rounding them makes NumPy and JAX agree.
    """
    xp = namespace(scores)
    size = scores.shape[-1]
    levels = ((xp.clip(scores, -8, 8) + 8) * 1021).astype(xp.int32)
    packed = max_of_places(xp.where(allowed, levels * size + xp.arange(size, dtype=xp.int32), -1))
    return xp.where(packed < 0, -1, packed % size)
