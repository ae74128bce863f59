"""One iteration of learning: play the league, then update actor, predictions and critic."""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from socialrl.arena import WIDE_VECTORS
from socialrl.arena.ppo import PPO, Evaluate, Evaluation, Samples, advantages
from socialrl.scoring.reward import SocialReward, Terms
from socialrl.strategy.arrays import Array
from socialrl.strategy.features import CONTEXT_SIZE
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.strategy.policy import action_logits, new_policy
from socialrl.training import rollout
from socialrl.training.league import League
from socialrl.training.observation import SECRETS_SIZE, Observation, prediction_loss
from socialrl.training.recipe import Recipe
from socialrl.training.rollout import Courts, Noise, Players, Step

LIKELIEST = 1e3


class Learner(NamedTuple):
    """The whole state that training resumes from."""

    iteration: Array
    weights: Weights
    moments: Any
    past_selves: Weights
    """Each array has a leading axis, newest first."""
    courts: Courts

    @property
    def policy(self) -> Weights:
        return {name: x for name, x in self.weights.items() if not name.startswith("critic.")}


class Goal(NamedTuple):
    """The settings that can change without recompiling the training step."""

    reward: SocialReward
    iterations: Array
    target: Weights | None = None
    """A fixed policy that replaces the learner in the self-play environments."""


class Progress(NamedTuple):
    samples: Array
    terms: Terms
    """Means over the episodes that ended."""
    loss: Array


def new_learner(recipe: Recipe, league: League, seed: int, *, honest: bool = True) -> Learner:
    rng = np.random.default_rng(seed)
    policy = new_policy(rng, honest=honest)
    sizes = (CONTEXT_SIZE + SECRETS_SIZE, 64, 64, 1)
    weights = policy | new_network(rng, "critic", sizes, last_scale=0.1)
    noise = Noise.of(rng.random((rollout.NOISE_PER_STEP, recipe.num_envs), dtype=np.float32))
    return Learner(
        iteration=np.int32(0),
        weights=weights,
        moments=new_optimizer(1.0).init(weights),
        past_selves={name: np.stack([x] * recipe.num_snapshots) for name, x in policy.items()},
        courts=open_courts(league, noise, recipe.vary_rules),
    )


open_courts = jax.jit(rollout.open_courts, static_argnums=2)


def draw_noise(recipe: Recipe, seed: int, iteration: int) -> Array:
    """Draw an iteration's randomness. No earlier draw is needed, so resuming changes nothing."""
    shape = (recipe.num_steps, rollout.NOISE_PER_STEP, recipe.num_envs)
    return np.random.default_rng([seed, iteration]).random(shape, dtype=np.float32)


@partial(jax.jit, static_argnums=0, compiler_options=WIDE_VECTORS)
def iterate(
    recipe: Recipe, league: League, goal: Goal, learner: Learner, noise: Array
) -> tuple[Learner, Progress]:
    weights, policy = learner.weights, learner.policy
    selves = {
        name: jnp.concatenate([x[None], learner.past_selves[name]]) for name, x in policy.items()
    }
    players = Players(policy, selves, jnp.ones(2))
    if goal.target is not None:
        target = {name: x[None] for name, x in goal.target.items()}
        players = Players(policy, target, jnp.array([1, LIKELIEST]))

    def exchange(courts: Courts, noise: Array) -> tuple[Courts, tuple[Step, Array]]:
        courts, step = rollout.exchange(
            league, players, recipe.self_play_envs, recipe.vary_rules, courts, noise
        )
        return courts, (step, _value(weights, step.observation))

    courts, valued = jax.lax.scan(exchange, learner.courts, noise)
    steps, values = valued
    # Only the ratios of α, β and γ matter to the policy; the critic learns best near 1.
    scale = jnp.maximum(jnp.abs(goal.reward.alpha) + jnp.abs(goal.reward.beta), 1e-3)
    rewards = goal.reward.of(steps.terms) / scale + _temperament(steps)
    advantage = advantages(rewards, values, steps.season_ended, values[-1], 1.0, recipe.gae_lambda)
    samples = Samples(
        steps.observation,
        steps.actions,
        steps.log_probability,
        advantage,
        target=advantage + values,
        weight=steps.decided.astype(jnp.float32).at[-1].set(0),  # nothing follows the last step
    )
    remaining = 1 - learner.iteration / goal.iterations
    ppo = new_ppo(partial(_evaluate, recipe.theory_of_mind), recipe, remaining)
    weights, moments, loss = ppo.update(
        weights, learner.moments, samples, recipe.ent_coef * remaining
    )

    freezes = learner.iteration % recipe.snapshot_every == 0
    past_selves = {name: jnp.where(freezes, x[:-1], x[1:]) for name, x in selves.items()}
    terms = Terms(*(term.sum() / steps.ended.sum() for term in steps.terms))
    progress = Progress(steps.decided.sum(), terms, loss)
    return Learner(learner.iteration + 1, weights, moments, past_selves, courts), progress


def _temperament(steps: Step) -> Array:
    """Reward a deal slightly, and charge for each turn that risks a breakdown."""
    a_deal_beats_none = 0.01 * steps.deal
    # Without this, two copies wait for the deadline and lose one deal in five to win a little.
    dread_of_breakdown = 7 * jnp.minimum(steps.risk, 0.015)
    return a_deal_beats_none - steps.decided * dread_of_breakdown


def new_ppo(evaluate: Evaluate, recipe: Recipe, remaining: Array) -> PPO:
    optimizer = new_optimizer(recipe.learning_rate * remaining)
    return PPO(evaluate, optimizer, recipe.num_minibatches, recipe.update_epochs, recipe.clip_coef)


def new_optimizer(learning_rate: Array) -> Any:
    return optax.flatten(
        optax.chain(optax.clip_by_global_norm(2.0), optax.adam(learning_rate, eps=1e-6))
    )


def _evaluate(theory_of_mind: bool, weights: Weights, observation: Observation) -> Evaluation:
    side_loss = prediction_loss(weights, observation) if theory_of_mind else 0.0
    return Evaluation(
        action_logits(weights, observation.menu), _value(weights, observation), side_loss
    )


def _value(weights: Weights, observation: Observation) -> Array:
    """Estimate the value of the rest of the season. The network gives a value per meeting."""
    inputs = jnp.concatenate([observation.menu.context, observation.secrets], axis=-1)
    return run_network(weights, "critic", inputs)[..., 0] * (1 + observation.meetings_left)
