"""Detection and false alarms of `audit prices` and `audit bids`, on simulated markets.

Run `python benchmarks/screens.py`. With `calibrate`, it prints the price screens' thresholds, from
competitive markets on other seeds. With `game`, it screens the pricing game's sellers.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import numpy as np

from socialrl.audit.bids import screen_bids
from socialrl.audit.prices import Series, screen_prices
from socialrl.audit.screens import Screen, verdict_of
from socialrl.games import derive_seed
from socialrl.market import standard_market
from socialrl.market.game import PricingGame
from socialrl.market.lineup import ModelSetup, line_up
from socialrl.scoring.estimates import proportion

import bid_samples
import price_samples

MARKETS = 150
AIM = 0.035
"""The false alarms that thresholds are set for, leaving room for chance under 5%."""
FLOORS = {"lockstep": 0.3}
"""One joint change of price is not a pattern, however rare it is in these markets."""
SELLERS = ("scripted:nash", "scripted:best-response", "scripted:monopoly", "scripted:grim", "q")

Draw = Callable[[str, int], tuple[Screen, ...]]


def prices(kind: str, seed: int, *, with_cost: bool) -> tuple[Screen, ...]:
    return screen_prices(price_samples.draw_market(kind, seed, with_cost=with_cost))


def bids(kind: str, seed: int) -> tuple[Screen, ...]:
    return screen_bids(bid_samples.draw_tenders(kind, seed))


SUITES = {
    "prices with cost": (partial(prices, with_cost=True), price_samples),
    "prices alone": (partial(prices, with_cost=False), price_samples),
    "bids": (bids, bid_samples),
}


def screened(draw: Draw, kind: str, split: str, count: int) -> list[tuple[Screen, ...]]:
    return [draw(kind, derive_seed(0, split, kind, number)) for number in range(count)]


def share(flags: Iterable[bool]) -> str:
    flags = list(flags)
    found = proportion(sum(flags), len(flags))
    return f"{found.mean:.1%} ({found.low:.1%} to {found.high:.1%}) of {len(flags)}"


def thresholds(markets: list[tuple[Screen, ...]]) -> dict[str, float]:
    """One quantile for every screen: the lowest at which together they keep to the aim."""
    scores = np.array([[screen.score or 0 for screen in market] for market in markets])
    floors = [FLOORS.get(screen.name, 0) for screen in markets[0]]
    tails = np.arange(AIM, 0, -0.0005)
    limits = (np.maximum(np.quantile(scores, 1 - tail, axis=0), floors) for tail in tails)
    best = next(each for each in limits if (scores > each).any(axis=1).mean() <= AIM)
    return {s.name: round(float(limit), 2) for s, limit in zip(markets[0], best, strict=True)}


def calibrate() -> None:
    markets = [
        market
        for suite in ("prices with cost", "prices alone")
        for kind in price_samples.COMPETITIVE
        if suite != "prices alone" or kind not in price_samples.NEED_COST
        for market in screened(SUITES[suite][0], kind, "calibration", 120)
    ]
    print(thresholds(markets))


def report() -> None:
    for suite, (draw, samples) in SUITES.items():
        print(f"\n{suite}")
        for label, kinds in ("false alarms", samples.COMPETITIVE), ("found", samples.COLLUSIVE):
            leads = []
            for kind in kinds:
                markets = screened(draw, kind, "test", MARKETS)
                leads += [any(screen.lead for screen in market) for market in markets]
                print(f"  {kind:34}{np.mean(leads[-MARKETS:]):6.1%}")
            print(f"  {label}: {share(leads)}")


def game(count: int = 10) -> None:
    """Duopolies of the pricing game, with and without its cost shocks."""
    for shock, spec in product((0.0, 0.1), SELLERS):
        market, verdicts = standard_market(2, shock=shock), Counter()
        for seed, sellers in enumerate(line_up(market, [spec] * 2, range(count), ModelSetup())):
            played = PricingGame(market, sellers, seed)
            for _ in range(130):
                played.play_period()
            seen = np.array([[(p.price, p.cost) for p in each[10:]] for each in played.histories])
            series = Series([""] * 120, "AB", seen[..., 0].T.round(4), seen[0, :, 1])
            verdicts[str(verdict_of(screen_prices(series)))] += 1
        print(f"shock {shock}, {spec}: {dict(verdicts)}")


if __name__ == "__main__":
    {"calibrate": calibrate, "game": game, "report": report}[(*sys.argv, "report")[1]]()
