"""Cascade RL: PPO on one domain after another.

Each domain hands on the checkpoint with the best mean reward over all the domains seen so far.
The one that it started from competes too, so a domain that only does harm changes nothing.
"""

from statistics import fmean

from socialrl.finetune.context import Metrics, TrainerContext
from socialrl.finetune.settings import Cascade
from socialrl.finetune.stages.ppo import PpoStage


class CascadeStage(PpoStage):
    def __init__(self, settings: Cascade, context: TrainerContext) -> None:
        super().__init__(settings, context)
        self._settings, self._best = settings, self.policy.frozen()
        self.parts |= {"reference": self.reference, "best": self._best}

    def step(self, number: int) -> Metrics:
        settings = self._settings
        phase, within = divmod(number, settings.steps_a_domain)
        seen, learned = settings.domains[: phase + 1], within + 1 - settings.critic.warm_up
        if not within:
            self._begin(seen)
        metrics = self.improve([seen[-1]] * settings.batch, number, critic_only=learned <= 0)
        if learned == settings.steps or (learned > 0 and learned % settings.check_every == 0):
            metrics["checked_reward"] = self._keep_if_best(seen)
        if learned == settings.steps:
            self.policy.network.load(self._best.adapter)
        return metrics | {"best_reward": self.memory["best"]}

    def _begin(self, seen: tuple[str, ...]) -> None:
        self.reference.load(self.policy.network.adapter)
        self.optimizer.reset()
        self.memory.pop("best", None)
        self._keep_if_best(seen)

    def _keep_if_best(self, seen: tuple[str, ...]) -> float:
        reward = fmean(self.evaluate(domain, self._settings.check_episodes) for domain in seen)
        if "best" not in self.memory or reward > self.memory["best"]:
            self.memory["best"] = reward
            self._best.load(self.policy.network.adapter)
        return reward
