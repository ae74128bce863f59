"""Maximum likelihood for a fitted counterpart, and how well it predicts."""

from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from socialrl.arena.ppo import log_probability_of
from socialrl.scoring import Estimate, estimate
from socialrl.strategy.arrays import Array, pick, softmax
from socialrl.strategy.fitted import ACCEPTS, OFFERS, predict
from socialrl.strategy.network import Weights
from socialrl.training.fitting.examples import Examples

_BATCH, _CHECKS, _MOST_CHECKED = 256, 40, 8192


@dataclass(frozen=True)
class Prediction:
    """An error of the model, and of a naive guess. Either is None with nothing to predict."""

    fitted: Estimate | None
    naive: Estimate | None


@dataclass(frozen=True)
class Accuracy:
    acceptance: Prediction
    """The Brier score, over offers within its limit. The naive guess is the training rate."""
    offers: Prediction
    """The mean absolute error of its next offer, in gain. The naive guess is its last offer."""


def learn(
    weights: Weights, training: Examples, validation: Examples, steps: int, seed: int
) -> Weights:
    """Descend from `weights`, and return those that did best on the validation examples."""
    rng = np.random.default_rng(seed)
    schedule = optax.warmup_cosine_decay_schedule(0, 3e-3, steps // 20, steps)
    optimizer = optax.flatten(optax.chain(optax.clip_by_global_norm(2.0), optax.adamw(schedule)))
    validation = validation.take(rng.permutation(len(validation.move))[:_MOST_CHECKED])

    @jax.jit
    def descend(weights: Weights, state: Any, batch: Examples) -> tuple[Weights, Any]:
        change, state = optimizer.update(jax.grad(_loss)(weights, batch), state, weights)
        return optax.apply_updates(weights, change), state

    state, best, least = optimizer.init(weights), weights, np.inf
    for _ in range(_CHECKS):
        for rows in rng.integers(len(training.move), size=(max(steps // _CHECKS, 1), _BATCH)):
            weights, state = descend(weights, state, training.take(rows))
        if (loss := float(_loss(weights, validation))) < least:
            best, least = weights, loss
    return dict(jax.device_get(best))


def accuracy(weights: Weights, training: Examples, test: Examples) -> Accuracy:
    moves, places = map(softmax, predict(weights, test.agent, test.seen))
    could, offers = test.seen.standing >= 0, test.move == OFFERS
    accepted = test.move == ACCEPTS
    rate = np.sum(training.move == ACCEPTS) / max(np.sum(training.seen.standing >= 0), 1)
    median = pick(test.seen.gains, np.argmax(places.cumsum(axis=-1) >= 0.5, axis=-1))
    offered = pick(test.seen.gains, test.place)

    def mean(errors: Array, among: Array) -> Estimate | None:
        return estimate(zip(test.game[among].tolist(), errors[among].tolist(), strict=True))

    return Accuracy(
        Prediction(*(mean((p - accepted) ** 2, could) for p in (moves[:, ACCEPTS], rate))),
        Prediction(*(mean(np.abs(g - offered), offers) for g in (median, test.seen.last))),
    )


@jax.jit
def _loss(weights: Weights, batch: Examples) -> Array:
    moves, places = map(jax.nn.log_softmax, predict(weights, batch.agent, batch.seen))
    offer = (batch.move == OFFERS) * log_probability_of(places, batch.place)
    # Whether it accepts decides a game, and is one decision among many.
    return -jnp.mean(3 * log_probability_of(moves, batch.move) + offer)
