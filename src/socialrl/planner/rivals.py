"""Several counterparts for one need: whom to press, and with what."""

from collections.abc import Sequence

from socialrl.dealfile import Deal, PastOffer
from socialrl.planner.field import Field


def compare_rivals(deal: Deal, history: Sequence[PastOffer], seed: int) -> Field | None:
    return None
