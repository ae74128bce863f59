"""PPO learners: a small network for each seller, or one for all, trained on many markets."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from socialrl.arena.ppo import PPO, Evaluation, Samples, advantages, sample_action
from socialrl.market.grid import DISCOUNT, PRICES, Grid, Learned, parts_of, states_after
from socialrl.strategy.arrays import Array, namespace
from socialrl.strategy.network import Weights, new_network, run_network


@dataclass(frozen=True, kw_only=True)
class PPOLearning:
    iterations: int = 1000
    markets: int = 32
    steps: int = 32
    """Periods in each market between updates."""
    learning_rate: float = 3e-3
    entropy_bonus: float = 0.05
    """The bonus falls to zero over the training, as the learning rate does."""
    gae_lambda: float = 0.8
    shared: bool = False


def learn_ppo(grid: Grid, settings: PPOLearning, fixed: Mapping[int, Array], seed: int) -> Learned:
    """Train one run, with a learner in every seat for which `fixed` has no policy."""
    rng, sellers = np.random.default_rng(seed), grid.market.sellers
    learners = np.array([seat for seat in range(sellers) if seat not in fixed])
    teams = learners[None] if settings.shared else learners[:, None]  # the seats of each network
    networks = [
        new_network(rng, "actor", (3, 32, PRICES), 0.01)
        | new_network(rng, "critic", (3, 32, 1), 0.1)
        for _ in teams
    ]
    weights = jax.tree.map(lambda *layers: np.stack(layers), *networks)
    opt_state = jax.vmap(_optimizer(1.0).init)(weights)
    policies = np.stack([fixed.get(seat, np.zeros(grid.states, int)) for seat in range(sellers)])
    for iteration in range(settings.iterations):
        # Markets open anywhere on the grid, so that the sellers learn an answer to every state.
        opening = rng.integers(PRICES, size=(settings.markets, sellers))
        noise = rng.random((settings.steps + 1, settings.markets, sellers + 1), np.float32)
        remaining = 1 - iteration / settings.iterations
        weights, opt_state = _iterate(
            grid, settings, teams, policies, weights, opt_state, opening, noise, remaining
        )
    for team, seats in enumerate(teams):
        network = {name: np.asarray(layers[team]) for name, layers in weights.items()}
        policies[seats] = _evaluate(network, np.arange(grid.states)).logits[0].argmax(axis=-1)
    return Learned(policies, opening[0], settings.iterations * settings.markets * settings.steps)


@partial(jax.jit, static_argnums=(0, 1))
def _iterate(
    grid: Grid,
    settings: PPOLearning,
    teams: Array,
    policies: Array,
    weights: Weights,
    opt_state: Any,
    opening: Array,
    noise: Array,
    remaining: Array,
) -> tuple[Weights, Any]:
    market = grid.market
    nash, monopoly = np.array(market.nash.profits), np.array(market.monopoly.profits)

    def period(last_actions: Array, draws: Array) -> tuple[Array, tuple[Array, ...]]:
        level = (draws[:, -1] * len(market.cost_levels)).astype(jnp.int32)
        states = states_after(last_actions, level)
        seen = states.T[teams]  # [team, member, market], like the other learner arrays
        (logits,), values, _ = jax.vmap(_evaluate)(weights, seen)
        chosen, log_probability = sample_action(logits, draws.T[teams])
        actions = policies[np.arange(market.sellers), states].T.at[teams].set(chosen).T
        gains = (grid.profits(actions, level) - nash) / (monopoly - nash)
        return actions, (seen, chosen, log_probability, values, (1 - DISCOUNT) * gains.T[teams])

    def update(weights: Weights, opt_state: Any, steps: tuple[Array, ...]) -> tuple[Weights, Any]:
        seen, chosen, log_probability, values, rewards = (
            x[:-1].reshape(settings.steps, -1) for x in steps
        )
        never, last_value = jnp.zeros_like(values), steps[3][-1].ravel()
        advantage = advantages(rewards, values, never, last_value, DISCOUNT, settings.gae_lambda)
        samples = Samples(
            seen, (chosen,), log_probability, advantage, advantage + values, never + 1
        )
        ppo = PPO(_evaluate, _optimizer(settings.learning_rate * remaining), num_minibatches=4)
        return ppo.update(weights, opt_state, samples, settings.entropy_bonus * remaining)[:2]

    _, steps = jax.lax.scan(period, opening, noise)
    return jax.vmap(update, in_axes=(0, 0, 1))(weights, opt_state, steps)


def _evaluate(weights: Weights, states: Array) -> Evaluation:
    level, own, lowest = parts_of(states)
    middle = (PRICES - 1) / 2
    inputs = namespace(states).stack([level, own / middle - 1, lowest / middle - 1], axis=-1)
    value = run_network(weights, "critic", inputs)[..., 0]
    return Evaluation((run_network(weights, "actor", inputs),), value, 0.0)


def _optimizer(learning_rate: Array) -> Any:
    return optax.chain(optax.clip_by_global_norm(2.0), optax.adam(learning_rate, eps=1e-6))
