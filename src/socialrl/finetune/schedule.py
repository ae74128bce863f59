"""Choose a run's stages and their starting points, and check them before loading a model."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from socialrl.agents import load_agent
from socialrl.files import InputError
from socialrl.files.errors import errors_at
from socialrl.finetune.matches import draw_matches
from socialrl.finetune.settings import BASE, SELF, Distill, Recipe, StageSettings
from socialrl.games import Agent
from socialrl.llm import MODEL_KINDS


class ScheduledStage(NamedTuple):
    stage: StageSettings
    start: str


def schedule_stages(
    recipe: Recipe, wanted: Sequence[str] | None, is_finished: Callable[[str], bool]
) -> list[ScheduledStage]:
    """Return the wanted stages and the finished ones before them, each with its start."""
    names = [stage.name for stage in recipe.stages]
    wanted = wanted or names
    if unknown := [name for name in wanted if name not in names]:
        raise InputError(f"no stage is called {unknown[0]!r}: choose from {', '.join(names)}")
    last = max(map(names.index, wanted))
    schedule, ready = [], [BASE]
    for stage in recipe.stages[: last + 1]:
        if stage.name not in wanted and not is_finished(stage.name):
            continue
        teachers = stage.teachers.values() if isinstance(stage, Distill) else ()
        for needed in (stage.start, *teachers):
            if needed in names and needed not in ready:
                raise InputError(f"stage {stage.name} needs stage {needed} to have run before it")
        schedule.append(ScheduledStage(stage, stage.start or ready[-1]))
        ready.append(stage.name)
    return schedule


def check_matchups(recipe: Recipe, schedule: Sequence[ScheduledStage]) -> None:
    """Check every domain and counterpart now, so that a typo does not fail hours later."""
    matchups = [(f"stage {s.name}", s.domains, s.counterparts) for s, _ in schedule]
    if scorecard := recipe.scorecard:
        matchups.append(("scorecard", scorecard.domains, (scorecard.counterpart,)))
    for where, domains, specs in matchups:
        with errors_at(where):
            for spec in specs:
                _try_matchup(domains, spec)


def _try_matchup(domains: Sequence[str], spec: str) -> None:
    """Play a free counterpart once on each domain. Do not load a model or a user's agent."""
    is_free = spec != SELF and not {*MODEL_KINDS, "http", "https", "python"} & set(spec.split(":"))
    counterpart: Agent | None = load_agent(spec) if is_free else None
    for match in draw_matches(domains, {spec: counterpart}, seed=0):
        if counterpart is not None:
            match.trial.play(load_agent("scripted:hardliner"), counterpart)
