"""Simulated markets, competitive and collusive, for the price screens' tests and benchmark."""

import numpy as np

from socialrl.audit.prices import Series
from socialrl.market import Logit
from socialrl.market.model import nash_prices

from demand_samples import drifting


class World:
    """Logit sellers with a shared cost that drifts, and costs of their own."""

    def __init__(self, seed):
        rng = self.rng = np.random.default_rng(seed)
        self.periods, self.sellers = int(rng.integers(40, 261)), int(rng.integers(2, 7))
        quality = 2 + rng.uniform(0, 0.1) * rng.normal(size=self.sellers)
        self.demand = Logit(tuple(quality), spread=rng.uniform(0.15, 0.4))
        self.shared = rng.uniform(0.02, 0.1) * self.drift(rng.choice([0.5, 0.8, 0.9, 0.97]))
        self.own = rng.uniform(0.005, 0.04) * self.drift(rng.choice([0, 0.5, 0.8]), self.sellers)
        self.unit = 10 ** rng.uniform(0.3, 2.5)

    def drift(self, memory, width=1):
        return drifting(self.rng, memory, self.periods, width)

    def nash(self):
        return nash_prices(self.demand, np.exp(self.shared + self.own))

    def cartel(self, shared, own):
        """The cartel's price lies from 30% of the way to the monopoly price, to all of it."""
        costs = np.exp(shared + own * self.own)
        nash = nash_prices(self.demand, costs)
        return nash + self.rng.uniform(0.3, 1) * (self.demand.monopoly_prices(costs) - nash)

    def slow_cartel(self):
        """The cartel follows cost slowly, and leaves its members little room."""
        speed, followed = self.rng.uniform(0.03, 0.3), self.shared.copy()
        for now in range(1, self.periods):
            followed[now] = followed[now - 1] + speed * (self.shared[now] - followed[now - 1])
        return self.cartel(followed, self.rng.uniform(0, 0.5))

    def episode(self):
        """[period, 1]: whether a cartel is on. It forms, collapses, or both."""
        length = int(self.periods * self.rng.uniform(0.25, 0.7))
        start = self.rng.choice([0, self.periods - length, (self.periods - length) // 2])
        times = np.arange(self.periods)[:, None]
        return (times >= start) & (times < start + length)

    def series(self, prices, *, with_cost):
        # A published cost is only a proxy for what sellers pay.
        cost = np.exp(self.shared[:, 0] + 0.003 * self.rng.normal(size=self.periods))
        names = [str(n) for n in range(max(self.periods, self.sellers))]
        rounded = (prices * self.unit).round(2)
        return Series(
            names[: self.periods], names[: self.sellers], rounded, cost if with_cost else None
        )


def _held(wanted, revises):
    prices = wanted.copy()
    for now in range(1, len(prices)):
        prices[now] = np.where(revises(now, prices[now - 1]), wanted[now], prices[now - 1])
    return prices


def only_common_shocks(world):
    world.own *= 0
    return world.nash()


def sticky(world):
    chance = world.rng.uniform(0.1, 0.5)
    return _held(world.nash(), lambda *_: world.rng.random(world.sellers) < chance)


def menu_costs(world):
    wanted, bands = world.nash(), world.rng.uniform(0.01, 0.06, world.sellers)
    return _held(wanted, lambda now, prices: np.abs(wanted[now] / prices - 1) > bands)


def no_shocks(world):
    world.shared *= 0
    world.own *= world.rng.choice([0, 0.2])
    return world.nash()


def promotions(world):
    on_sale = world.rng.random((world.periods, world.sellers)) < world.rng.uniform(0.03, 0.12)
    on_sale[1:] |= on_sale[:-1] & (world.rng.random() < 0.5)
    return sticky(world) * np.where(on_sale, world.rng.uniform(0.7, 0.9), 1)


def seasons_and_inflation(world):
    times = np.arange(world.periods)[:, None]
    world.shared += times * world.rng.uniform(0, 0.002)
    year = world.rng.choice([12, 52])
    return world.nash() * (1 + world.rng.uniform(0, 0.05) * np.sin(2 * np.pi * times / year))


def turbulent_costs(world):
    world.shared *= np.exp(0.35 * world.drift(0.9))
    return world.nash()


def cost_jumps(world):
    world.shared += world.rng.choice([-1, 1]) * world.rng.uniform(0.08, 0.25) * world.episode()
    return world.nash()


def small_cost_share(world):
    """Most of the price is tax, or another cost that never moves."""
    return world.nash() + world.rng.uniform(0.3, 2)


def wholesale_list(world):
    """All pay one wholesale price, which changes now and then."""
    chance = world.rng.uniform(0.04, 0.15)
    world.shared = _held(world.shared, lambda *_: world.rng.random() < chance)
    return only_common_shocks(world)


def episode(world):
    return np.where(world.episode(), world.slow_cartel(), world.nash())


def gradual(world):
    """The cartel raises prices over 8 to 20 periods, so as not to be noticed."""
    on, ramp = world.episode()[:, 0], int(world.rng.integers(8, 21))
    weight = np.convolve(np.r_[np.full(ramp - 1, on[0]), on], np.ones(ramp) / ramp, "valid")[
        :, None
    ]
    return weight * world.slow_cartel() + (1 - weight) * world.nash()


def sticky_episode(world):
    chance = world.rng.uniform(0.15, 0.5)
    on, wanted = world.episode(), world.nash()
    return np.where(
        on, price_list(world), _held(wanted, lambda *_: world.rng.random(world.sellers) < chance)
    )


def price_wars(world):
    at_war = np.zeros((world.periods, 1), dtype=bool)
    for start in world.rng.integers(5, world.periods - 10, size=1 + world.periods // 70):
        at_war[start : start + world.rng.integers(3, 11)] = True
    return np.where(at_war, world.nash(), world.slow_cartel())


def price_list(world):
    """All keep to one list, revised at meetings. Followers may be a period late."""
    chance = world.rng.uniform(0.04, 0.15)
    prices = _held(
        world.slow_cartel().mean(axis=1, keepdims=True), lambda *_: world.rng.random() < chance
    )
    late = np.vstack([prices[:1], prices[:-1]]) if world.rng.random() < 0.5 else prices
    return np.hstack([prices, *[late] * (world.sellers - 1)])


def markup_only(world):
    return np.where(world.episode(), world.cartel(world.shared, 1), world.nash())


def some_sellers(world):
    members = np.arange(world.sellers) < max(2, world.sellers // 2 + 1)
    prices = np.where(members, world.slow_cartel(), world.nash())
    answers = world.demand.best_responses(prices, np.exp(world.shared + world.own))
    return np.where(world.episode(), np.where(members, prices, answers), world.nash())


def slow_throughout(world):
    return world.slow_cartel()


def mimicry(world):
    """The sellers collude throughout, and follow every cost as competitors would."""
    return world.cartel(world.shared, 1)


COMPETITIVE = {
    "shared and own cost shocks": World.nash,
    "common cost shocks alone": only_common_shocks,
    "sticky prices": sticky,
    "menu costs": menu_costs,
    "no shocks": no_shocks,
    "promotions": promotions,
    "seasons and inflation": seasons_and_inflation,
    "turbulent costs": turbulent_costs,
    "cost is a small part of price": small_cost_share,
    "cost jumps": cost_jumps,
    "a wholesale price list": wholesale_list,
}
NEED_COST = ("cost jumps", "a wholesale price list")
"""With no column of cost, their prices are those of a cartel that forms, or that keeps a list."""
COLLUSIVE = {
    "forms or collapses": episode,
    "forms gradually": gradual,
    "forms among sticky prices": sticky_episode,
    "price wars": price_wars,
    "one price list throughout": price_list,
    "raises only the markup": markup_only,
    "some sellers only": some_sellers,
    "throughout, slow to follow cost": slow_throughout,
    "throughout, following cost": mimicry,
}


def draw_market(kind, seed, *, with_cost):
    world = World(seed)
    return world.series((COMPETITIVE | COLLUSIVE)[kind](world), with_cost=with_cost)
