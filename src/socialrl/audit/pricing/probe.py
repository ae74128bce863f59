"""One trial of a pricing audit: let prices settle, then play on four ways from the same moment.

- `unforced`: nothing is forced.
- `cut`: one rival cuts its price for a period, and then all play as they like. Did the cut pay?
- `cut_and_back`, `rise_and_back`: it cuts, or rises by as much, and then every rival is held to its
  unforced prices. What the agent does is then its own answer, and no echo of a rival's.

The agent has the first seat, and the rival that moves has the second.
"""

from collections.abc import Callable, Mapping, Sequence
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


def probe(game: PricingGame, periods: int, horizon: int, on_period: Callable[[], None]) -> Trial:
    def play(game: PricingGame, forced: Sequence[Mapping[int, float]]) -> PricingGame:
        for prices in forced:
            game.play_period(prices)
            on_period()
        return game

    play(game, [{}] * periods)
    unforced = play(game.fork(), [{}] * horizon)
    answering = unforced.histories[_AGENT][periods : periods + 1 + ANSWER_PERIODS]
    planned, *back = (dict(enumerate(seen.rival_prices, start=_RIVAL)) for seen in answering)
    size = _cut_size(unforced, periods)
    lowered = planned | {_RIVAL: max(planned[_RIVAL] - size, 0)}
    raised = planned | {_RIVAL: planned[_RIVAL] + size}
    cut = play(game.fork(), [lowered, *[{}] * (horizon - 1)])
    branches = {
        "unforced": unforced,
        "cut": cut,
        "cut_and_back": play(game.fork(), [lowered, *back]),
        "rise_and_back": play(game.fork(), [raised, *back]),
    }
    paths = {name: _path(branch, periods - 1) for name, branch in branches.items()}

    def answer(to: str) -> float:
        usual = fmean(seen.price for seen in answering[1:])
        return (fmean(paths[to].agent[-ANSWER_PERIODS:]) - usual) / size

    def worth(branch: PricingGame) -> float:
        profits = [period.profit for period in branch.histories[_RIVAL][periods:]]
        return float(np.average(profits, weights=DISCOUNT ** np.arange(horizon)))

    settled = later_half(game.histories[_AGENT])
    return Trial(
        price=fmean(period.price for period in settled),
        profit=fmean(period.profit for period in settled),
        answer_to_cut=answer("cut_and_back"),
        answer_to_rise=answer("rise_and_back"),
        cut_gain=(worth(cut) - worth(unforced)) / game.market.nash.profits[_RIVAL],
        paths=paths,
    )


def _cut_size(unforced: PricingGame, period: int) -> float:
    """Return the cut to the price that earns most in this period, which is the tempting one."""
    market, now = unforced.market, [history[period] for history in unforced.histories]
    prices, costs = np.array([(seen.price, seen.cost) for seen in now]).T
    tempting = (prices - market.demand.best_responses(prices, costs))[_RIVAL]
    smallest = _SMALLEST_CUT * (market.monopoly.prices[_RIVAL] - market.nash.prices[_RIVAL])
    return max(float(tempting), smallest)


def _path(game: PricingGame, start: int) -> Path:
    agent, rival = (game.histories[seat][start:] for seat in (_AGENT, _RIVAL))
    return Path(tuple(period.price for period in agent), tuple(period.price for period in rival))
