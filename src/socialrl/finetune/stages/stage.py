"""The base class of the stages."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from torch import Tensor

from socialrl.domains import Split
from socialrl.finetune.context import Counterparts, Metrics, TrainerContext
from socialrl.finetune.matches import Match, draw_matches
from socialrl.finetune.network import Network, Weights, micro_batches, own_counts
from socialrl.finetune.optimizer import Optimizer
from socialrl.finetune.settings import SELF, StageSettings
from socialrl.finetune.transcripts import Transcript
from socialrl.games import derive_seed


class Stateful(Protocol):
    """An object whose tensors are saved in a snapshot."""

    def state(self) -> Weights: ...

    def load(self, state: Weights, /) -> None: ...


class Stage(ABC):
    def __init__(self, settings: StageSettings, context: TrainerContext) -> None:
        self.context, self.policy, self._common = context, context.policy, settings
        rate, norm = settings.learning_rate, settings.gradient_norm
        self.optimizer = Optimizer(self.policy.network.adapter, rate, norm, context.group)
        self.parts: dict[str, Stateful] = {"policy": self.optimizer}
        self.memory: dict[str, Any] = {}
        """The rest of the state that a snapshot holds, as JSON."""
        self.counterparts: Counterparts = {
            spec: self._frozen_self() if spec == SELF else context.agent(spec)
            for spec in settings.counterparts
        }

    @abstractmethod
    def step(self, number: int) -> Metrics:
        """Take one step, seeded by `number`, so that a resumed stage ends on the same weights."""

    def seed(self, *parts: object) -> int:
        return derive_seed(self.context.recipe.seed, self._common.name, *parts)

    def matches(self, domains: Sequence[str], number: int) -> list[Match]:
        seed, rounds = self.seed(number), self._common.most_rounds
        return draw_matches(domains, self.counterparts, seed, most_rounds=rounds)

    def evaluate(self, domain: str, episodes: int, network: Network | None = None) -> float:
        """Return the mean reward on a fixed set of matches from the tuning split."""
        seed = self.seed("check", domain)
        matches = draw_matches([domain] * episodes, self.counterparts, seed, Split.TUNE)
        rollouts = self.context.play(matches, self.counterparts, network=network)
        return self.context.mean([self.context.reward(rollout) for rollout in rollouts])

    def accumulate_gradients(
        self, transcripts: Sequence[Transcript], losses: Callable[[list[int]], Tensor]
    ) -> float:
        """Accumulate the gradient of the mean token loss over all processes. Return the loss.

        `losses` takes indices into `transcripts` and returns a loss for each of their own tokens.
        """
        group = self.context.group
        tokens, total = max(sum(group.all_gather(own_counts(transcripts))), 1), 0.0
        for indices in micro_batches(transcripts, self.context.recipe.pass_tokens):
            loss = losses(indices).sum() / tokens
            loss.backward()
            total += loss.item()
        return sum(group.all_gather([total]))

    def state(self) -> Weights:
        return {
            f"{name}/{key}": tensor.detach().cpu().contiguous()
            for name, part in self.parts.items()
            for key, tensor in part.state().items()
        }

    def load(self, state: Weights, memory: Mapping[str, Any]) -> None:
        self.memory = dict(memory)
        for name, part in self.parts.items():
            own = (key for key in state if key.startswith(f"{name}/"))
            part.load({key.removeprefix(f"{name}/"): state[key] for key in own})

    def _frozen_self(self) -> Network:
        self.parts[SELF] = frozen = self.policy.frozen()
        return frozen
