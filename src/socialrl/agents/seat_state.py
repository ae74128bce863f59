"""Convert one episode's events to the arrays that tactics and the policy read."""

from dataclasses import astuple
from random import Random
from typing import Self

import numpy as np

from socialrl.deal import Outcome, Party, Space
from socialrl.games import Action, Claim, ClaimKind, Move, View, derive_seed
from socialrl.strategy.anchors import anchored
from socialrl.strategy.choices import (
    ACCEPT,
    FINAL_OFFER,
    LEAVE,
    LIMIT,
    OUTSIDE_OFFER,
    PRIORITY,
    REVISIT,
    SILENCE,
    Decision,
)
from socialrl.strategy.clock import Clock, read_clock
from socialrl.strategy.memory import Memory, blank_memory, hear, tell
from socialrl.strategy.shortlist import NOTHING, SHORTLIST_SIZE, Shortlist, Valuation, value_space
from socialrl.strategy.trust import SeasonState

_PACKAGES_CONSIDERED = 1024
"""One episode can afford a longer shortlist than a batch, and finds better trades with it."""
_KINDS = {
    LIMIT: ClaimKind.LIMIT,
    OUTSIDE_OFFER: ClaimKind.OUTSIDE_OFFER,
    FINAL_OFFER: ClaimKind.FINAL_OFFER,
}


def valuation_for(
    space: Space, me: Party, secret: int | None, size: int | None = None
) -> Valuation:
    """Value the outcomes for one episode. With a `secret`, do so on the strategist's scale."""
    size = size or (_PACKAGES_CONSIDERED if len(space.issues) > 1 else SHORTLIST_SIZE)
    if secret is None:
        return value_space(space, me, size)
    return anchored(space, me, size, derive_seed(secret, "decoy"))


def claims_by_code(space: Space) -> dict[int, Claim]:
    priorities = {PRIORITY + n: Claim(ClaimKind.PRIORITY, x) for n, x in enumerate(space.names)}
    return {code: Claim(kind) for code, kind in _KINDS.items()} | priorities


class SeatState:
    """One seat's shortlist and memory. In a group, it pools the others' offers."""

    def __init__(self, view: View, size: int | None = None, *, hides: bool = False) -> None:
        self.rng = Random(view.seed)
        self.valuation = valuation_for(view.space, view.me, view.seed if hides else None, size)
        self._shortlist = self.valuation.shortlist()
        self._memory = blank_memory(self._shortlist, SeasonState(*astuple(view.relationship)))
        self._best_received: Outcome = {}
        self._events_read = 0
        self._claims = claims_by_code(view.space)

    @classmethod
    def of(cls, view: View, size: int | None = None, *, hides: bool = False) -> Self:
        """Return the state kept in the view's notes."""
        if cls.__name__ not in view.notes:
            view.notes[cls.__name__] = cls(view, size, hides=hides)
        seat_state: Self = view.notes[cls.__name__]
        return seat_state

    def observe(self, view: View) -> tuple[Shortlist, Memory, Clock]:
        """Return what the arena would show a player now."""
        for event in view.events[self._events_read :]:
            if event.move.action is Action.OFFER and event.move.outcome is not None:
                self._remember(event.move.outcome, event.move.claim, mine=event.seat == view.seat)
        self._events_read = len(view.events)
        memory = self._memory
        if view.offer is None:
            memory = memory._replace(theirs=memory.theirs._replace(standing=np.float32(NOTHING)))
        parties, rules = len(view.names), view.rules
        first, risk = (view.seat - rules.opener) % parties, np.asarray(rules.breakdown)
        return (
            self._shortlist,
            memory,
            read_clock(
                first, view.round, rules.rounds, parties, risk, rules.claims and parties == 2
            ),
        )

    def move(self, view: View, decision: Decision) -> Move:
        choice, claim = int(decision.choice), self._claims.get(int(decision.claim))
        if choice == ACCEPT:
            return Move.accept()
        if not view.can_offer and view.round < view.rules.rounds:
            return Move.reject()  # another party proposes next
        if choice == LEAVE:
            # With a majority vote, a last "no" should not end everyone's talks.
            return Move.walk_away() if view.can_offer or len(view.names) == 2 else Move.reject()
        if view.offer is None and int(decision.claim) == OUTSIDE_OFFER:
            claim = None  # it was weighed against no offer, and would be judged by their last
        if choice == REVISIT:
            return Move.offer(self._best_received, claim=claim)
        return Move.offer(self.outcome_at(choice), claim=claim)

    def outcome_at(self, place: int) -> Outcome:
        return self.valuation.space.decode(self.valuation.points[place])

    def place_nearest(self, outcome: Outcome) -> int:
        """Return the place of the shortlisted outcome that is most like this one."""
        position = self.valuation.offers(self.valuation.space.encode(outcome)).position
        return int(np.abs(self._shortlist.positions.T - position).sum(axis=-1).argmin())

    def _remember(self, outcome: Outcome, claim: Claim | None, *, mine: bool) -> None:
        offer = self.valuation.offers(self.valuation.space.encode(outcome))
        code = next((code for code, known in self._claims.items() if known == claim), SILENCE)
        self._memory = (tell if mine else hear)(
            self._memory, self._shortlist, offer, np.int32(code)
        )
        if not mine and offer.gain >= self._memory.theirs.best.gain:
            self._best_received = outcome
