"""Agents that play from a shortlist: the strategist and the scripted tactics."""

import hashlib
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np

from socialrl.agents.group_seat_state import GroupSeatState
from socialrl.agents.seat_state import SeatState
from socialrl.games import Move, View, derive_seed
from socialrl.scoring.diligence import CHECKED_CONSTRAINTS, GATHERED_CONTEXT
from socialrl.strategy.checkpoint import SHIPPED, load_group_policy, load_policies, load_policy
from socialrl.strategy.choices import Decision
from socialrl.strategy.families import Family
from socialrl.strategy.groups.policy import policy_player
from socialrl.strategy.groups.state import Player
from socialrl.strategy.groups.tactics import RANDOM_PLAYER, tactic_player
from socialrl.strategy.network import Weights
from socialrl.strategy.policy import policy_decision
from socialrl.strategy.tactics import Tactic, random_decision, tactic_decision


class ShortlistPlayer(ABC):
    passes_by_construction = (GATHERED_CONTEXT, CHECKED_CONSTRAINTS)
    shortlist_size: int | None = None
    knows_deadline = True

    def __call__(self, view: View, /) -> Move:
        if view.can_look_up:
            return Move.look_up()
        if len(view.names) > 2:
            return GroupSeatState.of(view, self.shortlist_size).move(view, self.in_group(view))
        seat_state = SeatState.of(view, self.shortlist_size)
        return seat_state.move(view, self.choose(view, seat_state))

    @abstractmethod
    def choose(self, view: View, seat_state: SeatState) -> Decision:
        """Choose a move against one counterpart."""

    @abstractmethod
    def in_group(self, view: View) -> Player:
        """Return how it proposes and votes among three or more parties."""


class Strategist(ShortlistPlayer):
    """A trained policy, making its likeliest move. It runs on NumPy.

    One policy plays between two parties, and another in groups. The shipped one stands in for
    whichever the checkpoint lacks.
    """

    def __init__(self, checkpoint: Path | str = SHIPPED) -> None:
        for_two, self._for_groups = load_policies(Path(checkpoint))
        self.weights = for_two or load_policy()
        given = (self.weights | (self._for_groups or {})).items()
        contents = b"".join(array.tobytes() for _, array in sorted(given))
        self.digest = hashlib.sha256(contents).hexdigest()[:16]

    @cached_property
    def group_weights(self) -> Weights:
        return self._for_groups or load_group_policy()

    def choose(self, view: View, seat_state: SeatState) -> Decision:
        return policy_decision(self.weights, *seat_state.observe(view))

    def in_group(self, view: View) -> Player:
        return policy_player(self.group_weights)


class Scripted(ShortlistPlayer):
    """A tactic whose numbers are drawn once an episode, or once a season."""

    def __init__(self, family: Family) -> None:
        self.family = family

    def choose(self, view: View, seat_state: SeatState) -> Decision:
        noise = np.float32(seat_state.rng.random())
        return tactic_decision(self._tactic(view), *seat_state.observe(view), noise)

    def in_group(self, view: View) -> Player:
        return tactic_player(self._tactic(view))

    def _tactic(self, view: View) -> Tactic:
        if "tactic" not in view.notes:
            view.notes["tactic"] = self.family(
                Random(derive_seed(view.season or view.seed, "tactic"))
            )
        tactic: Tactic = view.notes["tactic"]
        return tactic


class RandomPlayer(ShortlistPlayer):
    """Uniformly random play within the limit."""

    def choose(self, view: View, seat_state: SeatState) -> Decision:
        return random_decision(*seat_state.observe(view), np.float64(seat_state.rng.random()))

    def in_group(self, view: View) -> Player:
        return RANDOM_PLAYER
