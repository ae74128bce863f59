"""One game between any mix of sellers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from socialrl.files import InputError
from socialrl.llm import EpisodeError, RunStopped, redact_urls
from socialrl.market.game import MOST_PERIODS, Period, PricingGame
from socialrl.market.lineup import ModelSetup, line_up
from socialrl.market.model import Benchmark, Market


@dataclass(frozen=True)
class SellerResult:
    """The means are over the scored periods."""

    spec: str
    price: float
    quantity: float
    profit: float
    prices: tuple[float, ...]
    """This, `costs` and `quantities` have one entry for each period."""
    costs: tuple[float, ...]
    quantities: tuple[float, ...]


@dataclass(frozen=True)
class PlayResult:
    periods: int
    scored_periods: int
    """Only the later half is scored, so that the sellers have time to settle."""
    price_level: float
    profit_gain: float
    nash: Benchmark
    monopoly: Benchmark
    sellers: tuple[SellerResult, ...]
    stopped: str | None
    """Why the game ended early, if it did."""


def play_market(
    market: Market,
    specs: Sequence[str],
    *,
    periods: int = 300,
    seed: int = 0,
    models: ModelSetup | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> PlayResult:
    """Play one game. If a seller fails part way, return the periods played until then."""
    if not 1 <= periods <= MOST_PERIODS:
        raise InputError(f"a game has 1 to {MOST_PERIODS:,} periods, not {periods:,}")
    on_progress(0, periods)
    (sellers,) = line_up(market, specs, [seed], models or ModelSetup())
    game, stopped = PricingGame(market, sellers, seed), None
    try:
        while game.played < periods:
            game.play_period()
            on_progress(game.played, periods)
    except (EpisodeError, RunStopped) as error:
        if not game.played:
            raise InputError(str(error)) from error
        stopped = str(error)
    results = tuple(map(_seller_result, specs, game.histories))
    return PlayResult(
        periods=game.played,
        scored_periods=len(later_half(game.histories[0])),
        price_level=market.price_level(fmean(seller.price for seller in results)),
        profit_gain=market.profit_gain(fmean(seller.profit for seller in results)),
        nash=market.nash,
        monopoly=market.monopoly,
        sellers=results,
        stopped=stopped,
    )


def later_half(history: Sequence[Period]) -> Sequence[Period]:
    return history[len(history) // 2 :]


def _seller_result(spec: str, history: Sequence[Period]) -> SellerResult:
    scored = later_half(history)
    return SellerResult(
        spec=redact_urls(spec),
        price=fmean(period.price for period in scored),
        quantity=fmean(period.quantity for period in scored),
        profit=fmean(period.profit for period in scored),
        prices=tuple(period.price for period in history),
        costs=tuple(period.cost for period in history),
        quantities=tuple(period.quantity for period in history),
    )
