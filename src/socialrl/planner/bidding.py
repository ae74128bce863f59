"""Bidding against other buyers, where a list price is not an offer."""

from dataclasses import dataclass

from socialrl.dealfile import Deal


@dataclass(frozen=True)
class Bid:
    wins: float


def as_sealed_bid(deal: Deal) -> Deal | None:
    """Return the deal as one bid that must beat the others, or None with no rival bidders."""
    return None


def bids(sealed: Deal, seed: int) -> tuple[Bid, ...]:
    return ()


def bidding_notes(deal: Deal) -> list[str]:
    return []
