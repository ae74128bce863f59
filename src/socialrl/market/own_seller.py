"""A user's own seller in Python: a function or a class, sync or async, from a view to a price."""

import asyncio
import inspect
import reprlib
from decimal import Decimal
from numbers import Real

from socialrl.agents.custom import _awaited, _explained, _find, _loop
from socialrl.language.models import EpisodeError, RunStopped, redact
from socialrl.market.game import SellerView

HIGHEST_PRICE = 1_000_000


class PythonSeller:
    def __init__(self, target: str) -> None:
        """`target` is `MODULE:NAME`. A class is instantiated afresh for each seat in each game."""
        self._name = f"python:{target}"
        self._seller, _ = _find(target)

    def __call__(self, view: SellerView, /) -> float:
        try:
            if inspect.isclass(self._seller) and self._name not in view.notes:
                view.notes[self._name] = self._seller()
            price = view.notes.get(self._name, self._seller)(view)
            if inspect.isawaitable(price):
                price = asyncio.run_coroutine_threadsafe(_awaited(price), _loop()).result()
        except RunStopped:
            raise
        except (Exception, SystemExit) as error:
            raise EpisodeError(f"{self._name} raised {_explained(error)}") from error
        is_number = isinstance(price, Real | Decimal) and not isinstance(price, bool)
        if not is_number or price != price or not 0 <= price <= HIGHEST_PRICE:
            shown = redact(reprlib.repr(price))
            raise EpisodeError(
                f"{self._name} returned {shown}, not a price from 0 to {HIGHEST_PRICE:,}"
            )
        return float(price)
