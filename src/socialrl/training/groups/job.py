"""Train the policy for groups."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from socialrl.domains import Group, Split, generate
from socialrl.training.groups.learner import Learner, draw_noise, iterate, new_learner
from socialrl.training.groups.rollout import League, new_league
from socialrl.training.learner import Objective
from socialrl.training.loop import Learned, run_iterations
from socialrl.training.settings import Training


def training_league(training: Training) -> League:
    domains, group = training.group_domains, Group(training.parties, training.voting)
    each = max(training.scenarios // len(domains), 1)
    drawn = (generate(domain, Split.TRAIN, each, training.seed, group) for domain in domains)
    return new_league([scenario for scenarios in drawn for scenario in scenarios], training.seed)


def learn_for_groups(
    training: Training,
    *,
    state_file: Path | None = None,
    on_iteration: Callable[[int], None] = lambda done: None,
) -> Learned:
    league, recipe = training_league(training), training.recipe.for_groups()
    objective = Objective(training.reward, training.iterations)

    def step(learner: Learner, iteration: int) -> Any:
        noise = draw_noise(recipe, league, training.seed, iteration)
        return iterate(recipe, league, objective, learner, noise)

    learner = new_learner(recipe, league, training.seed)
    return run_iterations(step, learner, training.iterations, recipe, state_file, on_iteration)
