"""Simulate thousands of negotiations at once, one in each world, from where the real talks stand.

The other side plays by `strategy.tactics`, the same rule as in training and in `spar`. Offers are
indices into the plan's packages.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.planner.packages import Packages, ceilings_of
from socialrl.strategy.arrays import Array, best_first
from socialrl.strategy.choices import ACCEPT, LEAVE, REVISIT, SILENCE
from socialrl.strategy.clock import Clock
from socialrl.strategy.memory import Memory, blank_memory, hear, tell
from socialrl.strategy.shortlist import NOTHING, Offer, Shortlist, roundness_of
from socialrl.strategy.tactics import Tactic, tactic_decision
from socialrl.strategy.trust import SeasonState

Indices = NDArray[np.intp]
Tree = TypeVar("Tree")
NONE = -1
_THEIR_PLACES = 40
_OVERSHOOT = 1.15
_FURTHEST_OPENING = 0.3
"""How far an opening price may lie from my walk-away price, as a share of it."""


class Talks(NamedTuple):
    """A batch of negotiations that are all at the same turn."""

    world: Indices
    memory: Memory
    """The other side's memory."""
    offers: tuple[Indices, ...]
    seats: tuple[bool, ...]
    """For each offer, whether it was mine."""
    best: Indices
    """Their best offer to me so far."""
    over: NDArray[np.bool_]
    deal: Indices
    proposals: Indices

    @property
    def standing(self) -> Indices:
        return self.offers[-1] if self.offers else np.full(len(self.world), NONE)

    @property
    def my_last(self) -> Indices | None:
        made = [offers for offers, mine in zip(self.offers, self.seats, strict=True) if mine]
        return made[-1] if made else None


Player = Callable[[Talks], Indices]
"""A player gives my move in each negotiation: a package, `ACCEPT` or `LEAVE`."""


def take(tree: Tree, rows: Any) -> Tree:
    """Take these rows of every array in nested tuples."""
    if isinstance(tree, tuple):
        parts = [take(part, rows) for part in tree]
        return type(tree)(*parts) if hasattr(tree, "_fields") else tuple(parts)  # type: ignore[return-value]
    if not isinstance(tree, np.ndarray):
        return tree
    # Indexing copies a row at a time, and `take` is several times faster.
    by_number = isinstance(rows, np.ndarray) and rows.dtype == np.intp
    taken: Tree = tree.take(rows, axis=0) if by_number else tree[rows]
    return taken


class Simulator:
    def __init__(
        self,
        packages: Packages,
        their_gains: Points,
        tactics: Tactic,
        deadline: Indices,
        last_round: Indices,
        noise: Points,
    ) -> None:
        """`their_gains` is [world, package]. Talks break down after `last_round`."""
        self.packages, self.their_gains, self.deadline = packages, their_gains, deadline
        self._tactics, self._last_round, self._noise = tactics, last_round, noise
        span = np.maximum(their_gains.max(axis=1, keepdims=True), 1e-12)
        self.scaled = np.clip(their_gains / span, NOTHING, 1).astype(np.float32)
        within = np.maximum((self.scaled >= 0).sum(axis=1, keepdims=True) - 1, 0)
        ranks = (np.linspace(0, 1, _THEIR_PLACES) * within).round().astype(np.intp)
        self._places = np.take_along_axis(best_first(self.scaled), ranks, axis=1)
        gains = np.take_along_axis(self.scaled, self._places, axis=1)
        length = np.where(gains[:, 0] >= 0, _THEIR_PLACES, 0)
        self._shortlists = _stub(len(gains))._replace(gains=gains, length=length)
        if packages.deal.space.amount and len(amounts := packages.points[:, 0]) > 1:
            slope = (their_gains[:, -1] - their_gains[:, 0]) / (amounts[-1] - amounts[0])
            self._shortlists = self._shortlists._replace(
                roundness=roundness_of(amounts)[self._places],
                limit_size=np.abs(their_gains[:, 0] - slope * amounts[0]) / span[:, 0],
            )

    @cached_property
    def most_to_ask(self) -> float:
        """The gain past which an opening would not be taken seriously.

        Simulated people reward an absurd anchor, but the recorded data is too thin to trust that.
        """
        amounts, gains = self.packages.points[:, 0], self.packages.gains
        ceilings, usable = ceilings_of(gains, self.their_gains), np.isfinite(gains)
        if not (ceilings >= 0).any():
            return np.inf
        likely, hopeful = np.quantile(ceilings[ceilings >= 0], [0.5, 0.97])
        most = _OVERSHOOT * hopeful
        issue = self.packages.deal.space.amount
        # A share of an amount means nothing where the amount may be of either sign.
        if issue and not issue.low < 0 < issue.high and usable.sum() > 1:
            gain_at_zero = np.polyfit(amounts[usable], gains[usable], 1)[1]
            most = min(most, max(_FURTHEST_OPENING * abs(gain_at_zero), _OVERSHOOT * likely))
        return float(most)

    def start(self) -> Talks:
        count = len(self.deadline)
        none, memory = np.full(count, NONE), blank_memory(_stub(count), SeasonState())
        # It need not have room for more offers than can be made.
        keys = memory.theirs.keys[:, : self.deadline.max()]
        memory = memory._replace(theirs=memory.theirs._replace(keys=keys))
        return Talks(np.arange(count), memory, (), (), none, np.zeros(count, bool), none, none + 1)

    def gains(self, talks: Talks) -> Points:
        return np.where(talks.deal == NONE, 0.0, self.packages.gains[talks.deal])

    def can_offer(self, talks: Talks) -> NDArray[np.bool_]:
        return self.deadline[talks.world] > len(talks.offers)

    def their_view(self, talks: Talks) -> tuple[Tactic, Shortlist, Memory, Clock]:
        shortlist, remaining = (
            take(self._shortlists, talks.world),
            self.deadline[talks.world] - len(talks.offers),
        )
        readings = (
            talks.seats.count(False),
            np.maximum(remaining + 1, 0) // 2,
            remaining % 2 == 0,
            0,
            0,
        )
        clock = Clock(*(np.broadcast_to(np.float32(x), remaining.shape) for x in readings))
        tactics, asked = take(self._tactics, talks.world), talks.memory.mine.lowest
        # If they really asked for less than the tactic's `lowest`, scale it to what they asked.
        lowest = np.where(asked < 0.99 * tactics.lowest, asked * tactics.lowest, tactics.lowest)
        return tactics._replace(lowest=lowest), shortlist, talks.memory, clock

    def their_choice(self, talks: Talks) -> Indices:
        noise = (self._noise[talks.world] * 7919 ** (len(talks.offers) % 3)) % 1
        choice: Indices = tactic_decision(*self.their_view(talks), noise).choice
        listed = self._places[talks.world, np.maximum(choice, 0)]
        choice = np.select(
            [choice == REVISIT, choice >= 0], [talks.memory.theirs.best.key - 1, listed], choice
        )
        return self._without_retreat(talks, choice)

    def _without_retreat(self, talks: Talks, choice: Indices) -> Indices:
        """They take no concession back: they repeat their best offer, or accept its equal."""
        gains, offered = self.packages.gains, talks.best != NONE
        retreats = offered & (choice >= 0) & (gains[np.maximum(choice, 0)] < gains[talks.best])
        choice = np.where(retreats, talks.best, choice)
        theirs = self.scaled[talks.world, talks.standing]
        met = offered & (theirs >= np.maximum(self.scaled[talks.world, talks.best], 0))
        return np.where(met & (talks.seats[-1:] == (True,)), ACCEPT, choice)

    def step(self, talks: Talks, choice: Indices, *, mine: bool) -> Talks:
        if not mine:
            # An offer of mine past my limit is withdrawn, so they can only ask for it back.
            withdrawn = self.packages.gains[talks.standing] < 0
            choice = np.where(withdrawn & (choice == ACCEPT), talks.standing, choice)
        accepts = ~talks.over & (choice == ACCEPT)
        ends = (
            (choice == ACCEPT)
            | (choice == LEAVE)
            | (self._last_round[talks.world] <= len(talks.offers))
        )
        over = talks.over | ends
        return self.with_offer(talks, np.maximum(choice, 0), mine=mine)._replace(
            over=over,
            deal=np.where(accepts, talks.standing, talks.deal),
            proposals=talks.proposals + ~over,
        )

    def with_offer(self, talks: Talks, package: Indices, *, mine: bool) -> Talks:
        stub, gains = _stub(len(package)), self.packages.gains
        offer = Offer(
            stub.stakes, self.scaled[talks.world, package], (package + 1).astype(np.int32)
        )
        memory = (hear if mine else tell)(talks.memory, stub, offer, np.full(len(package), SILENCE))
        better = (not mine) & ((talks.best == NONE) | (gains[package] > gains[talks.best]))
        return talks._replace(
            memory=memory,
            offers=(*talks.offers, package),
            seats=(*talks.seats, mine),
            best=np.where(better, package, talks.best),
        )

    def play_out(self, talks: Talks, player: Player, *, mine: bool) -> Talks:
        """Play to the end, starting with my turn or theirs."""
        while not talks.over.all():
            talks = self.step(talks, player(talks) if mine else self.their_choice(talks), mine=mine)
            mine = not mine
        return talks


def _stub(count: int) -> Shortlist:
    """Return a shortlist of one blank place, which is enough for a tactic with no belief."""
    one: Array = np.ones((count, 1), np.float32)
    return Shortlist(one[:, None], one, 0 * one.astype(np.int32), one, one, one[:, 0], one[:, 0])
