"""An evolution strategy, within plausible bounds, on simulated likelihood and Brier score."""

import jax
import jax.numpy as jnp
import numpy as np

from human_fit.tactic.model import Replay, draw_noise, replay
from human_fit.tactic.situations import GOES_ON, Situations
from socialrl.strategy.arrays import Array
from socialrl.strategy.choices import ACCEPT
from socialrl.strategy.humans import Ranges

_BOUNDS = {
    "start": (0.3, 1.0),
    "lowest": (0.0, 0.6),
    "ambition": (0.02, 0.7),
    "anchoring": (0.01, 0.8),
    "splitting": (0.0, 0.7),
    "reciprocity": (0.0, 1.0),
    "margin": (0.0, 0.5),
    "rounding": (0.0, 0.8),
    "stamina": (1.0, 12.0),
    "leave_below": (-3.0, 0.3),
    "patience": (0.0, 12.0),
    "buyer": (0.6, 1.2),
    "seller": (0.4, 1.0),
}
_GENERATIONS, _CANDIDATES, _PARENTS, _COPIES = 36, 20, 5, 40
_ROUNDNESS_WEIGHT = 0.5
_BRIER_WEIGHT = 10.0


def fit(prices: Situations, splits: Situations) -> Ranges:
    rng = np.random.default_rng(0)
    prices, splits = jax.device_put((prices, splits))
    people = int(max(prices.person.max(), splits.person.max())) + 1
    centre = np.tile([0.25, 0.75], (len(_BOUNDS), 1))
    spread = np.full_like(centre, 0.15)
    for generation in range(_GENERATIONS):
        noise = draw_noise(generation, people, _COPIES)
        tried = centre + spread * rng.standard_normal((_CANDIDATES, *centre.shape))
        tried = np.sort(np.clip(tried, 0, 1), axis=-1)
        losses = [float(_loss(_ranges(shares), noise, prices, splits)) for shares in tried]
        parents = tried[np.argsort(losses)[:_PARENTS]]
        spread = np.sqrt(0.8 * spread**2 + 0.2 * np.mean((parents - centre) ** 2, axis=0))
        centre = parents.mean(axis=0)
    return {name: (round(a, 2), round(b, 2)) for name, (a, b) in _ranges(centre).items()}


def _ranges(shares: Array) -> Ranges:
    return {
        name: (float(low + (high - low) * ends[0]), float(low + (high - low) * ends[1]))
        for (name, (low, high)), ends in zip(_BOUNDS.items(), shares, strict=True)
    }


def _loss(ranges: Ranges, noise: Array, prices: Situations, splits: Situations) -> Array:
    priced = replay(ranges, noise, prices, priced=True)
    # A likelihood that forgives near misses is blind to round numbers, so match their mean too.
    counters = (prices.counter >= 0)[:, None] & (priced.reply.answer == GOES_ON)
    too_round = jnp.mean(priced.reply.roundness - prices.counter_roundness[:, None], where=counters)
    split = replay(ranges, noise, splits, priced=False)
    return _misfit(priced, prices) + _misfit(split, splits) + _ROUNDNESS_WEIGHT * too_round**2


@jax.jit
def _misfit(replayed: Replay, rows: Situations) -> Array:
    likelihood, chance = (
        jnp.average(values, axis=1, weights=replayed.weight)
        for values in (replayed.likelihood, replayed.reply.answer == ACCEPT)
    )
    brier = jnp.mean((chance - (rows.answer == ACCEPT)) ** 2, where=rows.scored)
    return _BRIER_WEIGHT * brier - jnp.log(likelihood).mean()
