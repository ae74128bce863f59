"""NegMAS's negotiators as our agents.

Each episode has a NegMAS mechanism of its own, with one offer a step, so that a step is one of our
rounds. The other side's offers are fed to it, and the negotiator is called as it always is.
"""

import importlib
import inspect
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from negmas.sao import ResponseType, SAOMechanism, SAONegotiator, SAOResponse

from socialrl.deal import Outcome
from socialrl.files import InputError
from socialrl.games import Action, Move, View, derive_seed
from socialrl.integrations.negmas.to_negmas import ToNegmas
from socialrl.llm import EpisodeError

_SEARCHED = ("negmas.sao", "negmas", "negmas_genius_agents")
_GLOBAL_RNG_LOCK = threading.Lock()


class NegmasAgent:
    """An agent made from a negotiator's class or factory. Each episode gets a new negotiator."""

    knows_deadline = True

    def __init__(self, make_negotiator: Any) -> None:
        self._make = make_negotiator
        self._name = f"negmas:{getattr(make_negotiator, '__name__', 'negotiator')}"

    def __call__(self, view: View, /) -> Move:
        if len(view.names) > 2:
            raise InputError(f"{self._name}: plays between two parties, not {len(view.names)}")
        if view.can_look_up:
            return Move.look_up()  # its utility function holds what the context says
        try:
            with _seeded(derive_seed(view.seed, view.round)):
                if self._name not in view.notes:
                    view.notes[self._name] = _Mirror(self._make(), view)
                mirror: _Mirror = view.notes[self._name]
                return mirror.move(view)
        except Exception as error:
            raise EpisodeError(f"{self._name} raised {type(error).__name__}: {error}") from error


def load_negmas_agent(name: str) -> NegmasAgent:
    """Load a negotiator by its dotted path, or its name in NegMAS or negmas-genius-agents."""
    path, _, class_name = name.rpartition(".")
    for module in (path,) if path else _SEARCHED:
        try:
            found = getattr(importlib.import_module(module), class_name, None)
        except (ImportError, TypeError) as error:
            if path:
                raise InputError(f"negmas:{name}: cannot be imported: {error}") from error
            continue
        if inspect.isclass(found) and hasattr(found, "propose") and not inspect.isabstract(found):
            return NegmasAgent(found)
    raise InputError(
        f"negmas:{name}: names no negotiator in {path or ', '.join(_SEARCHED)}. "
        "Give a class such as BoulwareTBNegotiator, or a dotted path to your own."
    )


class _Counterpart(SAONegotiator):  # type: ignore[misc]
    """Holds the other side's place. Its moves are always given, so it is never asked."""

    def propose(self, state: Any, dest: str | None = None) -> None:
        return None


class _Mirror:
    """Our episode as a NegMAS negotiation."""

    def __init__(self, negotiator: Any, view: View) -> None:
        self._translation = ToNegmas(view.space)
        self._mechanism = SAOMechanism(
            outcome_space=self._translation.outcome_space,
            n_steps=view.rules.rounds + 1,  # the last proposal is answered in one more step
            one_offer_per_step=True,
            end_on_no_response=False,
        )
        seats = [(negotiator, self._translation.ufun(view.me)), (_Counterpart(), None)]
        for member, ufun in reversed(seats) if view.round % 2 else seats:
            self._mechanism.add(member, ufun=ufun)

    def move(self, view: View) -> Move:
        mechanism = self._mechanism
        for step in range(mechanism.state.step, view.round):
            offer = view.offer if step + 1 == view.round else _offer_in(step + 1, view)
            proposal = None if offer is None else self._translation.theirs(offer)
            mover = mechanism.negotiators[step % 2].id
            mechanism.step({mover: SAOResponse(ResponseType.REJECT_OFFER, proposal)})
        if mechanism.state.step == view.round:  # or else it is asked again, and answers the same
            mechanism.step()
        state = mechanism.state
        if state.agreement is not None:
            return Move.accept()
        if state.broken or state.current_offer is None:
            return Move.walk_away()
        if not view.can_offer:
            return Move.walk_away() if view.offer is None else Move.reject()
        return Move.offer(self._translation.ours(state.current_offer))


def _offer_in(round: int, view: View) -> Outcome | None:
    moves = (event.move for event in view.events if event.round == round and not event.refused)
    return next((move.outcome for move in moves if move.action is Action.OFFER), None)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the global generators that negotiators use, and restore them afterwards."""
    with _GLOBAL_RNG_LOCK:
        plain, numeric = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(seed % 2**32)
        try:
            yield
        finally:
            random.setstate(plain)
            np.random.set_state(numeric)
