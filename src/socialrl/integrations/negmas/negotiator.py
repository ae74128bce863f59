"""Our agents under NegMAS's alternating-offers protocol."""

import random
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from negmas.sao import SAONMI, ResponseType, SAONegotiator, SAOState

from socialrl.agents import Strategist
from socialrl.agents.seat_state import SeatState
from socialrl.deal import NumericIssue, Outcome
from socialrl.files import InputError
from socialrl.games import Action, Agent, Event, Move, View
from socialrl.games.bargaining import STEPS_PER_TURN
from socialrl.integrations.negmas.deadline import read_deadline
from socialrl.integrations.negmas.from_negmas import FromNegmas, NegmasOutcome
from socialrl.strategy.checkpoint import SHIPPED

_RESPONSES = {
    Action.ACCEPT: ResponseType.ACCEPT_OFFER,
    Action.WALK_AWAY: ResponseType.END_NEGOTIATION,
}


class AgentNegotiator(SAONegotiator):  # type: ignore[misc]
    """Any socialrl agent as an `SAONegotiator`."""

    def __init__(self, agent: Agent, *args: Any, seed: int = 0, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._agent, self._seed = agent, seed
        self._talks: _Talks | None = None

    def join(self, nmi: Any, *args: Any, **kwargs: Any) -> bool:
        if not isinstance(nmi, SAONMI):
            raise InputError(f"{self.name}: plays only alternating offers. Use an SAOMechanism.")
        return bool(super().join(nmi, *args, **kwargs))

    def respond(self, state: SAOState, source: str | None = None) -> ResponseType:
        return _RESPONSES.get(self._current.move(state).action, ResponseType.REJECT_OFFER)

    def propose(self, state: SAOState, dest: str | None = None) -> NegmasOutcome | None:
        outcome, translation = self._current.move(state).outcome, self._current.translation
        return None if outcome is None else translation.theirs(translation.space.encode(outcome))

    def propose_(self, state: SAOState, dest: str | None = None) -> NegmasOutcome | None:
        """Bypass NegMAS's cache, which would repeat an offer from earlier talks."""
        return self.propose(state, dest) if self.capabilities["propose"] else None

    @property
    def _current(self) -> "_Talks":
        if self._talks is None or self._talks.nmi is not self.nmi:
            self._talks = _Talks(self, self._agent, self._seed)
        return self._talks


class StrategistNegotiator(AgentNegotiator):
    """The shipped strategist, or the one in `checkpoint`.

    Unless it is given a `seed`, it draws its secret from `random`, as NegMAS's own agents do.
    """

    def __init__(self, *args: Any, checkpoint: Path | str = SHIPPED, **kwargs: Any) -> None:
        kwargs.setdefault("seed", random.getrandbits(53))
        super().__init__(Strategist(checkpoint), *args, **kwargs)


class _Talks:
    """One negotiation, as the agent sees it."""

    def __init__(self, negotiator: Any, agent: Agent, seed: int) -> None:
        if negotiator.ufun is None:
            raise InputError(f"{negotiator.name}: needs a utility function")
        self.nmi, self._negotiator = negotiator.nmi, negotiator
        self.translation = FromNegmas(self.nmi.outcome_space)
        self._agent, self._seed = agent, seed
        probes = self.translation.space.sample(np.random.default_rng(0), 4)
        self._probes = [None, *map(self.translation.theirs, probes)]
        self._probed: list[float] = []
        self._events: list[Event] = []
        self._notes: dict[str, Any] = {}
        self._decided: tuple[object, Move] | None = None

    def move(self, state: SAOState) -> Move:
        """Decide once a turn, since NegMAS asks for the answer and the counter-offer separately."""
        turn = state.step, state.current_proposer, state.current_offer
        if self._decided is None or self._decided[0] != turn:
            self._decided = turn, self._decide(state)
        return self._decided[1]

    def _decide(self, state: SAOState) -> Move:
        if state.current_offer is not None and state.current_proposer == self._negotiator.id:
            return Move.accept()  # its own offer has come round, where offering is not accepting
        view = self._view(state)
        move = self._ask(view)
        if view.can_offer or move.action is Action.ACCEPT:
            return move
        # A deadline that we estimated may not have come, so leave the last offer standing.
        own = (e.move for e in reversed(self._events) if e.seat == view.seat and not e.refused)
        last = next((made.outcome for made in own if made.action is Action.OFFER), None)
        return Move.offer(last) if last is not None and view.within_limit(last) else move

    def _ask(self, view: View) -> Move:
        """As in our own game, words, look-ups and refused moves do not end a turn."""
        for _ in range(STEPS_PER_TURN):
            move = self._agent(replace(view, events=tuple(self._events)))
            try:
                move = _allowed(move, view)
            except InputError as error:
                refused = replace(move, outcome=None)
                self._events.append(Event(view.round, view.seat, refused, str(error), refused=True))
                continue
            self._events.append(Event(view.round + (move.action is Action.OFFER), view.seat, move))
            if move.action is Action.REJECT and view.can_offer:
                view = replace(view, offer=None)
            elif move.action not in (Action.SAY, Action.LOOK_UP):
                return move
        return Move.reject()

    def _view(self, state: SAOState) -> View:
        nmi = self.nmi
        seat = nmi.negotiator_index(self._negotiator.id)
        opened, rules = read_deadline(nmi, state, seat)
        offer = None if state.current_offer is None else self.translation.ours(state.current_offer)
        if offer is not None:
            proposer = nmi.negotiator_index(state.current_proposer)
            self._events.append(Event(opened, proposer, Move.offer(offer)))
        self._follow_preferences(seat)
        return View(
            seat=seat,
            names=tuple(f"party {n}" for n in range(nmi.n_negotiators)),
            me=self._me,
            space=self.translation.space,
            rules=rules,
            description="",
            events=(),
            round=opened,
            offer=offer,
            can_offer=opened < rules.rounds,
            can_look_up=False,
            seed=self._seed,
            notes=self._notes,
        )

    def _follow_preferences(self, seat: int) -> None:
        """A discount can push outcomes past the limit, and then the shortlist is out of date."""
        ufun = self._negotiator.ufun
        if (probed := list(map(ufun, self._probes))) != self._probed:
            self._me, self._probed = self.translation.party(f"party {seat}", ufun), probed
            self._notes.pop(SeatState.__name__, None)


def _allowed(move: Move, view: View) -> Move:
    if move.action is Action.CALL:
        raise InputError("this game has no tools" if move.call else move.text)
    if move.action is Action.OFFER:
        if not view.can_offer:
            raise InputError("you cannot make an offer now: accept, reject or walk away")
        return replace(move, outcome=_in_range(move.outcome or {}, view))
    if move.action in (Action.ACCEPT, Action.REJECT) and view.offer is None:
        raise InputError("no offer awaits your answer: make one, or walk away")
    return replace(move, outcome=view.offer if move.action is Action.ACCEPT else None)


def _in_range(outcome: Outcome, view: View) -> Outcome:
    point = view.space.encode(outcome)
    for issue, value in zip(view.space.issues, point, strict=True):
        if isinstance(issue, NumericIssue) and not issue.low <= value <= issue.high:
            low, high = (issue.decode(float(end)) for end in (issue.low, issue.high))
            raise InputError(f"{issue.name} must be from {low} to {high}")
    return view.space.decode(point)
