"""Run the learner's iterations, saving as it goes so that an interrupted run loses little."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

import jax
import numpy as np

from socialrl.deal import Scenario
from socialrl.domains import Split, generate
from socialrl.strategy.checkpoint import load_arrays, save_arrays
from socialrl.strategy.network import Weights
from socialrl.training.league import new_league
from socialrl.training.learner import Learner, draw_noise, iterate, new_learner
from socialrl.training.settings import Recipe, Training

_SAVE_EVERY_SECONDS = 5.0
_KIND = "training state"


def training_scenarios(training: Training) -> list[Scenario]:
    # Arbitrary scenarios vary the most, so they get three shares.
    shares = {domain: 3 if domain == "multi-issue" else 1 for domain in training.domains}
    each = max(training.scenarios // sum(shares.values()), 1)
    return [s for d, n in shares.items() for s in generate(d, Split.TRAIN, n * each, training.seed)]


def learn(
    scenarios: Sequence[Scenario],
    recipe: Recipe,
    seed: int,
    state_file: Path,
    on_iteration: Callable[[int], None],
) -> Weights:
    """The trained policy. `on_iteration` is told how many iterations are done."""
    league = jax.device_put(new_league(scenarios, seed))
    learner = new_learner(recipe, league, seed)
    if state_file.exists():
        learner = _restored(learner, state_file)
    saved_at = time.monotonic()
    for iteration in range(int(learner.iteration), recipe.iterations):
        learner, progress = iterate(recipe, league, learner, draw_noise(recipe, seed, iteration))
        if not np.isfinite(progress.loss):
            raise FloatingPointError(f"the loss is not finite at iteration {iteration}")
        if time.monotonic() - saved_at > _SAVE_EVERY_SECONDS:
            save_arrays(state_file, _KIND, _by_path(learner), asdict(recipe))
            saved_at = time.monotonic()
        on_iteration(iteration + 1)
    policy: Weights = jax.device_get(learner.policy)
    return policy


def _by_path(learner: Learner) -> Weights:
    return {jax.tree_util.keystr(path): x for path, x in jax.tree.leaves_with_path(learner)}


def _restored(blank: Learner, state_file: Path) -> Learner:
    arrays, _ = load_arrays(state_file, _KIND)
    leaves = [arrays[path] for path in _by_path(blank)]
    learner: Learner = jax.tree.unflatten(jax.tree.structure(blank), leaves)
    return learner
