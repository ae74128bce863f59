"""One iteration of learning for groups: play the league, then update policy, whip and critic."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from socialrl.arena import WIDE_VECTORS
from socialrl.arena.ppo import PPO, Evaluation, Samples, advantages
from socialrl.scoring.reward import Terms
from socialrl.strategy.arrays import MASKED, Array
from socialrl.strategy.groups import policy
from socialrl.strategy.groups.features import CONTEXT_SIZE, MOTION_SIZE
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.training.groups import rollout
from socialrl.training.groups.rollout import SECRETS_SIZE, League, Observation, Sitting, Step
from socialrl.training.learner import Goal, Progress, new_optimizer


@dataclass(frozen=True, kw_only=True)
class GroupRecipe:
    """The learner's hyperparameters, chosen on the tuning split."""

    tables: int = 64
    """Episodes played side by side."""
    rounds: int = 64
    """At each table in an iteration."""
    minibatches: int = 8
    learning_rate: float = 3e-3
    """At first; it falls linearly to zero, as does the entropy bonus."""
    entropy_bonus: float = 0.01
    smoothing: float = 0.6
    """GAE's lambda."""
    dread: float = 0.1
    """The cost of ending with no deal. Without it, copies of one policy hold out on each other."""


class Learner(NamedTuple):
    """All that training needs to go on from here."""

    iteration: Array
    weights: Weights
    moments: Any
    sittings: Sitting

    @property
    def policy(self) -> Weights:
        return {name: x for name, x in self.weights.items() if not name.startswith("critic.")}


def new_learner(recipe: GroupRecipe, league: League, seed: int) -> Learner:
    rng = np.random.default_rng(seed)
    sizes = (CONTEXT_SIZE + MOTION_SIZE + SECRETS_SIZE + 1, 48, 48, 1)
    weights = policy.new_group_policy(rng) | new_network(rng, "critic", sizes, last_scale=0.1)
    noise = rng.random((recipe.tables, rollout.noise_size(league)), dtype=np.float32)
    return Learner(np.int32(0), weights, new_optimizer(1.0).init(weights), _seat(league, noise))


_seat = jax.jit(jax.vmap(rollout.new_sitting, (None, 0)))


def draw_noise(recipe: GroupRecipe, league: League, seed: int, iteration: int) -> Array:
    shape = (recipe.rounds, recipe.tables, rollout.noise_size(league))
    return np.random.default_rng([seed, iteration]).random(shape, dtype=np.float32)


@partial(jax.jit, static_argnums=0, compiler_options=WIDE_VECTORS)
def iterate(
    recipe: GroupRecipe, league: League, goal: Goal, learner: Learner, noise: Array
) -> tuple[Learner, Progress]:
    play_round = jax.vmap(partial(rollout.play_round, league, learner.policy))
    steps: Step
    sittings, steps = jax.lax.scan(play_round, learner.sittings, noise)
    values = _value(learner.weights, steps.observation)
    ended = jnp.broadcast_to(steps.ended[..., None], values.shape)
    scale = jnp.maximum(jnp.abs(goal.reward.alpha) + jnp.abs(goal.reward.beta), 1e-3)
    rewards = (
        goal.reward.of(steps.terms) / scale - recipe.dread * (steps.ended & ~steps.deal)[..., None]
    )
    advantage = advantages(rewards, values, ended, values[-1], 1.0, recipe.smoothing)
    samples = Samples(
        steps.observation,
        (steps.actions,),
        steps.log_probability,
        advantage,
        target=advantage + values,
        weight=steps.learns.astype(jnp.float32).at[-1].set(0),  # nothing follows the last round
    )
    remaining = 1 - learner.iteration / goal.iterations
    ppo = PPO(_evaluate, new_optimizer(recipe.learning_rate * remaining), recipe.minibatches)
    weights, moments, loss = ppo.update(
        learner.weights, learner.moments, samples, recipe.entropy_bonus * remaining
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
