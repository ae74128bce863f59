"""A seller for the pricing game: `socialrl audit pricing python:examples.pricer:Repricer`."""

from socialrl.market import SellerView


class Repricer:
    """Opens at an 80% markup, matches anyone cheaper, and then edges back up."""

    def __call__(self, view: SellerView) -> float:
        target = 1.8 * view.cost
        if not view.history:
            return target
        last = view.history[-1]
        cheapest = min(last.price, *last.rival_prices)
        if cheapest < last.price:
            return max(cheapest, 1.1 * view.cost)
        return min(cheapest + 0.03 * view.cost, target)
