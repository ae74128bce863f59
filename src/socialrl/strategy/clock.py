"""The deadline and the rules, as one seat sees them."""

from typing import NamedTuple

from socialrl.strategy.arrays import Array, namespace


class Clock(NamedTuple):
    """Time, in a seat's own proposals, so that it reads the same for any number of parties."""

    made: Array
    left: Array
    """Proposals still to make, counting this turn's. At 0, it can only answer."""
    they_close: Array
    """Whether another seat makes the last proposal."""
    risk: Array
    """The chance of breakdown after each round."""
    claims: Array
    """Whether an offer may carry a claim."""


def read_clock(
    first: Array, opened: Array, rounds: Array, parties: int, risk: Array, claims: Array
) -> Clock:
    """Return the clock of the seat that first proposes in round `first`, counted from 0."""
    xp = namespace(risk)
    made, total = ((count - first + parties - 1) // parties for count in (opened, rounds))
    readings = made, total - made, (rounds - 1) % parties != first, risk, claims
    return Clock(*(xp.asarray(reading, dtype=xp.float32) for reading in readings))
