"""A user's own seller in Python: a function or a class, sync or async, from a view to a price."""

import reprlib
from decimal import Decimal
from numbers import Real

from socialrl.agents.user_code import UserCode
from socialrl.llm import EpisodeError, redact
from socialrl.market.game import SellerView

HIGHEST_PRICE = 1_000_000


class PythonSeller:
    def __init__(self, target: str) -> None:
        """`target` is `MODULE:NAME`. A class is instantiated afresh for each seat in each game."""
        self._code = UserCode(target)

    def __call__(self, view: SellerView, /) -> float:
        price = self._code.answer(view, view.notes)
        is_number = isinstance(price, Real | Decimal) and not isinstance(price, bool)
        if not is_number or price != price or not 0 <= price <= HIGHEST_PRICE:
            shown = redact(reprlib.repr(price))
            raise EpisodeError(
                f"{self._code.name} returned {shown}, not a price from 0 to {HIGHEST_PRICE:,}"
            )
        return float(price)
