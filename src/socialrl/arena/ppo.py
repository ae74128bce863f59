"""Proximal policy optimisation (Schulman et al. 2017) over discrete actions, for any network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax

from socialrl.strategy.arrays import Array
from socialrl.strategy.network import Weights


class Samples(NamedTuple):
    observation: Any
    actions: tuple[Array, ...]
    """There is one array for each head of the policy."""
    log_probability: Array
    """The joint log-probability of the actions."""
    advantage: Array
    target: Array
    """The return that the critic should have predicted."""
    weight: Array
    """1 for a decision, and 0 for a step where there was none to make."""


class Evaluation(NamedTuple):
    logits: tuple[Array, ...]
    value: Array
    aux_loss: Array
    """The loss of any auxiliary predictions."""


Evaluate = Callable[[Weights, Any], Evaluation]


@dataclass(frozen=True)
class PPO:
    evaluate: Evaluate
    optimizer: Any
    num_minibatches: int = 16
    update_epochs: int = 1
    clip_coef: float = 0.2

    def update(
        self, weights: Weights, opt_state: Any, samples: Samples, ent_coef: Array
    ) -> tuple[Weights, Any, Array]:
        """Learn from [step, episode] samples. Return the weights, optimizer state and loss."""

        def descend(carry: tuple[Weights, Any], index: Array) -> tuple[tuple[Weights, Any], Array]:
            weights, opt_state = carry
            batch = jax.tree.map(lambda x: x[index % self.num_minibatches], batches)
            loss, gradient = jax.value_and_grad(self._loss)(weights, batch, ent_coef)
            change, opt_state = self.optimizer.update(gradient, opt_state, weights)
            return (optax.apply_updates(weights, change), opt_state), loss

        # Episodes run out of step with each other, so a run of steps is already a shuffled batch.
        batches = jax.tree.map(lambda x: x.reshape(self.num_minibatches, -1, *x.shape[2:]), samples)
        passes = jnp.arange(self.update_epochs * self.num_minibatches)
        (weights, opt_state), losses = jax.lax.scan(descend, (weights, opt_state), passes)
        return weights, opt_state, losses.mean()

    def _loss(self, weights: Weights, batch: Samples, ent_coef: Array) -> Array:
        def mean(values: Array) -> Array:
            return jnp.sum(values * batch.weight) / jnp.maximum(batch.weight.sum(), 1)

        logits, value, aux_loss = self.evaluate(weights, batch.observation)
        heads = [jax.nn.log_softmax(head) for head in logits]
        log_probability = sum(map(log_probability_of, heads, batch.actions))
        ratio = jnp.exp(log_probability - batch.log_probability)
        advantage = batch.advantage - mean(batch.advantage)
        advantage /= jnp.sqrt(mean(advantage**2)) + 1e-6
        clipped = jnp.clip(ratio, 1 - self.clip_coef, 1 + self.clip_coef)
        surrogate = jnp.minimum(ratio * advantage, clipped * advantage)
        entropy = -sum(jnp.sum(jnp.exp(head) * head, axis=-1) for head in heads)
        return mean(-surrogate - ent_coef * entropy + (value - batch.target) ** 2) + aux_loss


def log_probability_of(log_probabilities: Array, action: Array) -> Array:
    # A product with a one-hot row, because the gradient of a gather is a slow scatter.
    return jnp.sum(log_probabilities * jax.nn.one_hot(action, log_probabilities.shape[-1]), axis=-1)


def sample_action(logits: Array, noise: Array) -> tuple[Array, Array]:
    """Sample an action from one uniform draw, and return it with its log-probability."""
    log_probabilities = jax.nn.log_softmax(logits)
    count = logits.shape[-1]
    cumulative = jnp.exp(log_probabilities) @ jnp.triu(jnp.ones((count, count)))
    threshold = (1e-6 + noise * (1 - 1e-5))[..., None]  # never rounds onto a masked action
    action = jnp.sum(cumulative < threshold, axis=-1)
    return action, log_probability_of(log_probabilities, action)


def advantages(
    rewards: Array,
    values: Array,
    ends: Array,
    last_value: Array,
    discount: float,
    gae_lambda: float,
) -> Array:
    """Compute generalised advantage estimates (GAE) for [step, episode] arrays."""

    def back(
        later: tuple[Array, Array], now: tuple[Array, ...]
    ) -> tuple[tuple[Array, Array], Array]:
        (next_value, next_advantage), (reward, value, ended) = later, now
        carried = discount * (1 - ended)
        advantage = reward + carried * (next_value + gae_lambda * next_advantage) - value
        return (value, advantage), advantage

    last = (last_value, jnp.zeros_like(last_value))
    return jax.lax.scan(back, last, (rewards, values, ends), reverse=True)[1]
