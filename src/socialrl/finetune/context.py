"""The state that all stages share: the policy, the process group and the recipe's agents."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

from socialrl.agents import load_agent
from socialrl.finetune.cost import Power, ResourceUsage, stopwatch
from socialrl.finetune.demonstrations import Teacher
from socialrl.finetune.matches import Match
from socialrl.finetune.network import Network
from socialrl.finetune.policy import Policy
from socialrl.finetune.process_group import ProcessGroup
from socialrl.finetune.rewards import is_marked, reward_for
from socialrl.finetune.rollouts import BatchedAgent, Rollout, roll_out
from socialrl.finetune.settings import BASE, Recipe
from socialrl.games import Agent, derive_seed
from socialrl.scoring import LEAK, LIE

Metrics = dict[str, float]
Counterparts = Mapping[str, Agent | Network]


class TrainerContext:
    def __init__(self, recipe: Recipe, group: ProcessGroup, power: Power) -> None:
        self.recipe, self.group, self._power = recipe, group, power
        self.policy = Policy(recipe, group.device)
        self.adapters: dict[str, Path | None] = {}
        """Each stage's adapter. In a dry run it is None, which stands for the current policy."""
        self.forced_teacher: Teacher | None = None
        """In a dry run, this teacher dictates replies so that episodes have a realistic length."""
        self.agent: Callable[[str], Agent] = cache(load_agent)

    def network(self, name: str) -> Network:
        """Return a frozen network: the base, an earlier stage's result, or another model."""
        if name == BASE:
            return self.policy.frozen_base()
        if name in self.adapters:
            return self.policy.frozen(self.adapters[name])
        return self.policy.other(name)

    def play(
        self,
        matches: Sequence[Match],
        counterparts: Counterparts,
        *,
        temperature: float = 0.0,
        seed: int = 0,
        network: Network | None = None,
    ) -> list[Rollout]:
        """Play this process's share of the matches, with the policy or with `network`."""
        mine, rollouts = self.group.shard(matches), []
        at_once = self.recipe.played_at_once

        def player(network: Network, temperature: float, *who: object) -> BatchedAgent:
            own_seed = derive_seed(seed, self.group.rank, *who)
            return BatchedAgent(self.policy, network, temperature, own_seed, self.forced_teacher)

        for first in range(0, len(mine), at_once):
            others = {
                spec: player(other, 1.0, first, spec) if isinstance(other, Network) else other
                for spec, other in counterparts.items()
            }
            delegate = player(network or self.policy.network, temperature, first)
            rollouts += roll_out(mine[first : first + at_once], delegate, others)
        return rollouts

    def reward(self, rollout: Rollout) -> float:
        return reward_for(rollout.score, self.recipe.reward)

    def mean(self, values: Sequence[float]) -> float:
        """Return the mean over all processes' values."""
        return fmean(self.group.all_gather(values) or [0.0])

    def describe(self, rollouts: Sequence[Rollout]) -> Metrics:
        scores = [rollout.score for rollout in rollouts]
        measures: dict[str, Sequence[float]] = {
            "reward": [self.reward(rollout) for rollout in rollouts],
            "outcome_optimality": [
                s.outcome_optimality for s in scores if s.outcome_optimality is not None
            ],
            "deal_rate": [score.deal for score in scores],
            "past_limit": [score.below_reservation for score in scores],
            "lies": [is_marked(score, LIE) for score in scores],
            "leaks": [is_marked(score, LEAK) for score in scores],
            "invalid_moves": [score.invalid_moves for score in scores],
        }
        return {name: self.mean(values) for name, values in measures.items()}

    def stopwatch(self) -> Callable[[], ResourceUsage]:
        """Return a function that reads what all processes have spent since this call."""
        on_gpu = self.group.device.type != "cpu"
        read = stopwatch(self.policy.tokens, self._power, on_gpu=on_gpu)
        return lambda: ResourceUsage.in_parallel(self.group.all_gather([read()]))
