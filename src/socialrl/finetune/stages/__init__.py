"""The four kinds of stage. Each is a sequence of steps that can stop and resume after any one."""

from socialrl.finetune.context import TrainerContext
from socialrl.finetune.settings import Cascade, Ppo, Sft, StageSettings
from socialrl.finetune.stages.cascade import CascadeStage
from socialrl.finetune.stages.distill import DistillStage
from socialrl.finetune.stages.ppo import PpoStage
from socialrl.finetune.stages.sft import SftStage
from socialrl.finetune.stages.stage import Stage


def new_stage(settings: StageSettings, context: TrainerContext) -> Stage:
    """Make a stage that starts from the policy's current weights."""
    if isinstance(settings, Sft):
        return SftStage(settings, context)
    if isinstance(settings, Ppo):
        return PpoStage(settings, context)
    if isinstance(settings, Cascade):
        return CascadeStage(settings, context)
    return DistillStage(settings, context)
