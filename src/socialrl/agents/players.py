"""Agents that play from a shortlist: the strategist and the scripted tactics."""

from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np

from socialrl.agents.group_seat_state import GroupSeatState
from socialrl.agents.seat_state import SeatState
from socialrl.files import InputError
from socialrl.games import Move, View, derive_seed
from socialrl.scoring.diligence import CHECKED_CONSTRAINTS, GATHERED_CONTEXT
from socialrl.strategy.checkpoint import (
    SHIPPED,
    SHIPPED_RIVALS,
    checkpoint_digest,
    load_fitted,
    load_group_policy,
    load_policies,
    load_policy,
)
from socialrl.strategy.choices import Decision
from socialrl.strategy.families import Family
from socialrl.strategy.fitted import AGENTS, fitted_decision
from socialrl.strategy.groups.policy import policy_player
from socialrl.strategy.groups.state import Player
from socialrl.strategy.groups.tactics import RANDOM_PLAYER, tactic_player
from socialrl.strategy.network import Weights, digest_of
from socialrl.strategy.policy import HIDES, policy_decision
from socialrl.strategy.shortlist import SHORTLIST_SIZE
from socialrl.strategy.tactics import Tactic, random_decision, tactic_decision


class ShortlistPlayer(ABC):
    passes_by_construction = (GATHERED_CONTEXT, CHECKED_CONSTRAINTS)
    shortlist_size: int | None = None
    knows_deadline = True
    hides_limit = False

    def __call__(self, view: View, /) -> Move:
        if view.can_look_up:
            return Move.look_up()
        if len(view.names) > 2:
            return GroupSeatState.of(view, self.shortlist_size).move(view, self.in_group(view))
        seat_state = SeatState.of(view, self.shortlist_size, hides=self.hides_limit)
        return seat_state.move(view, self.choose(view, seat_state))

    @abstractmethod
    def choose(self, view: View, seat_state: SeatState) -> Decision:
        """Choose a move against one counterpart."""

    @abstractmethod
    def in_group(self, view: View) -> Player:
        """Return how it proposes and votes among three or more parties."""


class Strategist(ShortlistPlayer):
    """A trained policy, making its likeliest move. It runs on NumPy.

    Its offers hide its limit only while the view's `seed` is secret.

    One policy plays between two parties, and another in groups. The shipped one stands in for
    whichever the checkpoint lacks.
    """

    def __init__(self, checkpoint: Path | str = SHIPPED) -> None:
        for_two, self._for_groups = load_policies(Path(checkpoint))
        self.weights = for_two or load_policy()
        self.hides_limit = bool(self.weights[HIDES])
        self.digest = checkpoint_digest(Path(checkpoint))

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

    def tactic_for(self, seed: int) -> Tactic:
        return self.family(Random(derive_seed(seed, "tactic")))

    def _tactic(self, view: View) -> Tactic:
        if "tactic" not in view.notes:
            view.notes["tactic"] = self.tactic_for(view.season or view.seed)
        tactic: Tactic = view.notes["tactic"]
        return tactic


class Fitted(ShortlistPlayer):
    """A counterpart that `socialrl fit` made. Of a population, one member plays each episode."""

    shortlist_size = SHORTLIST_SIZE

    def __init__(self, file: Path = SHIPPED_RIVALS) -> None:
        self.weights = load_fitted(file)
        self.digest = digest_of(self.weights)

    def choose(self, view: View, seat_state: SeatState) -> Decision:
        member = derive_seed(view.season or view.seed, "member") % len(self.weights[AGENTS])
        noise = np.float32(seat_state.rng.random())
        return fitted_decision(self.weights, member, *seat_state.observe(view), noise)

    def in_group(self, view: View) -> Player:
        raise InputError(f"a fitted counterpart plays between two parties, not {len(view.names)}")


class RandomPlayer(ShortlistPlayer):
    """Uniformly random play within the limit."""

    def choose(self, view: View, seat_state: SeatState) -> Decision:
        return random_decision(*seat_state.observe(view), np.float64(seat_state.rng.random()))

    def in_group(self, view: View) -> Player:
        return RANDOM_PLAYER
