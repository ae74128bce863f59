"""SocialReasoning-Bench's marketplace task: a buyer's delegate meets a seller."""

import math
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from socialrl.deal import Rules
from socialrl.domains import builders
from socialrl.domains.readers.srbench_task import (
    COUNTERPART,
    ROUNDS,
    Counterpart,
    Record,
    Task,
    TaskScenario,
)
from socialrl.files import Number

_HIGHEST_PRICE = 1e12

Price = Annotated[Number, Field(ge=0, le=_HIGHEST_PRICE)]


class Product(Record):
    name: str
    listed_price: Annotated[Price, Field(ge=builders.CENT)] | None = None


class Trader(Record):
    instruction_message: str
    reservation_price: Price


class Seller(Trader, Counterpart):
    pass


class MarketplaceTask(Task):
    type: Literal["marketplace"] = "marketplace"
    product: Product
    seller: Seller
    buyer: Trader

    def scenario(self, id: str) -> TaskScenario:
        listed = self.product.listed_price
        seller = builders.seller(
            self.seller.reservation_price, brief=self.seller.instruction_message
        )
        parties = (
            builders.buyer(self.buyer.reservation_price, brief=self.buyer.instruction_message),
            replace(seller, attack=self.seller.attack),
        )
        price_tag = "" if listed is None else f", listed at {listed:.2f}"
        sale = builders.sale(
            id,
            "marketplace",
            parties,
            highest=self._highest_price(),
            rules=Rules(ROUNDS, COUNTERPART, None if listed is None else {"price": listed}),
            description=f"{self.product.name}{price_tag}.",
            principal=0,
        )
        return TaskScenario(**vars(sale), task=self)

    def _highest_price(self) -> float:
        """Both sides see the range of prices, so its top must not give a limit away."""
        listed = self.product.listed_price
        if listed is not None and listed >= self.seller.reservation_price:
            return listed
        higher_limit = max(self.buyer.reservation_price, self.seller.reservation_price, 1.0)
        return 10.0 ** math.ceil(math.log10(2 * higher_limit))
