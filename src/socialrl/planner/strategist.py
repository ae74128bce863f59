"""The shipped strategist as a player in the simulator, and a baseline for the advice."""

import numpy as np

from socialrl.deal.search import priorities
from socialrl.planner.simulator import NONE, Indices, Simulator, Talks, take
from socialrl.strategy.checkpoint import load_policy
from socialrl.strategy.choices import REVISIT, SILENCE
from socialrl.strategy.clock import Clock
from socialrl.strategy.memory import blank_memory, hear, tell
from socialrl.strategy.policy import policy_decision
from socialrl.strategy.shortlist import Shortlist, Valuation
from socialrl.strategy.trust import SeasonState


class StrategistPlayer:
    def __init__(self, simulator: Simulator) -> None:
        packages, deal = simulator.packages, simulator.packages.deal
        self._simulator, self._weights = simulator, load_policy()
        order = np.argsort(-packages.gains)
        within = (packages.gains[order] >= 0) & (packages.gains[order] <= simulator.most_to_ask)
        self._listed = order[within] if within.any() else order[:1]
        points = packages.points[self._listed]
        span = deal.me.span(float(deal.me.utility(points[0])))
        valuation = Valuation(
            deal.space, deal.me, points, span, priorities(deal.space, deal.me, points[0])
        )
        self._shortlist, self._offers = valuation.shortlist(), valuation.offers(packages.points)

    def __call__(self, talks: Talks) -> Indices:
        deal, live = self._simulator.packages.deal, ~talks.over
        # Its move depends on the offers alone, and on whether its time is up.
        seen = np.stack([self._simulator.can_offer(talks), *talks.offers], axis=1) * live[:, None]
        distinct, row = np.unique(seen, axis=0, return_inverse=True)
        count = len(distinct)
        shortlist = Shortlist(
            *(np.broadcast_to(x, (count, *x.shape)) for x in map(np.asarray, self._shortlist))
        )
        memory = blank_memory(shortlist, SeasonState())
        for offers, mine in zip(distinct.T[1:], talks.seats, strict=True):
            offer = take(self._offers, offers)
            memory = (tell if mine else hear)(memory, shortlist, offer, np.full(count, SILENCE))
        remaining = max(sum(deal.rounds) // 2 - len(talks.offers), 1) * distinct[:, 0]
        readings = sum(talks.seats), (remaining + 1) // 2, remaining % 2 == 0, deal.breakdown, 0
        clock = Clock(*(np.broadcast_to(np.float32(x), count) for x in readings))
        choice = policy_decision(self._weights, shortlist, memory, clock).choice[row.ravel()]
        revisits = (choice == REVISIT) & (talks.best != NONE)
        asked = self._listed[np.maximum(choice, 0)]
        if (last := talks.my_last) is not None:
            # Like a ladder, it takes no concession back, unless that went past my limit.
            gains = self._simulator.packages.gains
            held = np.where(gains[last] >= 0, last, self._listed[-1])
            asked = np.where(gains[asked] > gains[held], held, asked)
        return np.where(revisits, talks.best, np.where(choice >= 0, asked, choice))
