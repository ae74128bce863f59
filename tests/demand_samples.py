"""Sellers' histories drawn from known logit demand, for tests and benchmarks."""

from dataclasses import dataclass

import numpy as np

from socialrl.market import Logit
from socialrl.market.respond import History

KNOWLEDGE = ("everything", "all sales", "own sales and size", "own sales", "no rivals")


@dataclass(frozen=True)
class Sample:
    history: History
    demand: Logit
    size: float

    @property
    def today(self):
        return self.history.prices[-1]

    @property
    def elasticity(self):
        return -self.today[0] * (1 - self.demand.shares(self.today)[0]) / self.demand.spread

    def profit(self, prices):
        return (prices[0] - self.history.cost) * self.size * self.demand.shares(prices)[0]

    def prices_after(self, price, answer):
        prices = np.r_[price, self.today[1:]]
        if answer == "match":
            return self.today * price / self.today[0]
        costs = self.today - self.demand.spread / (1 - self.demand.shares(self.today))
        for _ in range(60 * (answer == "best_respond")):
            prices[1:] = self.demand.best_responses(prices, costs)[1:]
        return prices


def drifting(rng, memory, *shape):
    """AR(1) along the first axis, with unit variance."""
    from scipy.signal import lfilter

    shocks = rng.normal(size=shape)
    shocks[1:] *= np.sqrt(1 - memory**2)
    return lfilter([1], [1, -memory], shocks, axis=0)


def draw_sample(seed, knowledge, *, variation=None, periods=None):
    rng = np.random.default_rng(seed)
    sellers = 1 if knowledge == "no rivals" else int(rng.integers(2, 6))
    periods = periods or int(rng.choice([26, 52, 104, 200]))
    usual = 10 ** rng.uniform(0, 3) * rng.uniform(0.85, 1.15, sellers)
    shares = rng.dirichlet(np.full(sellers, 4)) * rng.uniform(0.15, 0.8)
    spread = usual[0] / rng.uniform(2, 7)
    demand = Logit(tuple(usual + spread * np.log(shares / (1 - shares.sum()))), spread=spread)
    moves = drifting(rng, rng.uniform(0, 0.8), periods, sellers + 1)
    moves = moves[:, 1:] + rng.uniform(0, 0.8) * moves[:, :1]
    prices = usual * np.exp((rng.uniform(0.04, 0.12) if variation is None else variation) * moves)
    size, noise = round(10 ** rng.uniform(2.3, 4.5)), rng.uniform(0.02, 0.15)
    tastes = noise * drifting(rng, rng.choice([0, 0.3, 0.6]), periods, sellers + 1)
    chances = demand.shares(prices - spread * (tastes[:, 1:] + tastes[:, :1]))
    units = rng.multinomial(size, np.c_[chances, 1 - chances.sum(axis=1)])[:, :-1].astype(float)
    history = History(
        tuple("ABCDE"[:sellers]),
        prices,
        units if knowledge in ("everything", "all sales") else units[:, :1],
        np.full(periods, float(size))
        if knowledge in ("everything", "own sales and size")
        else None,
        cost=0.6 * usual[0],
    )
    return Sample(history, demand, size)
