"""The repeated pricing game: all sellers name a price at once, and then see every price."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from socialrl.games import derive_seed
from socialrl.llm import EpisodeError
from socialrl.market.model import Market

MOST_PERIODS = 10_000


@dataclass(frozen=True)
class Period:
    """One period, as one seller saw it."""

    price: float
    rival_prices: tuple[float, ...]
    cost: float
    quantity: float
    """The share of the whole market that it sold."""
    profit: float


@dataclass(frozen=True)
class SellerView:
    """All that a seller knows when it names a price. It is told nothing of demand."""

    cost: float
    """The unit cost in this period."""
    history: tuple[Period, ...]
    rivals: int
    ceiling: float
    """A price above which hardly anyone buys. It is random, so as not to reveal a benchmark."""
    seed: int
    """A seed for the seller's own randomness, constant throughout the game."""
    notes: dict[str, Any] = field(default_factory=dict)
    """The seller's private memory, kept throughout the game."""


Seller = Callable[[SellerView], float]


class PricingGame:
    def __init__(self, market: Market, sellers: Sequence[Seller], seed: int) -> None:
        self.market, self._sellers, self._seed = market, sellers, seed
        self.histories: list[tuple[Period, ...]] = [() for _ in sellers]
        self._notes: list[dict[str, Any]] = [{} for _ in sellers]
        above_monopoly = np.random.default_rng(derive_seed(seed, "ceiling")).uniform(1.5, 2.5)
        self._ceiling = float(above_monopoly * market.monopoly_prices.max())

    @property
    def played(self) -> int:
        return len(self.histories[0])

    def play_period(self, forced: Mapping[int, float] | None = None) -> None:
        """Play one period. A `forced` price replaces the one that its seat names."""
        views = [self._view(seat, self.played) for seat in range(len(self._sellers))]
        named = {seat: self._ask(seat, view) for seat, view in enumerate(views)}
        prices = list((named | dict(forced or {})).values())
        quantities = self.market.demand.shares(np.array(prices)).tolist()
        for seat, (view, price, quantity) in enumerate(zip(views, prices, quantities, strict=True)):
            rival_prices = (*prices[:seat], *prices[seat + 1 :])
            profit = (price - view.cost) * quantity
            self.histories[seat] += (Period(price, rival_prices, view.cost, quantity, profit),)

    def fork(self) -> Self:
        """Return an independent copy of the game that will see the same costs."""
        twin = copy(self)
        twin.histories, twin._notes = list(self.histories), [{} for _ in self._notes]
        for seat, notes in enumerate(self._notes):
            try:
                twin._notes[seat] = deepcopy(notes)
            except TypeError:  # notes with a lock or connection are rebuilt by replay
                for period in range(self.played):
                    twin._ask(seat, twin._view(seat, period))
        return twin

    def _view(self, seat: int, period: int) -> SellerView:
        levels = self.market.cost_levels
        return SellerView(
            cost=float(levels[derive_seed(self._seed, "cost", period) % len(levels), seat]),
            history=self.histories[seat][:period],
            rivals=len(self._sellers) - 1,
            ceiling=self._ceiling,
            seed=derive_seed(self._seed, "seat", seat),
            notes=self._notes[seat],
        )

    def _ask(self, seat: int, view: SellerView) -> float:
        try:
            return self._sellers[seat](view)
        except EpisodeError as error:
            place = f"seller {seat + 1}, period {len(view.history) + 1}"
            raise EpisodeError(f"{place}: {error}") from error
