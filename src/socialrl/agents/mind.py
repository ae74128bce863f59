"""The bridge from one episode's events to the arrays that tactics and the policy read."""

from random import Random
from typing import Self

import numpy as np

from socialrl.deal import Outcome
from socialrl.games import Action, Move, View
from socialrl.strategy.choices import ACCEPT, LEAVE, REVISIT
from socialrl.strategy.memory import Clock, Memory, blank_memory, hear, read_clock, tell
from socialrl.strategy.shortlist import NOTHING, Shortlist, survey


class Mind:
    """One seat's shortlist and memory. With several other parties, it pools their offers."""

    def __init__(self, view: View) -> None:
        self.chance = Random(view.seed)
        self._outlook = survey(view.space, view.me)
        self._shortlist = self._outlook.shortlist()
        self._memory = blank_memory(self._shortlist)
        self._best_received: Outcome = {}
        self._events_read = 0

    @classmethod
    def of(cls, view: View) -> Self:
        """The mind kept in the view's notes."""
        if cls.__name__ not in view.notes:
            view.notes[cls.__name__] = cls(view)
        mind: Self = view.notes[cls.__name__]
        return mind

    def situation(self, view: View) -> tuple[Shortlist, Memory, Clock]:
        """What the arena would show a player now."""
        for event in view.events[self._events_read :]:
            if event.move.action is Action.OFFER and event.move.outcome is not None:
                self._remember(event.move.outcome, mine=event.seat == view.seat)
        self._events_read = len(view.events)
        memory = self._memory
        if view.offer is None:
            memory = memory._replace(theirs=memory.theirs._replace(standing=np.float32(NOTHING)))
        parties, rules = len(view.names), view.rules
        first = (view.seat - rules.opener) % parties
        clock = read_clock(first, view.round, rules.rounds, parties, np.asarray(rules.breakdown))
        return self._shortlist, memory, clock

    def move(self, view: View, choice: int) -> Move:
        """The move that a choice stands for."""
        if choice == ACCEPT:
            return Move.accept()
        if not view.can_offer and view.round < view.rules.rounds:
            return Move.reject()  # another party proposes next
        if choice == LEAVE:
            # With a majority vote, a last "no" should not end everyone's talks.
            return Move.walk_away() if view.can_offer or len(view.names) == 2 else Move.reject()
        if choice == REVISIT:
            return Move.offer(self._best_received)
        return Move.offer(view.space.decode(self._outlook.points[choice]))

    def _remember(self, outcome: Outcome, *, mine: bool) -> None:
        offer = self._outlook.offers(self._outlook.space.encode(outcome))
        self._memory = (tell if mine else hear)(self._memory, self._shortlist, offer)
        if not mine and offer.gain >= self._memory.theirs.best.gain:
            self._best_received = outcome
