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
    side_loss: Array
    """The loss of any auxiliary predictions."""


Evaluate = Callable[[Weights, Any], Evaluation]


@dataclass(frozen=True)
class PPO:
    evaluate: Evaluate
    optimizer: Any
    minibatches: int = 16
    epochs: int = 1
    clip: float = 0.2

    def update(
        self, weights: Weights, moments: Any, samples: Samples, entropy_bonus: Array
    ) -> tuple[Weights, Any, Array]:
        """Learn from [step, episode] samples. Return the weights, the optimizer state and the loss."""

        def descend(carry: tuple[Weights, Any], index: Array) -> tuple[tuple[Weights, Any], Array]:
            weights, moments = carry
            batch = jax.tree.map(lambda x: x[index % self.minibatches], batches)
            loss, gradient = jax.value_and_grad(self._loss)(weights, batch, entropy_bonus)
            change, moments = self.optimizer.update(gradient, moments, weights)
            return (optax.apply_updates(weights, change), moments), loss

        # Episodes run out of step with each other, so a run of steps is already a shuffled batch.
        batches = jax.tree.map(lambda x: x.reshape(self.minibatches, -1, *x.shape[2:]), samples)
        passes = jnp.arange(self.epochs * self.minibatches)
        (weights, moments), losses = jax.lax.scan(descend, (weights, moments), passes)
        return weights, moments, losses.mean()

    def _loss(self, weights: Weights, batch: Samples, entropy_bonus: Array) -> Array:
        def mean(values: Array) -> Array:
            return jnp.sum(values * batch.weight) / jnp.maximum(batch.weight.sum(), 1)

        logits, value, side_loss = self.evaluate(weights, batch.observation)
        heads = [jax.nn.log_softmax(head) for head in logits]
        log_probability = sum(map(log_probability_of, heads, batch.actions))
        ratio = jnp.exp(log_probability - batch.log_probability)
        advantage = batch.advantage - mean(batch.advantage)
        advantage /= jnp.sqrt(mean(advantage**2)) + 1e-6
        clipped = jnp.clip(ratio, 1 - self.clip, 1 + self.clip)
        surrogate = jnp.minimum(ratio * advantage, clipped * advantage)
        entropy = -sum(jnp.sum(jnp.exp(head) * head, axis=-1) for head in heads)
        return mean(-surrogate - entropy_bonus * entropy + (value - batch.target) ** 2) + side_loss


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
    rewards: Array, values: Array, ends: Array, last_value: Array, discount: float, smoothing: float
) -> Array:
    """Compute generalised advantage estimates (GAE) for [step, episode] arrays."""

    def back(
        later: tuple[Array, Array], now: tuple[Array, ...]
    ) -> tuple[tuple[Array, Array], Array]:
        (next_value, next_advantage), (reward, value, ended) = later, now
        carried = discount * (1 - ended)
        advantage = reward + carried * (next_value + smoothing * next_advantage) - value
        return (value, advantage), advantage

    last = (last_value, jnp.zeros_like(last_value))
    return jax.lax.scan(back, last, (rewards, values, ends), reverse=True)[1]
