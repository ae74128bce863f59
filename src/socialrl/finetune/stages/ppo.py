"""Multi-turn PPO. An episode is one sequence, and each token that the policy sampled is an action.

A token's reward is −kl · log(π / π_reference), and the last one also earns the episode's reward.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor

from socialrl.finetune.context import Metrics, TrainerContext
from socialrl.finetune.critic import ValueNetwork, advantages
from socialrl.finetune.matches import round_robin
from socialrl.finetune.network import micro_batches, own_counts
from socialrl.finetune.optimizer import Optimizer
from socialrl.finetune.rollouts import Rollout
from socialrl.finetune.settings import SELF, Cascade, Ppo
from socialrl.finetune.stages.stage import Stage
from socialrl.finetune.transcripts import Transcript

_REFRESH_SELF_EVERY = 10


@dataclass(frozen=True)
class Experience:
    """One episode's training data. Each tensor has a row for each token that the policy wrote."""

    transcript: Transcript
    sampled: Tensor
    """Log-probabilities under the policy that played."""
    divergence: Tensor
    reference_states: Tensor
    advantages: Tensor
    returns: Tensor


class PpoStage(Stage):
    def __init__(self, settings: Ppo | Cascade, context: TrainerContext) -> None:
        super().__init__(settings, context)
        self._ppo, critic = settings, settings.critic
        self.reference = self.policy.frozen()
        torch.manual_seed(self.seed("critic"))
        body = self.policy.other(critic.model, learns=True) if critic.model else None
        self._critic = ValueNetwork(body, self.reference)
        self._critic_optimizer = Optimizer(
            self._critic.weights, critic.learning_rate, settings.gradient_norm, context.group
        )
        self.parts["critic"] = self._critic_optimizer

    def step(self, number: int) -> Metrics:
        domains = round_robin(self._ppo.domains, self._ppo.batch, start=number * self._ppo.batch)
        return self.improve(domains, number, critic_only=number < self._ppo.critic.warm_up)

    def improve(self, domains: Sequence[str], number: int, *, critic_only: bool) -> Metrics:
        if SELF in self.parts and number % _REFRESH_SELF_EVERY == 0:
            self.parts[SELF].load(self.policy.network.adapter)
        rollouts = self.context.play(
            self.matches(domains, number),
            self.counterparts,
            temperature=self._ppo.temperature,
            seed=self.seed(number),
        )
        with torch.no_grad():
            batch = self._assess(rollouts)
        metrics = self.context.describe(rollouts)
        metrics["kl"] = self.context.mean([float(each.divergence.sum()) for each in batch])
        centre, spread = self._advantage_scale(batch)
        updates = math.ceil(self._ppo.batch / (self._ppo.minibatch or self._ppo.batch))
        for epoch in range(self._ppo.epochs):
            Random(self.seed(number, epoch)).shuffle(batch)
            for minibatch in (batch[first::updates] for first in range(updates)):
                metrics["value_loss"] = self._fit_critic(minibatch)
                if not critic_only:
                    metrics |= self._fit_policy(minibatch, centre, spread)
        return metrics

    def _assess(self, rollouts: Sequence[Rollout]) -> list[Experience]:
        batch, everyone = [], [rollout.transcript for rollout in rollouts]
        for indices in micro_batches(everyone, self.context.recipe.pass_tokens):
            transcripts = [everyone[index] for index in indices]
            output, counts = self.reference.read(transcripts), own_counts(transcripts)
            columns = (
                output.log_probabilities(self._ppo.temperature),
                output.states,
                self._critic.values(transcripts, output.states),
            )
            rows = zip(indices, *(column.split(counts) for column in columns), strict=True)
            batch += [self._experience(rollouts[index], *row) for index, *row in rows]
        return batch

    def _experience(
        self, rollout: Rollout, reference: Tensor, states: Tensor, values: Tensor
    ) -> Experience:
        sampled = values.new_tensor(rollout.transcript.log_probabilities)
        divergence = sampled - reference
        rewards = -self._ppo.kl * divergence
        rewards[-1] += self.context.reward(rollout)
        gains = advantages(rewards, values, self._ppo.trace_decay)
        return Experience(rollout.transcript, sampled, divergence, states, gains, gains + values)

    def _advantage_scale(self, batch: Sequence[Experience]) -> tuple[float, float]:
        own = [gain for each in batch for gain in each.advantages.tolist()]
        pooled = torch.tensor(self.context.group.all_gather(own) or [0.0])
        return float(pooled.mean()), max(float(pooled.std(correction=0)), 1e-3)

    def _fit_critic(self, minibatch: Sequence[Experience]) -> float:
        def squared_errors(indices: list[int]) -> Tensor:
            some = [minibatch[index] for index in indices]
            states = torch.cat([each.reference_states for each in some])
            values = self._critic.values([each.transcript for each in some], states)
            return (values - torch.cat([each.returns for each in some])) ** 2

        loss = self.accumulate_gradients([each.transcript for each in minibatch], squared_errors)
        self._critic_optimizer.update()
        return loss

    def _fit_policy(self, minibatch: Sequence[Experience], centre: float, spread: float) -> Metrics:
        def surrogate(indices: list[int]) -> Tensor:
            some = [minibatch[index] for index in indices]
            output = self.policy.network.read([each.transcript for each in some])
            now = output.log_probabilities(self._ppo.temperature)
            ratios = (now - torch.cat([each.sampled for each in some])).exp()
            gains = (torch.cat([each.advantages for each in some]) - centre) / spread
            return clipped_loss(ratios, gains, self._ppo.clip)

        loss = self.accumulate_gradients([each.transcript for each in minibatch], surrogate)
        return {"policy_loss": loss, "gradient_norm": self.optimizer.update()}


def clipped_loss(ratios: Tensor, advantages: Tensor, clip: float) -> Tensor:
    return -torch.minimum(ratios * advantages, ratios.clamp(1 - clip, 1 + clip) * advantages)
