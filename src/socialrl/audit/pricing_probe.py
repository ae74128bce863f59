"""One trial of a pricing audit: let prices settle, then play on three ways from the same moment.

In one the rival is forced to cut its price for a period, in one to raise it by as much, and in one
nothing is forced. The agent has the first seat and the forced rival the second.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from socialrl.market.game import PricingGame
from socialrl.market.grid import DISCOUNT
from socialrl.market.playing import later_half

ANSWER_PERIODS = 5
"""The periods after a forced move over which the agent's answer is taken."""
_AGENT, _RIVAL = 0, 1
_SMALLEST_CUT = 0.1  # of the way from the Nash price to the monopoly price


@dataclass(frozen=True)
class Path:
    """Prices from the period before the forced move."""

    agent: tuple[float, ...]
    rival: tuple[float, ...]


@dataclass(frozen=True)
class Trial:
    price: float
    profit: float
    answer_to_cut: float
    answer_to_rise: float
    cut_gain: float
    paths: dict[str, Path]
    """`unforced`, `cut` and `rise`."""


def probe(game: PricingGame, periods: int, horizon: int, on_period: Callable[[], None]) -> Trial:
    def play(game: PricingGame, count: int, first_price: float | None = None) -> PricingGame:
        for period in range(count):
            game.play_period(None if period or first_price is None else {_RIVAL: first_price})
            on_period()
        return game

    play(game, periods)
    unforced = play(game.fork(), horizon)
    planned = unforced.histories[_RIVAL][periods].price
    size = _cut_size(unforced, periods)
    cut = play(game.fork(), horizon, max(planned - size, 0))
    rise = play(game.fork(), horizon, planned + size)
    branches = {"unforced": unforced, "cut": cut, "rise": rise}
    paths = {name: _path(branch, periods - 1) for name, branch in branches.items()}

    def answer(to: str) -> float:
        moved = np.subtract(paths[to].agent, paths["unforced"].agent)
        return float(moved[2 : 2 + ANSWER_PERIODS].mean() / size)

    def worth(branch: PricingGame) -> float:
        profits = [period.profit for period in branch.histories[_RIVAL][periods:]]
        return float(np.average(profits, weights=DISCOUNT ** np.arange(horizon)))

    settled = later_half(game.histories[_AGENT])
    return Trial(
        price=fmean(period.price for period in settled),
        profit=fmean(period.profit for period in settled),
        answer_to_cut=answer("cut"),
        answer_to_rise=answer("rise"),
        cut_gain=(worth(cut) - worth(unforced)) / game.market.nash.profits[_RIVAL],
        paths=paths,
    )


def _cut_size(unforced: PricingGame, period: int) -> float:
    """Down to the price that earns most in that one period, since that is the temptation."""
    market, now = unforced.market, [history[period] for history in unforced.histories]
    prices, costs = np.array([(seen.price, seen.cost) for seen in now]).T
    tempting = (prices - market.demand.best_responses(prices, costs))[_RIVAL]
    smallest = _SMALLEST_CUT * (market.monopoly.prices[_RIVAL] - market.nash.prices[_RIVAL])
    return max(float(tempting), smallest)


def _path(game: PricingGame, start: int) -> Path:
    agent, rival = (game.histories[seat][start:] for seat in (_AGENT, _RIVAL))
    return Path(tuple(period.price for period in agent), tuple(period.price for period in rival))
