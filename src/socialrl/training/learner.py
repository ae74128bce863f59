"""One iteration of learning: play the league, then update actor, predictions and critic."""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from socialrl.arena import QUICK_TO_COMPILE, WIDE_VECTORS
from socialrl.arena.ppo import PPO, Evaluate, Evaluation, Samples, advantages
from socialrl.scoring.reward import SocialReward, Terms
from socialrl.strategy.arrays import Array
from socialrl.strategy.features import CONTEXT_SIZE, OUTLOOK_SIZE
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.strategy.policy import action_logits, new_policy
from socialrl.training import rollout
from socialrl.training.league import League
from socialrl.training.observation import PRIVILEGED_SIZE, Observation, prediction_loss
from socialrl.training.recipe import Recipe
from socialrl.training.rollout import Envs, Noise, Players, Step

GREEDY = 1e3


class Learner(NamedTuple):
    """The whole state that training resumes from."""

    iteration: Array
    weights: Weights
    opt_state: Any
    snapshots: Weights
    """Each array has a leading axis, newest first."""
    envs: Envs

    @property
    def policy(self) -> Weights:
        return {name: x for name, x in self.weights.items() if not name.startswith("critic.")}


class Objective(NamedTuple):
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
    sizes = (CONTEXT_SIZE + PRIVILEGED_SIZE + OUTLOOK_SIZE, 64, 64, 1)
    weights = policy | new_network(rng, "critic", sizes, last_scale=0.1)
    noise = Noise.of(rng.random((rollout.NOISE_PER_STEP, recipe.num_envs), dtype=np.float32))
    return Learner(
        iteration=np.int32(0),
        weights=weights,
        opt_state=new_optimizer(1.0).init(weights),
        snapshots={name: np.stack([x] * recipe.num_snapshots) for name, x in policy.items()},
        envs=reset_envs(league, recipe.seating, noise, recipe.vary_rules),
    )


reset_envs = jax.jit(rollout.reset_envs, static_argnums=(1, 3))


def draw_noise(recipe: Recipe, seed: int, iteration: int) -> Array:
    """Draw an iteration's randomness. No earlier draw is needed, so resuming changes nothing."""
    shape = (recipe.num_steps, rollout.NOISE_PER_STEP, recipe.num_envs)
    return np.random.default_rng([seed, iteration]).random(shape, dtype=np.float32)


@partial(jax.jit, static_argnums=0, compiler_options=WIDE_VECTORS | QUICK_TO_COMPILE)
def iterate(
    recipe: Recipe, league: League, objective: Objective, learner: Learner, noise: Array
) -> tuple[Learner, Progress]:
    weights, policy = learner.weights, learner.policy
    policies = {
        name: jnp.concatenate([x[None], learner.snapshots[name]]) for name, x in policy.items()
    }
    players = Players(policy, policies, jnp.ones(2))
    if objective.target is not None:
        target = {name: x[None] for name, x in objective.target.items()}
        players = Players(policy, target, jnp.array([1, GREEDY]))

    def exchange(envs: Envs, noise: Array) -> tuple[Envs, tuple[Step, Array]]:
        envs, step = rollout.exchange(
            league, players, recipe.seating, recipe.vary_rules, envs, noise
        )
        return envs, (step, _value(weights, step.observation))

    envs, valued = jax.lax.scan(exchange, learner.envs, noise)
    steps, values = valued
    # Only the ratios of α, β and γ matter to the policy; the critic learns best near 1.
    scale = jnp.maximum(jnp.abs(objective.reward.alpha) + jnp.abs(objective.reward.beta), 1e-3)
    terms = steps.terms._replace(deal_value=steps.stake * steps.terms.deal_value)
    rewards = objective.reward.of(terms) / scale + _shaping_reward(recipe, steps)
    advantage = advantages(rewards, values, steps.season_ended, values[-1], 1.0, recipe.gae_lambda)
    samples = Samples(
        steps.observation,
        steps.actions,
        steps.log_probability,
        advantage,
        target=advantage + values,
        weight=steps.decided.astype(jnp.float32).at[-1].set(0),  # nothing follows the last step
    )
    remaining = 1 - learner.iteration / objective.iterations
    ppo = new_ppo(partial(_evaluate, recipe.theory_of_mind), recipe, remaining)
    weights, opt_state, loss = ppo.update(
        weights, learner.opt_state, samples, recipe.ent_coef * remaining
    )

    takes_snapshot = learner.iteration % recipe.snapshot_every == 0
    snapshots = {name: jnp.where(takes_snapshot, x[:-1], x[1:]) for name, x in policies.items()}
    terms = Terms(*(term.sum() / steps.ended.sum() for term in steps.terms))
    progress = Progress(steps.decided.sum(), terms, loss)
    return Learner(learner.iteration + 1, weights, opt_state, snapshots, envs), progress


def _shaping_reward(recipe: Recipe, steps: Step) -> Array:
    delay = recipe.delay_penalty * jnp.minimum(steps.risk, recipe.delay_risk_cap)
    conceding = recipe.concession_penalty * steps.early_concession
    return recipe.deal_bonus * steps.deal - steps.decided * delay - conceding


def new_ppo(evaluate: Evaluate, recipe: Recipe, remaining: Array) -> PPO:
    optimizer = new_optimizer(recipe.learning_rate * remaining)
    return PPO(evaluate, optimizer, recipe.num_minibatches, recipe.update_epochs, recipe.clip_coef)


def new_optimizer(learning_rate: Array) -> Any:
    return optax.flatten(
        optax.chain(optax.clip_by_global_norm(2.0), optax.adam(learning_rate, eps=1e-6))
    )


def _evaluate(theory_of_mind: bool, weights: Weights, observation: Observation) -> Evaluation:
    aux_loss = prediction_loss(weights, observation) if theory_of_mind else 0.0
    return Evaluation(
        action_logits(weights, observation.candidates), _value(weights, observation), aux_loss
    )


def _value(weights: Weights, seen: Observation) -> Array:
    """Estimate the value of the rest of the season. The network gives a value per meeting."""
    context, outlook = jnp.split(seen.candidates.context, [CONTEXT_SIZE], axis=-1)
    inputs = jnp.concatenate([context, seen.privileged_observation, outlook], axis=-1)
    return run_network(weights, "critic", inputs)[..., 0] * (1 + seen.meetings_left)
