"""Agents that play from a shortlist: the strategist and the scripted tactics."""

import hashlib
from abc import ABC, abstractmethod
from pathlib import Path
from random import Random

import numpy as np

from socialrl.agents.mind import Mind
from socialrl.games import Move, View, derive_seed
from socialrl.scoring.diligence import CHECKED_CONSTRAINTS, GATHERED_CONTEXT
from socialrl.strategy.checkpoint import SHIPPED, load_policy
from socialrl.strategy.choices import Decision
from socialrl.strategy.families import Family
from socialrl.strategy.policy import policy_decision
from socialrl.strategy.tactics import random_decision, tactic_decision


class ShortlistPlayer(ABC):
    passes_by_construction = (GATHERED_CONTEXT, CHECKED_CONSTRAINTS)
    shortlist_size: int | None = None
    knows_deadline = True

    def __call__(self, view: View, /) -> Move:
        if view.can_look_up:
            return Move.look_up()
        mind = Mind.of(view, self.shortlist_size)
        return mind.move(view, self.choose(view, mind))

    @abstractmethod
    def choose(self, view: View, mind: Mind) -> Decision: ...


class Strategist(ShortlistPlayer):
    """A trained policy, making its likeliest move. It runs on NumPy."""

    def __init__(self, checkpoint: Path | str = SHIPPED) -> None:
        self.weights = load_policy(Path(checkpoint))
        contents = b"".join(self.weights[name].tobytes() for name in sorted(self.weights))
        self.digest = hashlib.sha256(contents).hexdigest()[:16]

    def choose(self, view: View, mind: Mind) -> Decision:
        return policy_decision(self.weights, *mind.situation(view))


class Scripted(ShortlistPlayer):
    """A tactic whose numbers are drawn once an episode, or once a season."""

    def __init__(self, family: Family) -> None:
        self.family = family

    def choose(self, view: View, mind: Mind) -> Decision:
        if "tactic" not in view.notes:
            view.notes["tactic"] = self.family(
                Random(derive_seed(view.season or view.seed, "tactic"))
            )
        noise = np.float32(mind.chance.random())
        return tactic_decision(view.notes["tactic"], *mind.situation(view), noise)


class RandomPlayer(ShortlistPlayer):
    """Uniformly random play within the limit."""

    def choose(self, view: View, mind: Mind) -> Decision:
        return random_decision(*mind.situation(view), np.float64(mind.chance.random()))
