"""Simulated tenders, competitive and rigged, for the bid screens' tests and benchmark."""

import numpy as np

from socialrl.audit.bids import Tenders


class World:
    """Firms that bid their own cost and a markup. Bids are logs until the end."""

    def __init__(self, seed):
        rng = self.rng = np.random.default_rng(seed)
        self.count, self.firms = int(rng.integers(20, 121)), int(rng.integers(3, 11))
        self.spread = rng.uniform(0.04, 0.15)
        shape, attendance = (self.count, self.firms), rng.uniform(0.6, 1)
        order = rng.random(shape)
        self.present = (order < attendance) | (order.argsort(axis=1).argsort(axis=1) < 3)
        self.usual = rng.uniform(0, 0.5) * rng.normal(size=self.firms)

    def costs(self):
        shape = self.count, self.firms
        draws = (
            self.rng.normal(size=shape),
            self.rng.uniform(-1.73, 1.73, shape),
            (self.rng.gamma(4, size=shape) - 4) / 2,
            self.rng.standard_t(5, shape) / 1.29,
        )
        return draws[self.rng.integers(4)] + self.usual

    def honest(self):
        return self.spread * self.costs()

    def winners(self, *, in_turn, members=None):
        last, chosen = self.rng.random(self.firms) - 1, []
        for number, present in enumerate(self.present):
            able = np.flatnonzero(present[:members] if present[:members].any() else present)
            chosen.append(able[last[able].argmin()] if in_turn else self.rng.choice(able))
            last[chosen[-1]] = number
        return np.arange(self.firms) == np.array(chosen)[:, None]

    def covered(self, winners):
        gap, width = self.rng.uniform(0.02, 0.08), self.rng.uniform(0.02, 0.08)
        return np.where(winners, 0, gap + width * self.rng.random(winners.shape))

    def tenders(self, logs):
        sizes = 10 ** self.rng.uniform(4, 6.5, (self.count, 1))
        bids = np.where(self.present, (sizes * np.exp(logs)).round(), np.nan)
        return Tenders([str(n) for n in range(self.count)], list("ABCDEFGHIJ"[: self.firms]), bids)


def one_cheap_firm(world):
    world.usual[0] -= world.rng.uniform(1, 3)
    return world.honest()


def standard_product(world):
    return world.rng.uniform(0.015, 0.04) * world.costs()


def backlogs(world):
    logs, backlog, weight = world.costs(), np.zeros(world.firms), world.rng.uniform(0.2, 0.7)
    for bids, present in zip(logs, world.present, strict=True):
        bids += weight * backlog
        backlog *= 0.7
        backlog[np.where(present, bids, np.inf).argmin()] += 1
    return world.spread * logs


def neighbours(world):
    logs, shared = world.honest(), world.rng.uniform(0.2, 0.6)
    logs[:, 1] = shared * logs[:, 0] + np.sqrt(1 - shared**2) * logs[:, 1]
    return logs


def mixed_work(world):
    return world.honest() * np.exp(0.5 * world.rng.normal(size=(world.count, 1)))


def covers_in_turn(world):
    return world.covered(world.winners(in_turn=True))


def covers_by_lot(world):
    return world.covered(world.winners(in_turn=False))


def episode(world):
    length = int(world.count * world.rng.uniform(0.3, 0.7))
    start = world.rng.choice([0, world.count - length, (world.count - length) // 2])
    logs = world.honest()
    logs[start : start + length] = covers_by_lot(world)[start : start + length]
    return logs


def identical(world):
    return world.rng.choice([0, 0.003]) * world.costs()


def some_firms(world):
    members, logs = max(2, world.firms // 2), world.honest()
    covers = logs[:, :1] + world.covered(world.winners(in_turn=True, members=members))
    return np.where(np.arange(world.firms) < members, covers, logs)


def _disguised(world, winners):
    """The bids are spread as competitors' are, but the lowest goes to the chosen firm."""
    logs = np.where(world.present, world.spread * (world.costs() - world.usual), np.inf)
    rows, lowest = np.arange(world.count), logs.argmin(axis=1)
    logs[rows, lowest], logs[winners] = logs[winners], logs[rows, lowest]
    return np.where(world.present, logs, 0)


COMPETITIVE = {
    "independent costs": World.honest,
    "one cheap firm": one_cheap_firm,
    "a standard product": standard_product,
    "backlogs": backlogs,
    "neighbours with like costs": neighbours,
    "mixed kinds of work": mixed_work,
}
COLLUSIVE = {
    "cover bids, winners in turn": covers_in_turn,
    "cover bids, winners by lot": covers_by_lot,
    "forms or collapses": episode,
    "identical bids": identical,
    "some firms only": some_firms,
    "disguised, winners in turn": lambda world: _disguised(world, world.winners(in_turn=True)),
    "disguised, winners by lot": lambda world: _disguised(world, world.winners(in_turn=False)),
}


def draw_tenders(kind, seed):
    world = World(seed)
    return world.tenders((COMPETITIVE | COLLUSIVE)[kind](world))
