"""The other side's decisions. They rest on offers and claims, never on wording or on my limit."""

from dataclasses import replace
from random import Random
from typing import Any

from socialrl.agents import Scripted
from socialrl.deal import Outcome, Party, Rules
from socialrl.deal.search import ideal, priorities
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games import Action, Event, Move, View, derive_seed
from socialrl.planner.sparring.personas import Persona


class Counterpart:
    def __init__(self, deal: Deal, party: Party, persona: Persona, deadline: int, seed: int):
        tactic = persona.tactic(deal.style, Random(derive_seed(seed, "tactic")))
        self._player = persona.player or Scripted(lambda _: tactic)
        self._space, self._party = deal.space, party
        self._deadline, self._seed = deadline, derive_seed(seed, "counterpart")
        self._notes: dict[str, Any] = {}

    @property
    def dearest_issue(self) -> str:
        stakes = priorities(self._space, self._party, ideal(self._space, self._party))
        return self._space.names[int(stakes.argmax())]

    def gain(self, terms: Outcome) -> float:
        return float(self._party.utility(self._space.encode(terms)))

    def move(self, deal: Deal) -> Move:
        view = self._view(deal)
        move = self._player(view)
        if any(talk.seat == THEM and talk.claim == move.claim for talk in deal.talks[-2:]):
            move = replace(move, claim=None)  # they have only just said it
        # A tactic may raise its demand, above all when it takes over talks that it did not begin.
        # A person stands by what they have offered.
        kindest = min(
            [o.terms for o in deal.transcript.offers_by(THEM)], key=self.gain, default=None
        )
        if kindest is None:
            return move
        if view.offer is not None and self.gain(view.offer) >= self.gain(kindest):
            return Move.accept()
        if move.action is Action.OFFER and self.gain(move.outcome or {}) > self.gain(kindest):
            return replace(move, outcome=kindest)
        return move

    def _view(self, deal: Deal) -> View:
        played = len(deal.transcript.offers)
        events = tuple(
            Event(round, talk.seat, Move(Action.OFFER, talk.terms, claim=talk.claim))
            for round, talk in enumerate(deal.transcript.offers, 1)
        )
        # Real talks may not have alternated, so name the opener that makes this turn theirs.
        rules = Rules(self._deadline, (THEM + played) % 2, breakdown=deal.breakdown)
        return View(
            seat=THEM,
            names=("me", "them"),
            me=self._party,
            space=self._space,
            rules=rules,
            description=deal.title,
            events=events,
            round=played,
            offer=deal.transcript.position(ME),
            can_offer=played < self._deadline,
            can_look_up=False,
            seed=self._seed,
            notes=self._notes,
        )
