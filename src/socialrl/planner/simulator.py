"""Play ladders of offers against many simulated people at once, from where the talks stand.

Each person follows one path of counter-offers, and every way in which it may end is counted at its
chance. Their counter-offer lies between their last offer and mine.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME, THEM
from socialrl.planner.position import Position
from socialrl.planner.progress import TOKEN
from socialrl.planner.sampling import Indices
from socialrl.strategy.counterpart import People, Reply, Turn, reply, tiring

MOST_STALLS = 2
"""When they have twice failed to move, I take their offer or walk away."""


class Ladders(NamedTuple):
    rungs: Indices
    """[ladder, offer]: indices into the position's rungs."""
    enough: Points
    """[ladder, offer]: the least gain for which I accept their answer to that offer."""

    def only(self, row: int) -> "Ladders":
        return Ladders(self.rungs[[row]], self.enough[[row]])


class Close(NamedTuple):
    """One way for talks to end. The arrays broadcast to [ladder, person]."""

    how: Literal["accept", "offer stands", "good offer", "no deal"]
    turn: int
    """Which offer of the ladder it follows."""
    chance: Points
    gain: Points | float
    offers: int
    """How many more proposals it took."""


class Simulator:
    """If it is their turn, a ladder's first rung must be my standing offer."""

    def __init__(self, position: Position, count: int) -> None:
        self.position, self.worlds = position, position.worlds(count)
        self._habits, self._deal = position.situation.habits, position.deal
        self._people = People(*(trait[self.worlds] for trait in position.situation.people))
        self._beliefs = position.beliefs_in(self.worlds)
        self._floor = -1e3 * position.situation.stakes.room
        self._theirs = self._their_gains(position.rungs.points)
        self._asking = position.evidence.asking[self.worlds]
        self._scale = position.evidence.scale[self.worlds]
        self._reach = position.reach[self.worlds]

    def outcomes(self, ladders: Ladders, reserve: float = 0.0) -> Points:
        """Return the expected gain, its chance, and the chance of any deal, as [ladder, person].

        The first two are as they would be if my limit were tighter by `reserve`.
        """
        gains, kept, deals = totals = np.zeros((3, len(ladders.rungs), len(self.worlds)))
        for close in self.closes(ladders):
            if close.how != "no deal":
                deals += close.chance
                if reserve:
                    kept += close.chance * (close.gain >= reserve)
                    close = close._replace(gain=np.maximum(close.gain - reserve, 0))
            gains += close.chance * self.net(close)
        kept += deals * (not reserve)
        return totals

    def net(self, close: Close) -> Points | float:
        return close.gain - self._deal.cost_per_round * close.offers

    def closes(self, ladders: Ladders, counters: list[Points] | None = None) -> Iterator[Close]:
        """Yield every ending. `counters` receives the chance and gain of their first counter."""
        position, survives = self.position, 1 - self._deal.breakdown
        earlier = position.made[ME][: None if position.my_turn else -1]
        heard = self._their_gains(position.offers.points[earlier[-1:]]) if earlier else None
        asking, worth, in_hand = self._asking, self._their_position, np.array(position.in_hand)
        stalls, offers = np.array(position.progress.stalls), int(position.my_turn)
        alive = np.array(survives if position.my_turn and position.theirs else 1.0)
        yield Close("no deal", 0, 1 - alive, 0.0, 0)
        for turn, rung in enumerate(ladders.rungs.T):
            offered, mine = self._theirs[rung], position.rungs.gains[rung, None]
            answer = self._reply(turn, offers, offered, asking, heard)
            yield Close("accept", turn, alive * answer.accepts, mine, offers)
            stays = (1 - answer.accepts - answer.counters - answer.withdraws) * (in_hand >= 0)
            stays = stays * survives * (1 - self._is_last(offers))
            yield Close("offer stands", turn, alive * stays, np.maximum(in_hand, 0), offers)
            lost = 1 - answer.accepts - stays - answer.counters * survives
            yield Close("no deal", turn, alive * lost, 0.0, offers)
            alive, offers = alive * answer.counters * survives, offers + 1

            gap = asking - offered
            share = np.divide(asking - answer.asking, gap, out=np.ones_like(gap), where=gap > 0)
            worth = np.minimum(worth + share * (mine - worth), mine)
            moved = (share > TOKEN) | (turn == 0 and not position.theirs)
            in_hand = np.where(moved, self._on_offer(worth, answer.asking), in_hand)
            stalls, asking, heard = (stalls + 1) * ~moved, answer.asking, offered
            if counters is not None and turn == 0:
                counters += [alive[0], in_hand[0]]

            is_last = 1.0 if turn + 1 == ladders.rungs.shape[1] else self._is_last(offers)
            stops = np.where(stalls >= MOST_STALLS, 1, is_last)
            takes = np.where(in_hand >= ladders.enough[:, [turn]], 1, stops) * (in_hand >= 0)
            yield Close("good offer", turn, alive * takes, np.maximum(in_hand, 0), offers)
            goes_on = np.where(in_hand >= 0, 1 - takes, 1 - stops) * survives
            yield Close("no deal", turn, alive * (1 - takes - goes_on), 0.0, offers)
            alive, offers = alive * goes_on, offers + 1

    @property
    def opening(self) -> Points:
        """My gain from the offer that each person would open with."""
        return self._on_offer(self._their_position, self._asking)

    @cached_property
    def _their_position(self) -> Points:
        """My gain from their offer. With none to go by, from the best that gives them as much."""
        position, situation = self.position, self.position.situation
        if np.isfinite(position.in_hand):
            return np.full(len(self.worlds), position.in_hand)
        short = np.maximum(self._asking[:, None] - position.their_gains_in(self.worlds), 0)
        worths = situation.packages.gains - situation.stakes.rate * short
        return np.asarray(worths.max(axis=1, initial=self._floor))

    def _reply(
        self, turn: int, offers: int, offered: Points, asking: Points, heard: Points | None
    ) -> Reply:
        position, habits = self.position, self._habits
        progress, rounds = position.progress, sum(self._deal.rounds) / 2
        # A deadline keeps people at the table, though not all of them.
        patience = 2 * rounds if position.deadline else rounds
        made = len(position.offers) + offers
        goes_on = 1 if habits.rational else 1 - tiring(habits, patience, np.array(made))
        if not habits.rational and (progress.their_last_word or progress.my_last_word):
            goes_on *= 1 - habits.credence
        seen = Turn(
            offered=offered,
            asking=asking,
            scale=self._scale,
            conceded=None if heard is None else offered - heard,
            last=1 - goes_on * (1 - self._is_last(offers)),
            opened=bool(turn or position.made[THEM]),
            has_rival=progress.has_rival,
        )
        return reply(habits, self._people, seen)

    def _is_last(self, offers: int) -> float:
        """Return the chance that a deadline falls on the offer that lies this many ahead."""
        if self.position.deadline is None:
            return 0.0
        (fewest, most), number = self.position.deadline, len(self.position.offers) + offers
        return 0.0 if number < fewest else 1 / max(most - number + 1, 1)

    def _on_offer(self, worth: Points, asking: Points) -> Points:
        """Return my gain from their offer, which is a loss if a must-have denies what they ask."""
        position = self.position
        worth = np.where(asking <= self._reach, worth, np.minimum(worth, -1e-9))
        if position.situation.stakes.column is not None:
            return worth
        # With no amount to divide, they can only name one of the packages that exist.
        levels = position.replies.gains
        index = np.searchsorted(levels, worth, side="right") - 1
        return np.where(index < 0, worth, np.append(levels, 0)[index])

    def _their_gains(self, points: Points) -> Points:
        return np.ascontiguousarray(np.maximum(self._beliefs.gains(points), self._floor).T)
