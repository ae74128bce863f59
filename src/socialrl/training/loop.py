"""Run the learner's iterations, saving as it goes so that an interrupted run loses little."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np
from jax.flatten_util import ravel_pytree

from socialrl.deal import Scenario
from socialrl.domains import Split, generate
from socialrl.domains.guessed import guessed_deal
from socialrl.files import InputError
from socialrl.scoring.reward import SocialReward, Terms
from socialrl.seeds import derive_seed
from socialrl.strategy.arrays import Array
from socialrl.strategy.checkpoint import load_arrays, save_arrays
from socialrl.strategy.migration import widened
from socialrl.strategy.network import Weights
from socialrl.strategy.policy import HIDES, HONEST
from socialrl.training.league import League, new_league
from socialrl.training.learner import Learner, Objective, Progress, draw_noise, iterate, new_learner
from socialrl.training.recipe import Recipe
from socialrl.training.settings import Training

_SAVE_EVERY_SECONDS = 5.0
# Arbitrary scenarios vary the most, and a price in a narrow zone gives the noisiest reward.
_SHARES = {"multi-issue": 4, "marketplace": 4}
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
    counts = {domain: share * each for domain, share in shares.items()}
    guessed = int(training.recipe.guessed_share * counts.get("multi-issue", 0))
    counts["multi-issue"] = counts.get("multi-issue", 0) - guessed
    rng = np.random.default_rng(derive_seed("guessed", training.seed))
    drawn = [s for d, n in counts.items() for s in generate(d, Split.TRAIN, n, training.seed)]
    return drawn + [guessed_deal(rng) for _ in range(guessed)]


def training_league(training: Training) -> League:
    fitted = training.fitted_counterpart
    return new_league(training_scenarios(training), training.seed, fitted=fitted)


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
        if recipe.exploiter_every and iteration and iteration % recipe.exploiter_every == 0:
            learner = _with_exploiter(learner, league, training, iteration)
        noise = draw_noise(recipe, training.seed, iteration)
        return iterate(recipe, league, objective, learner, noise)

    return run_iterations(step, learner, training.iterations, recipe, state_file, on_iteration)


def _with_exploiter(learner: Learner, league: League, training: Training, at: int) -> Learner:
    """Train a copy, which may lie, against the learner alone, and make it the newest snapshot."""
    recipe = training.recipe.model_copy(update={"self_play_envs": training.recipe.num_envs})
    objective = Objective(SocialReward(1.0, 0.0, 0.0), recipe.exploiter_iterations, learner.policy)
    copy = learner._replace(
        iteration=np.int32(0), weights=learner.weights | {HONEST: np.float32(0)}
    )
    for iteration in range(recipe.exploiter_iterations):
        noise = draw_noise(recipe, derive_seed(training.seed, "exploiter", at), iteration)
        copy, _ = iterate(recipe, league, objective, copy, noise)
    snapshots = {name: x.at[0].set(copy.policy[name]) for name, x in learner.snapshots.items()}
    return learner._replace(snapshots=snapshots)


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
    stored, version = load_arrays(file, _KIND)
    arrays = {_FIELD.sub(lambda m: _RENAMED.get(m[0], m[0]), key): x for key, x in stored.items()}
    expected = _by_path(template)
    if version == 1 and isinstance(template, Learner):
        arrays |= _by_path(_from_version_1(arrays, template))
    for key, x in expected.items():
        if key not in arrays or arrays[key].shape != x.shape:
            raise InputError(f"{file}: {key} does not fit this run. Delete the file to restart.")
    learner = jax.tree.unflatten(jax.tree.structure(template), [arrays[key] for key in expected])
    return learner, arrays["history"].copy()


def _from_version_1(arrays: Weights, template: Learner) -> Learner:
    """Widen the weights and Adam's moments. Only the episodes in progress start again."""

    def named(field: str) -> Weights:
        return {key.split("'")[1]: x for key, x in arrays.items() if key.startswith(f".{field}[")}

    def moment(flat: Array) -> Array:
        return ravel_pytree(widened(ravel_pytree(old)[1](flat), template.weights))[0]

    old, (clipping, (adam, *rest)) = named("weights"), template.opt_state
    count, mu, nu = (arrays[f".opt_state[1][0].{name}"] for name in adam._fields)
    hides = {HIDES: template.weights[HIDES]}, {HIDES: template.snapshots[HIDES]}
    return template._replace(
        iteration=arrays[".iteration"],
        weights=widened(old, template.weights) | hides[0],
        opt_state=(clipping, (type(adam)(count, moment(mu), moment(nu)), *rest)),
        snapshots=widened(named("snapshots"), template.snapshots) | hides[1],
    )


def _by_path(learner: Any) -> Weights:
    return {jax.tree_util.keystr(path): x for path, x in jax.tree.leaves_with_path(learner)}
