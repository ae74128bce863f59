"""Forecast a recipe's cost by timing one small step of each kind and scaling it up.

An untrained model's episodes end at once, so the strategist dictates the replies. The model still
does all the work of sampling them.
"""

import math
from collections.abc import Callable, Sequence

from socialrl.finetune.cost import Power, Spending
from socialrl.finetune.demonstrations import Teacher
from socialrl.finetune.results import Forecast
from socialrl.finetune.schedule import book_stages, check_tables
from socialrl.finetune.scorecard import play_held_out
from socialrl.finetune.settings import Cascade, Distill, Ppo, Recipe, Sft, StageSettings
from socialrl.finetune.stages import new_stage
from socialrl.finetune.team import Team
from socialrl.finetune.workshop import Workshop

_TIMED_EPISODES_ON_CPU = 8


def forecast(
    recipe: Recipe, *, stages: Sequence[str] | None = None, power: Power | None = None
) -> Forecast:
    bookings = book_stages(recipe, stages, is_finished=lambda name: False)
    check_tables(recipe, bookings)
    workshop = Workshop(recipe, Team(), power or Power())
    workshop.prompter = Teacher(workshop.agent("strategist"), workshop.policy.protocol)
    parts = {}
    for stage, _ in bookings:
        parts[stage.name] = _stage_cost(stage, workshop)
        workshop.adapters[stage.name] = None
    if card := recipe.scorecard:
        few = _timed_episodes(card.episodes, workshop)
        sample = card.model_copy(update={"episodes": few})
        cost = _time(lambda: play_held_out(sample, workshop), workshop)
        parts["scorecard"] = cost * (card.episodes / few * len(bookings))
    return Forecast(workshop.team.hardware, parts, sum(parts.values(), Spending()))


def _stage_cost(settings: StageSettings, workshop: Workshop) -> Spending:
    few = _timed_episodes(settings.batch, workshop)
    small = settings.model_copy(update={"batch": few})
    if isinstance(small, Sft):
        stage = new_stage(small, workshop)
        steps = _time(lambda: [stage.step(number) for number in range(2)], workshop)
        return steps * (settings.steps / 2 * settings.batch / few)
    if isinstance(small, Distill):
        stage = new_stage(small, workshop)
        stage.memory = {domain: {"start": 0, "lead": 0, "recent": []} for domain in small.domains}
        cost = _time(lambda: stage.step(0), workshop) * settings.steps
        checks = 2 * len(small.domains) * small.check_episodes
    else:
        legs = len(small.domains) if isinstance(small, Cascade) else 1
        stage = new_stage(Ppo.model_validate(_as_ppo(small)), workshop)
        cost = _time(lambda: stage.step(small.critic.warm_up), workshop) * (legs * small.steps)
        if small.critic.warm_up:
            cost += _time(lambda: stage.step(0), workshop) * (legs * small.critic.warm_up)
        checks = _cascade_checks(small) if isinstance(small, Cascade) else 0
    cost *= settings.batch / few
    if checks:
        cost += _time(lambda: stage.check(small.domains[0], few), workshop) * (checks / few)
    return cost


def _as_ppo(settings: Ppo | Cascade) -> dict[str, object]:
    """Return PPO settings whose steps cost as much as the cascade's."""
    return {name: getattr(settings, name) for name in Ppo.model_fields} | {"kind": "ppo"}


def _cascade_checks(settings: Cascade) -> int:
    legs, each = len(settings.domains), 1 + math.ceil(settings.steps / settings.check_every)
    return legs * (legs + 1) // 2 * each * settings.check_episodes


def _timed_episodes(wanted: int, workshop: Workshop) -> int:
    """Return how many episodes to time: a few on a CPU, and the whole batch to fill a GPU."""
    team = workshop.team
    return min(wanted, _TIMED_EPISODES_ON_CPU * team.size) if team.device.type == "cpu" else wanted


def _time(work: Callable[[], object], workshop: Workshop) -> Spending:
    spent = workshop.stopwatch()
    work()
    return spent()
