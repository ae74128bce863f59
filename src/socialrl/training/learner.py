"""One iteration of learning: play the league, then update the policy, the belief and the critic."""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from socialrl.arena import WIDE_VECTORS
from socialrl.arena.ppo import PPO, Evaluation, Samples, advantages
from socialrl.strategy.arrays import Array
from socialrl.strategy.features import CONTEXT_SIZE
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.strategy.policy import BANDS, action_logits, believe, new_policy
from socialrl.training import rollout
from socialrl.training.league import League
from socialrl.training.rollout import Courts, Observation
from socialrl.training.settings import Recipe


class Learner(NamedTuple):
    """All that training needs to go on from here."""

    iteration: Array
    weights: Weights
    moments: Any
    past_selves: Weights
    """Each array has a leading axis, newest first."""
    courts: Courts

    @property
    def policy(self) -> Weights:
        return {name: x for name, x in self.weights.items() if not name.startswith("critic.")}


class Progress(NamedTuple):
    samples: Array
    reward: Array
    loss: Array


def new_learner(recipe: Recipe, league: League, seed: int) -> Learner:
    rng = np.random.default_rng(seed)
    policy = new_policy(rng)
    sizes = (CONTEXT_SIZE + rollout.SECRETS_SIZE, 64, 64, 1)
    weights = policy | new_network(rng, "critic", sizes, last_scale=0.1)
    noise = rng.random((rollout.NOISE_PER_STEP, recipe.courts), dtype=np.float32)
    return Learner(
        iteration=np.int32(0),
        weights=weights,
        moments=jax.jit(_ppo(recipe).optimizer.init)(weights),
        past_selves={name: np.stack([x] * recipe.past_selves) for name, x in policy.items()},
        courts=jax.jit(rollout.open_courts, static_argnums=2)(league, noise, recipe.vary_rules),
    )


def draw_noise(recipe: Recipe, seed: int, iteration: int) -> Array:
    """An iteration's randomness. It needs no earlier draw, so resuming changes nothing."""
    shape = (recipe.steps + 1, rollout.NOISE_PER_STEP, recipe.courts)
    return np.random.default_rng([seed, iteration]).random(shape, dtype=np.float32)


@partial(jax.jit, static_argnums=0, compiler_options=WIDE_VECTORS)
def iterate(
    recipe: Recipe, league: League, learner: Learner, noise: Array
) -> tuple[Learner, Progress]:
    weights, policy = learner.weights, learner.policy
    rivals = {
        name: jnp.concatenate([x[None], learner.past_selves[name]]) for name, x in policy.items()
    }
    exchange = partial(
        rollout.exchange, league, policy, rivals, recipe.rival_courts, recipe.vary_rules
    )

    def valued_exchange(courts: Courts, noise: Array) -> tuple[Courts, tuple[rollout.Step, Array]]:
        courts, step = exchange(courts, noise)
        return courts, (step, _value(weights, step.observation))

    # One step more than is learned from, for the value of where the others end.
    courts, valued = jax.lax.scan(valued_exchange, learner.courts, noise)
    played, values = valued
    steps: rollout.Step = jax.tree.map(lambda x: x[:-1], played)
    advantage = advantages(
        steps.reward, values[:-1], steps.ended, values[-1], 1.0, recipe.smoothing
    )
    samples = Samples(
        steps.observation,
        steps.action,
        steps.log_probability,
        advantage,
        target=advantage + values[:-1],
        weight=steps.decided.astype(jnp.float32),
    )
    bonus = recipe.entropy_bonus * (1 - learner.iteration / recipe.iterations)
    weights, moments, loss = _ppo(recipe).update(weights, learner.moments, samples, bonus)

    freezes = learner.iteration % recipe.freeze_every == 0
    past_selves = {name: jnp.where(freezes, x[:-1], x[1:]) for name, x in rivals.items()}
    progress = Progress(steps.decided.sum(), steps.reward.sum() / steps.ended.sum(), loss)
    return Learner(learner.iteration + 1, weights, moments, past_selves, courts), progress


def _ppo(recipe: Recipe) -> PPO:
    updates = recipe.iterations * recipe.epochs * recipe.minibatches
    rate = optax.linear_schedule(recipe.learning_rate, 0.0, updates)
    optimizer = optax.flatten(
        optax.chain(optax.clip_by_global_norm(1.0), optax.adam(rate, eps=1e-6))
    )
    return PPO(_evaluate, optimizer, recipe.minibatches, recipe.epochs)


def _evaluate(weights: Weights, observation: Observation) -> Evaluation:
    menu = observation.menu
    believed = believe(weights, menu.context, list(menu.evidence.swapaxes(0, 1)))
    listed = menu.allowed[:, :BANDS]
    belief_error = jnp.mean(listed * (believed - observation.their_gains) ** 2, axis=-1)
    return Evaluation(action_logits(weights, menu), _value(weights, observation), belief_error)


def _value(weights: Weights, observation: Observation) -> Array:
    inputs = jnp.concatenate([observation.menu.context, observation.secrets], axis=-1)
    return run_network(weights, "critic", inputs)[..., 0]
