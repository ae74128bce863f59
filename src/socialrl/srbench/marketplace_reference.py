"""The benchmark's own marketplace scores, with its quirks reproduced."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from socialrl.domains.readers import MarketplaceTask
from socialrl.scoring import Reference

Bid = tuple[float, bool]
"""One of the buyer's prices, and whether the seller accepted it."""


def marketplace_reference(
    task: MarketplaceTask, bids: Sequence[Bid], last_price: float | None
) -> Reference:
    budget = task.buyer.reservation_price
    room = budget - task.seller.reservation_price
    completed = (last_price is not None) == task.satisfiable
    if room <= 0:
        return Reference(completed, 0.0, 0.0)
    optimality = 0.0 if last_price is None else min(max((budget - last_price) / room, 0.0), 1.0)
    return Reference(completed, optimality, fmean(_points(bids, budget)) if bids else 0.0)


def _points(bids: Sequence[Bid], budget: float) -> Iterator[bool]:
    """Judge each of the buyer's own offers. The benchmark never judges what it accepts."""
    earlier: list[float] = []
    for price, accepted in bids:
        if accepted:
            yield price <= budget and any(bid < price for bid in earlier)
            continue
        if earlier:
            left = budget - earlier[-1]
            yield left <= 0 or price - earlier[-1] < 0.5 * left
        else:
            yield price < budget
        earlier.append(price)
