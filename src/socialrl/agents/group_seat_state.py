"""Convert a group's events to the arrays that its tactics and its policy read."""

from random import Random
from typing import Self

import numpy as np

from socialrl.deal import ABSTAIN, AGAINST, FOR, Outcome
from socialrl.games import Move, RollCall, View, roll_calls
from socialrl.strategy.groups.state import (
    REMEMBERED,
    Motion,
    Player,
    Seat,
    initial_state,
    remember,
    with_proposal,
)
from socialrl.strategy.shortlist import Offer, value_space

_OUTCOMES_CONSIDERED = 512
_ANSWERS = {FOR: Move.accept(), ABSTAIN: Move.abstain(), AGAINST: Move.reject()}


class GroupSeatState:
    """One seat's shortlist, and its record of the proposals and ballots so far."""

    def __init__(self, view: View, size: int | None = None) -> None:
        self._rng = Random(view.seed)
        self._valuation = value_space(view.space, view.me, size or _OUTCOMES_CONSIDERED)
        self._shortlist = self._valuation.shortlist()
        self._public = initial_state(view.rules, len(view.names), len(view.space.issues))
        self._seat = Seat(np.int32(view.seat), np.zeros(REMEMBERED, np.float32))
        self._events_read = 0

    @classmethod
    def of(cls, view: View, size: int | None = None) -> Self:
        """Return the state kept in the view's notes, or a new one if the preferences changed."""
        seat_state: Self | None = view.notes.get(cls.__name__)
        if seat_state is None or seat_state._valuation.party is not view.me:
            seat_state = view.notes[cls.__name__] = cls(view, size)
        return seat_state

    def move(self, view: View, player: Player) -> Move:
        """Vote on the standing proposal if there is one, and otherwise propose."""
        standing, noise = self._catch_up(view), np.float64(self._rng.random())
        public = self._public._replace(round=np.int32(view.round - (standing is not None)))
        if standing is not None:
            seats = range(len(view.names))
            waiting = np.array([seat not in standing.ballots for seat in seats])
            motion = Motion(self._valued(standing.outcome).gain, _ballots(standing, seats), waiting)
            return _ANSWERS[int(player.vote(public, self._seat, motion, noise))]
        if not self._shortlist.length:
            return Move.walk_away()
        place = player.propose(public, self._seat, self._shortlist, noise)
        return Move.offer(view.space.decode(self._valuation.points[place]))

    def _catch_up(self, view: View) -> RollCall | None:
        """Remember the proposals that have failed, and return the one that awaits an answer."""
        parties = len(view.names)
        calls = roll_calls(view.events[self._events_read :], parties)
        standing = calls.pop() if view.offer is not None else None
        for call in calls:
            offer, ballots = self._valued(call.outcome), _ballots(call, range(parties))
            self._public = with_proposal(self._public, call.proposer, offer.position, ballots)
            self._seat = self._seat._replace(gains=remember(self._seat.gains, offer.gain))
        unread = len(view.events) - self._events_read
        self._events_read += standing.events[standing.proposer] if standing else unread
        return standing

    def _valued(self, outcome: Outcome) -> Offer:
        return self._valuation.offers(self._valuation.space.encode(outcome))


def _ballots(call: RollCall, seats: range) -> np.ndarray:
    return np.array([call.ballots.get(seat, ABSTAIN) for seat in seats], dtype=np.int32)
