"""Supervised fine-tuning on a teacher's games. Games are cheap, so each is used only once."""

from torch import Tensor

from socialrl.finetune.context import Metrics, TrainerContext
from socialrl.finetune.demonstrations import Teacher
from socialrl.finetune.matches import Match, round_robin
from socialrl.finetune.settings import Sft
from socialrl.finetune.stages.stage import Stage
from socialrl.finetune.transcripts import Transcript

_WARM_UP_SHARE = 0.05


class SftStage(Stage):
    def __init__(self, settings: Sft, context: TrainerContext) -> None:
        super().__init__(settings, context)
        self._settings = settings
        self._teacher = Teacher(context.agent(settings.teacher), self.policy.protocol)

    def step(self, number: int) -> Metrics:
        domains, batch = self._settings.domains, self._settings.batch
        matches = self.matches(round_robin(domains, batch, start=number * batch), number)
        transcripts = [self._demonstration(match) for match in self.context.group.shard(matches)]

        def token_losses(indices: list[int]) -> Tensor:
            return -self.policy.network.read([transcripts[p] for p in indices]).log_probabilities()

        loss = self.accumulate_gradients(transcripts, token_losses)
        return {"loss": loss, "gradient_norm": self.optimizer.update(self._lr_scale(number))}

    def _demonstration(self, match: Match) -> Transcript:
        shown = self._teacher.demonstrate(match, self.context.agent(match.counterpart))
        skipped = shown.repeats if self._settings.skip_repeats else ()
        whole = self.policy.format.transcribe(shown.messages, skipped)
        most = self.policy.most_tokens
        return Transcript(whole.tokens[:most], whole.own[:most])

    def _lr_scale(self, number: int) -> float:
        """Return the learning rate's multiplier: a short warm-up, then a linear decay to zero."""
        steps = self._settings.steps
        return min((number + 1) / max(_WARM_UP_SHARE * steps, 1), 1) * (1 - number / steps)
