"""Our agents under NegMAS's alternating-offers protocol."""

from pathlib import Path
from typing import Any

from negmas.sao import ResponseType, SAONegotiator, SAOState

from socialrl.agents import Strategist
from socialrl.deal import Rules
from socialrl.deal.scenario import MOST_ROUNDS
from socialrl.games import Action, Agent, Event, Move, View
from socialrl.integrations.negmas.translation import FromNegmas, NegmasOutcome
from socialrl.strategy.checkpoint import SHIPPED

_STEPS_WITHOUT_LIMIT = 100


class AgentNegotiator(SAONegotiator):  # type: ignore[misc]
    """Any socialrl agent as an `SAONegotiator`."""

    def __init__(self, agent: Agent, *args: Any, seed: int = 0, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._agent, self._seed = agent, seed

    def on_negotiation_start(self, state: SAOState) -> None:
        super().on_negotiation_start(state)
        self._translation = FromNegmas(self.nmi.outcome_space.issues)
        self._me = self._translation.party(self.ufun)
        self._events: list[Event] = []
        self._notes: dict[str, Any] = {}
        self._decided: tuple[int, Move] | None = None

    def respond(self, state: SAOState, source: str | None = None) -> ResponseType:
        action = self._move(state).action
        if action is Action.ACCEPT:
            return ResponseType.ACCEPT_OFFER
        leaves = action is Action.WALK_AWAY
        return ResponseType.END_NEGOTIATION if leaves else ResponseType.REJECT_OFFER

    def propose(self, state: SAOState, dest: str | None = None) -> NegmasOutcome | None:
        move = self._move(state)
        if move.action is Action.ACCEPT:
            return tuple(state.current_offer)
        if move.outcome is None:
            return None
        return self._translation.theirs(self._translation.space.encode(move.outcome))

    def _move(self, state: SAOState) -> Move:
        """NegMAS asks for the answer and the counter-offer apart; to us they are one move."""
        if self._decided is None or self._decided[0] != state.step:
            view = self._view(state)
            move = self._agent(view)
            self._events.append(Event(view.round + 1, view.seat, move))
            self._decided = state.step, move
        return self._decided[1]

    def _view(self, state: SAOState) -> View:
        parties, seat = self.nmi.n_negotiators, self.nmi.negotiator_index(self.id)
        if self.nmi.n_steps is not None and self.nmi.one_offer_per_step:
            opened, offers = state.step, self.nmi.n_steps
        else:
            opened, offers = state.step * parties + seat, self._steps(state) * parties
        rounds = max(offers - (parties - 1), 1)  # the last step ends before all can answer
        opened, rounds = opened * min(MOST_ROUNDS / rounds, 1), min(rounds, MOST_ROUNDS)
        offer = None if state.current_offer is None else self._translation.ours(state.current_offer)
        if offer is not None:
            self._events.append(Event(int(opened), (seat - 1) % parties, Move.offer(offer)))
        return View(
            seat=seat,
            names=tuple(map(str, range(parties))),
            me=self._me,
            space=self._translation.space,
            rules=Rules(rounds, breakdown=1 - (1 - self.nmi.pend) ** (1 / parties), claims=False),
            description="",
            events=tuple(self._events),
            round=int(opened),
            offer=offer,
            can_offer=opened < rounds,
            can_look_up=False,
            seed=self._seed,
            notes=self._notes,
        )

    def _steps(self, state: SAOState) -> int:
        """The steps that there will be in all; under a time limit, as the pace so far suggests."""
        steps = self.nmi.n_steps
        if self.nmi.time_limit != float("inf") and state.step and state.time:
            affordable = int(0.97 * state.step * self.nmi.time_limit / state.time)
            steps = min(steps or affordable, affordable)
        return int(max(steps or state.step + _STEPS_WITHOUT_LIMIT, state.step + 1))


class StrategistNegotiator(AgentNegotiator):
    """The shipped strategist, or the one in `checkpoint`."""

    def __init__(self, *args: Any, checkpoint: Path | str = SHIPPED, **kwargs: Any) -> None:
        super().__init__(Strategist(checkpoint), *args, **kwargs)
