"""Run the learner's iterations, saving as it goes so that an interrupted run loses little."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np

from socialrl.deal import Scenario
from socialrl.domains import Split, generate
from socialrl.files import InputError
from socialrl.scoring.reward import Terms
from socialrl.strategy.checkpoint import load_arrays, save_arrays
from socialrl.strategy.network import Weights
from socialrl.training.league import League
from socialrl.training.learner import Goal, Learner, Progress, draw_noise, iterate, new_learner
from socialrl.training.recipe import Recipe
from socialrl.training.settings import Training

_SAVE_EVERY_SECONDS = 5.0
# Arbitrary scenarios vary the most, and a price in a narrow zone gives the noisiest reward.
_SHARES = {"multi-issue": 6, "marketplace": 3}
_KIND = "training state"


class Learned(NamedTuple):
    policy: Weights
    history: Terms
    """Each term's mean in each iteration."""


def training_scenarios(training: Training) -> list[Scenario]:
    shares = {domain: _SHARES.get(domain, 1) for domain in training.two_party_domains}
    each = max(training.scenarios // sum(shares.values()), 1)
    return [s for d, n in shares.items() for s in generate(d, Split.TRAIN, n * each, training.seed)]


def learn(
    league: League,
    training: Training,
    *,
    target: Weights | None = None,
    state_file: Path | None = None,
    on_iteration: Callable[[int], None] = lambda done: None,
) -> Learned:
    """Train from scratch, or from `state_file`. A `target` takes the self-play environments."""
    league, goal = (
        league.with_season(training.season),
        Goal(training.reward, training.iterations, target),
    )
    recipe = training.recipe
    learner = new_learner(recipe, league, training.seed, honest=training.gamma is None)

    def step(learner: Learner, iteration: int) -> tuple[Learner, Progress]:
        noise = draw_noise(recipe, training.seed, iteration)
        stepped: tuple[Learner, Progress] = iterate(recipe, league, goal, learner, noise)
        return stepped

    return run_iterations(step, learner, training.iterations, recipe, state_file, on_iteration)


def run_iterations(
    step: Callable[[Any, int], tuple[Any, Progress]],
    learner: Any,
    iterations: int,
    recipe: Recipe,
    state_file: Path | None,
    on_iteration: Callable[[int], None],
) -> Learned:
    """A `learner` is a tree of arrays with an `iteration` and a `policy`."""
    history = np.zeros((iterations, len(Terms._fields)), np.float32)
    if state_file is not None and state_file.exists():
        arrays, _ = load_arrays(state_file, _KIND)
        leaves, history = [arrays[path] for path in _by_path(learner)], arrays["history"].copy()
        learner = jax.tree.unflatten(jax.tree.structure(learner), leaves)
    saved_at = time.monotonic()
    for iteration in range(int(learner.iteration), iterations):
        learner, progress = step(learner, iteration)
        if not np.isfinite(progress.loss):
            raise InputError(f"training diverged at iteration {iteration}: lower the learning rate")
        history[iteration] = progress.terms
        if state_file is not None and time.monotonic() - saved_at > _SAVE_EVERY_SECONDS:
            save_arrays(state_file, _KIND, _by_path(learner) | {"history": history}, vars(recipe))
            saved_at = time.monotonic()
        on_iteration(iteration + 1)
    return Learned(jax.device_get(learner.policy), Terms(*history.T))


def _by_path(learner: Any) -> Weights:
    return {jax.tree_util.keystr(path): x for path, x in jax.tree.leaves_with_path(learner)}
