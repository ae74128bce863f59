"""Run the learner's iterations, saving as it goes so that an interrupted run loses little."""

import re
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
from socialrl.strategy.arrays import Array
from socialrl.strategy.checkpoint import load_arrays, save_arrays
from socialrl.strategy.network import Weights
from socialrl.training.league import League
from socialrl.training.learner import Learner, Objective, Progress, draw_noise, iterate, new_learner
from socialrl.training.recipe import Recipe
from socialrl.training.settings import Training

_SAVE_EVERY_SECONDS = 5.0
# Arbitrary scenarios vary the most, and a price in a narrow zone gives the noisiest reward.
_SHARES = {"multi-issue": 6, "marketplace": 3}
_KIND = "training state"
# Saved state is keyed by paths of field names. Add a line here whenever such a field is renamed.
_RENAMED = {
    ".courts": ".envs",
    ".sittings": ".envs",
    ".fixture": ".matchup",
    ".floor": ".public",
    ".moments": ".opt_state",
    ".past_selves": ".snapshots",
    ".ties": ".season",
}
_FIELD = re.compile(r"\.\w+")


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
    league, recipe = league.with_season(training.season), training.recipe
    objective = Objective(training.reward, training.iterations, target)
    learner = new_learner(recipe, league, training.seed, honest=training.gamma is None)

    def step(learner: Learner, iteration: int) -> Any:
        noise = draw_noise(recipe, training.seed, iteration)
        return iterate(recipe, league, objective, learner, noise)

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
        learner, history = load_state(state_file, learner)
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


def load_state(file: Path, template: Any) -> tuple[Any, Array]:
    """Return the saved learner, which must be shaped like `template`, and its reward history."""
    stored, _ = load_arrays(file, _KIND)
    arrays = {_FIELD.sub(lambda m: _RENAMED.get(m[0], m[0]), key): x for key, x in stored.items()}
    expected = _by_path(template)
    for key, x in expected.items():
        if key not in arrays or arrays[key].shape != x.shape:
            raise InputError(f"{file}: {key} does not fit this run. Delete the file to restart.")
    learner = jax.tree.unflatten(jax.tree.structure(template), [arrays[key] for key in expected])
    return learner, arrays["history"].copy()


def _by_path(learner: Any) -> Weights:
    return {jax.tree_util.keystr(path): x for path, x in jax.tree.leaves_with_path(learner)}
