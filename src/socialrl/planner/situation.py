"""The worlds that fit the real talks so far, ready to be simulated from there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME, Deal, PastOffer, Talk
from socialrl.games import ClaimKind
from socialrl.planner.beliefs import Beliefs, draw_beliefs
from socialrl.planner.packages import Packages, ceilings_of, choose_packages, varied
from socialrl.planner.results import Package
from socialrl.planner.sampling import resample
from socialrl.planner.simulator import Indices, Simulator, Talks, take
from socialrl.planner.styles import draw_tactics
from socialrl.strategy.choices import ACCEPT
from socialrl.strategy.tactics import aspiration

_OUT_OF_CHARACTER = 0.15
"""The weight left to a world whose counterpart would have acted otherwise."""
_BLUFF = 0.4
"""The weight left to a world in which their claim is false."""
_OFFER_SPREAD = 0.25
_OVERTIME = 2


@dataclass(frozen=True)
class Situation:
    beliefs: Beliefs
    simulator: Simulator
    talks: Talks
    my_turn: bool

    @property
    def deal(self) -> Deal:
        return self.beliefs.deal

    @property
    def packages(self) -> Packages:
        return self.simulator.packages

    @cached_property
    def their_gains(self) -> Points:
        """Their gains, as [negotiation, package]."""
        return self.simulator.their_gains[self.talks.world]

    @cached_property
    def ceilings(self) -> Points:
        """[negotiation]: the most that they could give me; negative with no zone of agreement."""
        return ceilings_of(self.packages.gains, self.their_gains)

    def package(self, index: int | np.integer, worlds: Indices | None = None) -> Package:
        theirs = self.simulator.their_gains[self.talks.world if worlds is None else worlds, index]
        return Package(
            self.packages.terms(index),
            float(self.packages.gains[index]),
            float((theirs >= 0).mean()),
        )


def build_situation(
    deal: Deal, history: Sequence[PastOffer], count: int, seed: int, also: Points | None = None
) -> Situation:
    rng = np.random.default_rng(seed)
    beliefs = draw_beliefs(deal, history, count, rng)
    packages = choose_packages(beliefs, also)
    offers = [talk for talk in deal.talks if talk.terms is not None]
    fewest, most = (max(rounds, len(offers)) for rounds in deal.rounds)
    if len(offers) > deal.rounds[1]:
        most += _OVERTIME
    deadline = rng.integers(fewest, most + 1, count)
    survived = (
        rng.geometric(deal.breakdown, count) + max(len(offers) - 1, 0) if deal.breakdown else most
    )
    tactics = draw_tactics(deal.style, rng, count, lone_amount=deal.space.amount is not None)
    simulator = Simulator(
        packages,
        beliefs.gains(packages.points),
        tactics,
        deadline,
        np.minimum(survived, deadline),
        rng.random(count),
    )
    talks, weights = _replay(beliefs, simulator)
    if offers:
        talks = take(talks, resample(weights, rng, count))
    my_turn = offers[-1].seat != ME if offers else deal.opener == ME
    return Situation(beliefs, simulator, talks, my_turn)


def _replay(beliefs: Beliefs, simulator: Simulator) -> tuple[Talks, Points]:
    """Replay the real talks in every world, and weigh each world by how well it explains them."""
    talks, count = simulator.start(), len(beliefs.shift)
    weights = np.ones(count)
    for talk in beliefs.deal.talks:
        mine = talk.seat == ME
        if talk.terms is not None:
            package = np.full(count, simulator.packages.index(talk.terms))
            if not mine and talks.offers:
                weights *= _likelihood(simulator, talks, package)
            talks = simulator.with_offer(talks, package, mine=mine)
        if not mine:
            weights *= np.where(_could_be_true(talk, beliefs, simulator, talks), 1, _BLUFF)
        weights /= weights.max()
    return talks, weights


def _likelihood(simulator: Simulator, talks: Talks, offered: Indices) -> Points:
    """Return the likelihood that they refuse and make this offer. It is never zero."""
    surprise = simulator.scaled[talks.world, offered] - aspiration(*simulator.their_view(talks))
    in_character = np.exp(-0.5 * (surprise / _OFFER_SPREAD) ** 2) * (
        simulator.their_choice(talks) != ACCEPT
    )
    return np.asarray(_OUT_OF_CHARACTER + in_character)


def _could_be_true(
    talk: Talk, beliefs: Beliefs, simulator: Simulator, talks: Talks
) -> Points | bool:
    if talk.claim is None:
        return True
    if talk.claim.kind is ClaimKind.OUTSIDE_OFFER:
        return np.asarray(talks.memory.theirs.standing < 0)
    if talk.claim.kind is not ClaimKind.PRIORITY:
        return np.asarray(talks.memory.mine.last < 0.2)
    deal, start = beliefs.deal, simulator.packages.points[:1]
    columns = range(len(deal.space.issues))
    stakes = [np.ptp(beliefs.gains(varied(deal, start, column)[0]), axis=1) for column in columns]
    return np.asarray(np.argmax(stakes, axis=0) == deal.space.names.index(talk.claim.issue or ""))
