"""One iteration of learning for groups: play the league, then update policy and critic."""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from socialrl.arena import WIDE_VECTORS
from socialrl.arena.ppo import Evaluation, Samples, advantages
from socialrl.scoring.reward import Terms
from socialrl.strategy.arrays import MASKED, Array
from socialrl.strategy.groups import policy
from socialrl.strategy.groups.features import CONTEXT_SIZE, MOTION_SIZE
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.training.groups import rollout
from socialrl.training.groups.rollout import PRIVILEGED_SIZE, Env, League, Observation, Step
from socialrl.training.learner import Objective, Progress, new_optimizer, new_ppo
from socialrl.training.recipe import Recipe


class Learner(NamedTuple):
    """The whole state that training resumes from."""

    iteration: Array
    weights: Weights
    opt_state: Any
    envs: Env

    @property
    def policy(self) -> Weights:
        return {name: x for name, x in self.weights.items() if not name.startswith("critic.")}


def new_learner(recipe: Recipe, league: League, seed: int) -> Learner:
    rng = np.random.default_rng(seed)
    sizes = (CONTEXT_SIZE + MOTION_SIZE + PRIVILEGED_SIZE + 1, 48, 48, 1)
    weights = policy.new_group_policy(rng) | new_network(rng, "critic", sizes, last_scale=0.1)
    noise = rng.random((recipe.num_envs, rollout.noise_size(league)), dtype=np.float32)
    return Learner(
        np.int32(0), weights, new_optimizer(1.0).init(weights), _reset_envs(league, noise)
    )


_reset_envs = jax.jit(jax.vmap(rollout.reset_env, (None, 0)))


def draw_noise(recipe: Recipe, league: League, seed: int, iteration: int) -> Array:
    shape = (recipe.num_steps, recipe.num_envs, rollout.noise_size(league))
    return np.random.default_rng([seed, iteration]).random(shape, dtype=np.float32)


@partial(jax.jit, static_argnums=0, compiler_options=WIDE_VECTORS)
def iterate(
    recipe: Recipe, league: League, objective: Objective, learner: Learner, noise: Array
) -> tuple[Learner, Progress]:
    play_round = jax.vmap(partial(rollout.play_round, league, learner.policy))
    steps: Step
    envs, steps = jax.lax.scan(play_round, learner.envs, noise)
    values = _value(learner.weights, steps.observation)
    ended = jnp.broadcast_to(steps.ended[..., None], values.shape)
    scale = jnp.maximum(jnp.abs(objective.reward.alpha) + jnp.abs(objective.reward.beta), 1e-3)
    no_deal = (steps.ended & ~steps.deal)[..., None]
    rewards = objective.reward.of(steps.terms) / scale - recipe.no_deal_penalty * no_deal
    advantage = advantages(rewards, values, ended, values[-1], 1.0, recipe.gae_lambda)
    samples = Samples(
        steps.observation,
        (steps.actions,),
        steps.log_probability,
        advantage,
        target=advantage + values,
        weight=steps.learns.astype(jnp.float32).at[-1].set(0),  # nothing follows the last round
    )
    remaining = 1 - learner.iteration / objective.iterations
    ppo = new_ppo(_evaluate, recipe, remaining)
    weights, opt_state, loss = ppo.update(
        learner.weights, learner.opt_state, samples, recipe.ent_coef * remaining
    )
    finished = ended & steps.learns
    terms = Terms(*(jnp.sum(term * finished) / finished.sum() for term in steps.terms))
    progress = Progress(steps.learns.sum(), terms, loss)
    return Learner(learner.iteration + 1, weights, opt_state, envs), progress


def _evaluate(weights: Weights, seen: Observation) -> Evaluation:
    proposes = seen.proposes[..., None]
    ballots = jnp.where(proposes, MASKED, policy.ballot_logits(weights, seen.ballot_inputs))
    bands = jnp.where(proposes, policy.band_logits(weights, seen.candidates)[..., None, :], MASKED)
    features = jnp.split(seen.features, seen.features.shape[-1], axis=-1)
    backing = policy.backing_logits(weights, seen.candidates.profiles, features)[..., 0]
    surprise = optax.sigmoid_binary_cross_entropy(backing, seen.backed)
    return Evaluation(
        (jnp.concatenate([ballots, bands], axis=-1),),
        _value(weights, seen),
        aux_loss=jnp.sum(surprise * seen.voters) / seen.voters.sum(),
    )


def _value(weights: Weights, seen: Observation) -> Array:
    proposes = seen.proposes[..., None]
    context = jnp.where(proposes, seen.candidates.context[..., None, :], seen.ballot_inputs.context)
    inputs = [context, seen.ballot_inputs.motion * ~proposes, seen.privileged_observation, proposes]
    return run_network(weights, "critic", jnp.concatenate(inputs, axis=-1))[..., 0]
