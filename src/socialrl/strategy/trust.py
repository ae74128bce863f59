"""Trust between two agents who meet again: 1 at first, and lowered by lies and lopsided deals."""

from typing import NamedTuple

from socialrl.strategy.arrays import Array, namespace

DISCOVERY = 0.5
"""The chance that a meeting's lies come out afterwards."""
_FAIR_ENOUGH = 0.3


class SeasonState(NamedTuple):
    """One seat's state in a season of meetings."""

    trust: Array = 1.0
    """Its trust in the other."""
    reputation: Array = 1.0
    """The other's trust in it."""
    meetings_left: Array = 0.0
    """The number of meetings after this one."""

    @property
    def mirrored(self) -> "SeasonState":
        """The same state as the other seat sees it."""
        return SeasonState(self.reputation, self.trust, self.meetings_left)


def next_trust(trust: Array, caught_lying: Array, deal: Array, satisfaction: Array) -> Array:
    """Update a seat's trust after a meeting, from its satisfaction and any lie found out."""
    xp = namespace(satisfaction)
    lopsided = deal * xp.maximum(1 - satisfaction / _FAIR_ENOUGH, 0)
    lowered = trust * (1 - 0.6 * caught_lying) * (1 - 0.25 * lopsided)
    mended = deal & ~caught_lying & (satisfaction >= _FAIR_ENOUGH)
    return lowered + 0.1 * mended * (1 - lowered)
