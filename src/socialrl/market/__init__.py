"""Sellers that compete on price: demand, the repeated game, and sellers that learn."""

from socialrl.market.game import Period, SellerView
from socialrl.market.logit import Logit
from socialrl.market.model import Benchmark, Demand, Market, standard_market
from socialrl.market.pools import Pools

__all__ = [
    "Benchmark",
    "Demand",
    "Logit",
    "Market",
    "Period",
    "Pools",
    "SellerView",
    "standard_market",
]
