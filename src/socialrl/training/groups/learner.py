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
from socialrl.training.groups.rollout import SECRETS_SIZE, League, Observation, Sitting, Step
from socialrl.training.learner import Goal, Progress, new_optimizer, new_ppo
from socialrl.training.recipe import Recipe


class Learner(NamedTuple):
    """The whole state that training resumes from."""

    iteration: Array
    weights: Weights
    moments: Any
    sittings: Sitting

    @property
    def policy(self) -> Weights:
        return {name: x for name, x in self.weights.items() if not name.startswith("critic.")}


def new_learner(recipe: Recipe, league: League, seed: int) -> Learner:
    rng = np.random.default_rng(seed)
    sizes = (CONTEXT_SIZE + MOTION_SIZE + SECRETS_SIZE + 1, 48, 48, 1)
    weights = policy.new_group_policy(rng) | new_network(rng, "critic", sizes, last_scale=0.1)
    noise = rng.random((recipe.num_envs, rollout.noise_size(league)), dtype=np.float32)
    return Learner(np.int32(0), weights, new_optimizer(1.0).init(weights), _seat(league, noise))


_seat = jax.jit(jax.vmap(rollout.new_sitting, (None, 0)))


def draw_noise(recipe: Recipe, league: League, seed: int, iteration: int) -> Array:
    shape = (recipe.num_steps, recipe.num_envs, rollout.noise_size(league))
    return np.random.default_rng([seed, iteration]).random(shape, dtype=np.float32)


@partial(jax.jit, static_argnums=0, compiler_options=WIDE_VECTORS)
def iterate(
    recipe: Recipe, league: League, goal: Goal, learner: Learner, noise: Array
) -> tuple[Learner, Progress]:
    play_round = jax.vmap(partial(rollout.play_round, league, learner.policy))
    steps: Step
    sittings, steps = jax.lax.scan(play_round, learner.sittings, noise)
    values = _value(learner.weights, steps.observation)
    ended = jnp.broadcast_to(steps.ended[..., None], values.shape)
    scale = jnp.maximum(jnp.abs(goal.reward.alpha) + jnp.abs(goal.reward.beta), 1e-3)
    no_deal = (steps.ended & ~steps.deal)[..., None]
    rewards = goal.reward.of(steps.terms) / scale - recipe.no_deal_penalty * no_deal
    advantage = advantages(rewards, values, ended, values[-1], 1.0, recipe.gae_lambda)
    samples = Samples(
        steps.observation,
        (steps.actions,),
        steps.log_probability,
        advantage,
        target=advantage + values,
        weight=steps.learns.astype(jnp.float32).at[-1].set(0),  # nothing follows the last round
    )
    remaining = 1 - learner.iteration / goal.iterations
    ppo = new_ppo(_evaluate, recipe, remaining)
    weights, moments, loss = ppo.update(
        learner.weights, learner.moments, samples, recipe.ent_coef * remaining
    )
    finished = ended & steps.learns
    terms = Terms(*(jnp.sum(term * finished) / finished.sum() for term in steps.terms))
    progress = Progress(steps.learns.sum(), terms, loss)
    return Learner(learner.iteration + 1, weights, moments, sittings), progress


def _evaluate(weights: Weights, seen: Observation) -> Evaluation:
    proposes = seen.proposes[..., None]
    ballots = jnp.where(proposes, MASKED, policy.ballot_logits(weights, seen.questions))
    bands = jnp.where(proposes, policy.band_logits(weights, seen.agenda)[..., None, :], MASKED)
    clues = jnp.split(seen.clues, seen.clues.shape[-1], axis=-1)
    backing = policy.backing_logits(weights, seen.agenda.profiles, clues)[..., 0]
    surprise = optax.sigmoid_binary_cross_entropy(backing, seen.backed)
    return Evaluation(
        (jnp.concatenate([ballots, bands], axis=-1),),
        _value(weights, seen),
        side_loss=jnp.sum(surprise * seen.voters) / seen.voters.sum(),
    )


def _value(weights: Weights, seen: Observation) -> Array:
    proposes = seen.proposes[..., None]
    context = jnp.where(proposes, seen.agenda.context[..., None, :], seen.questions.context)
    inputs = [context, seen.questions.motion * ~proposes, seen.secrets, proposes]
    return run_network(weights, "critic", jnp.concatenate(inputs, axis=-1))[..., 0]
