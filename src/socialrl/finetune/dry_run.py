"""Forecast a recipe's cost by timing one small step of each kind and scaling it up.

An untrained model's episodes end at once, so the strategist dictates the replies. The model still
does all the work of sampling them.
"""

import math
from collections.abc import Callable, Sequence

from socialrl.finetune.context import TrainerContext
from socialrl.finetune.cost import Power, ResourceUsage
from socialrl.finetune.demonstrations import Teacher
from socialrl.finetune.memory import estimate_memory
from socialrl.finetune.process_group import ProcessGroup
from socialrl.finetune.results import Forecast
from socialrl.finetune.schedule import check_matchups, schedule_stages
from socialrl.finetune.scorecard import play_held_out
from socialrl.finetune.settings import Cascade, Distill, Ppo, Recipe, Sft, StageSettings
from socialrl.finetune.stages import new_stage

_TIMED_EPISODES_ON_CPU = 8


def forecast(
    recipe: Recipe,
    *,
    stages: Sequence[str] | None = None,
    power: Power | None = None,
    on_warning: Callable[[str], None] = lambda warning: None,
) -> Forecast:
    """A warning about memory comes before any model is loaded, since loading may not succeed."""
    schedule = schedule_stages(recipe, stages, is_finished=lambda name: False)
    check_matchups(recipe, schedule)
    group = ProcessGroup()
    memory = estimate_memory(recipe, group.device)
    if memory.warning:
        on_warning(memory.warning)
    context = TrainerContext(recipe, group, power or Power())
    context.forced_teacher = Teacher(context.agent("strategist"), context.policy.protocol)
    parts = {}
    for stage, _ in schedule:
        parts[stage.name] = _stage_cost(stage, context)
        context.adapters[stage.name] = None
    if scorecard := recipe.scorecard:
        few = _timed_episodes(scorecard.episodes, context)
        sample = scorecard.model_copy(update={"episodes": few})
        cost = _time(lambda: play_held_out(sample, context), context)
        parts["scorecard"] = cost * (scorecard.episodes / few * len(schedule))
    total = sum(parts.values(), ResourceUsage())
    return Forecast(group.hardware, parts, total, memory.peak_bytes, memory.warning)


def _stage_cost(settings: StageSettings, context: TrainerContext) -> ResourceUsage:
    few = _timed_episodes(settings.batch, context)
    small = settings.model_copy(update={"batch": few})
    if isinstance(small, Sft):
        stage = new_stage(small, context)
        steps = _time(lambda: [stage.step(number) for number in range(2)], context)
        return steps * (settings.steps / 2 * settings.batch / few)
    if isinstance(small, Distill):
        stage = new_stage(small, context)
        stage.memory = {domain: {"start": 0, "lead": 0, "recent": []} for domain in small.domains}
        cost = _time(lambda: stage.step(0), context) * settings.steps
        checks = 2 * len(small.domains) * small.check_episodes
    else:
        phases = len(small.domains) if isinstance(small, Cascade) else 1
        # A cascade's step costs as much as a step of PPO with the same settings.
        as_ppo = {name: getattr(small, name) for name in Ppo.model_fields} | {"kind": "ppo"}
        stage = new_stage(Ppo.model_validate(as_ppo), context)
        cost = _time(lambda: stage.step(small.critic.warm_up), context) * (phases * small.steps)
        if small.critic.warm_up:
            cost += _time(lambda: stage.step(0), context) * (phases * small.critic.warm_up)
        checks = _cascade_checks(small) if isinstance(small, Cascade) else 0
    cost *= settings.batch / few
    if checks:
        cost += _time(lambda: stage.evaluate(small.domains[0], few), context) * (checks / few)
    return cost


def _cascade_checks(settings: Cascade) -> int:
    phases, each = len(settings.domains), 1 + math.ceil(settings.steps / settings.check_every)
    return phases * (phases + 1) // 2 * each * settings.check_episodes


def _timed_episodes(wanted: int, context: TrainerContext) -> int:
    """Return how many episodes to time: a few on a CPU, and the whole batch to fill a GPU."""
    group = context.group
    return (
        min(wanted, _TIMED_EPISODES_ON_CPU * group.size) if group.device.type == "cpu" else wanted
    )


def _time(work: Callable[[], object], context: TrainerContext) -> ResourceUsage:
    spent = context.stopwatch()
    work()
    return spent()
