"""Multi-teacher on-policy distillation.

The student plays, and minimises the reverse KL from its own next-token distribution to that of
the domain's teacher. Domains where it lags furthest behind the teacher are played most.
"""

from collections.abc import Sequence
from random import Random
from statistics import fmean

import torch
from torch import Tensor

from socialrl.finetune.context import Metrics, TrainerContext
from socialrl.finetune.rollouts import Rollout
from socialrl.finetune.settings import Distill
from socialrl.finetune.stages.stage import Stage

_GAMES_REMEMBERED = 500
_FLOOR, _LEAST_LEAD = 0.05, 0.03
_LEAST_WEIGHT, _MOST_WEIGHT = 0.10, 0.40


class DistillStage(Stage):
    def __init__(self, settings: Distill, context: TrainerContext) -> None:
        super().__init__(settings, context)
        self._settings = settings
        networks = {name: context.network(name) for name in set(settings.teachers.values())}
        self._teachers = {domain: networks[name] for domain, name in settings.teachers.items()}

    def step(self, number: int) -> Metrics:
        if not self.memory:
            self.memory = {domain: self._initial_stats(domain) for domain in self._teachers}
        weights = sampling_weights([self._gap(domain) for domain in self._teachers])
        seed = self.seed(number)
        domains = Random(seed).choices(list(self._teachers), weights, k=self._settings.batch)
        matches = self.matches(domains, number)
        rollouts = self.context.play(matches, self.counterparts, temperature=1.0, seed=seed)
        self._remember(rollouts)

        def divergences(indices: list[int]) -> Tensor:
            some = [rollouts[index] for index in indices]
            by_domain = ([r for r in some if r.domain == domain] for domain in self._teachers)
            return torch.cat([self._divergences(alike) for alike in by_domain if alike])

        loss = self.accumulate_gradients([rollout.transcript for rollout in rollouts], divergences)
        metrics = {"reverse_kl": loss, "gradient_norm": self.optimizer.update()}
        shares = {f"weight/{domain}": w for domain, w in zip(self._teachers, weights, strict=True)}
        return self.context.describe(rollouts) | metrics | shares

    def _divergences(self, rollouts: Sequence[Rollout]) -> Tensor:
        transcripts = [rollout.transcript for rollout in rollouts]
        with torch.no_grad():
            teacher = self._teachers[rollouts[0].domain].read(transcripts).logits
        student = self.policy.network.read(transcripts).logits
        return reverse_kl(student, teacher, self._settings.top_tokens)

    def _initial_stats(self, domain: str) -> dict[str, object]:
        episodes = self._settings.check_episodes
        start = self.evaluate(domain, episodes)
        lead = self.evaluate(domain, episodes, self._teachers[domain]) - start
        return {"start": start, "lead": lead, "recent": []}

    def _remember(self, rollouts: Sequence[Rollout]) -> None:
        rewards = [(rollout.domain, self.context.reward(rollout)) for rollout in rollouts]
        for domain, reward in self.context.group.all_gather(rewards):
            recent = self.memory[domain]["recent"]
            recent[:] = [*recent, reward][-_GAMES_REMEMBERED:]

    def _gap(self, domain: str) -> float:
        stats = self.memory[domain]
        gained = fmean(stats["recent"]) - stats["start"] if stats["recent"] else 0.0
        return gap_left(stats["lead"], gained)


def gap_left(lead: float, gained: float) -> float:
    """Return the share of the teacher's lead that the student has yet to close."""
    return max(0.0, 1 - gained / lead) if lead >= _LEAST_LEAD else 0.0


def sampling_weights(gaps: Sequence[float]) -> list[float]:
    total = sum(_FLOOR + gap for gap in gaps)
    return [min(max((_FLOOR + gap) / total, _LEAST_WEIGHT), _MOST_WEIGHT) for gap in gaps]


def reverse_kl(student: Tensor, teacher: Tensor, top: int) -> Tensor:
    """Return KL(student ‖ teacher) over the teacher's `top` tokens and a bucket of the rest.

    Without the bucket, the student could lower the loss by moving its mass off the list.
    """
    shared = min(student.shape[-1], teacher.shape[-1])  # models pad one vocabulary differently
    listed = teacher[:, :shared].topk(min(top, shared - 1)).indices

    def coarse(logits: Tensor) -> Tensor:
        rest = logits.scatter(-1, listed, -torch.inf).logsumexp(-1, keepdim=True)
        return torch.cat([logits.gather(-1, listed), rest], dim=-1).log_softmax(-1)

    ours, theirs = coarse(student), coarse(teacher)
    return (ours.exp() * (ours - theirs)).sum(-1)
