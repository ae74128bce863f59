"""Q-learners, with the settings and stopping rule of Calvano et al. (2020).

In period t a seller tries a random price with the chance exp(−βt), and otherwise its best one. Then
Q(state, price) moves by the rate α towards profit + δ · max Q(next state). Learning ends once no
best price has changed for 100,000 periods.

An entry of Q is an integer: its value in fixed point, and the price in its last four bits. One
maximum then finds both the best value and the best price, and ties go to the lower price.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

import socialrl.arena  # noqa: F401  (it turns on the cache of compiled programs)
from socialrl.market.grid import DISCOUNT, PRICES, Grid, Learned, states_after
from socialrl.strategy.arrays import Array

_BATCH_SIZE = 16
"""The number of runs advanced together. It is fixed, so that no run depends on the others."""
_BLOCK = 2**14
_PRICE_BITS = 4
_PRICE_MASK = 2**_PRICE_BITS - 1
_UNCHECKED: dict[str, Any] = {"mode": "promise_in_bounds", "wrap_negative_indices": False}


@dataclass(frozen=True, kw_only=True)
class QLearning:
    rate: float = 0.15
    """The learning rate α."""
    cooling: float = 4e-6
    """The decay β of the chance of exploring."""
    patience: int = 100_000
    """The periods without a change of policy that end the learning."""
    most_periods: int = 10_000_000
    shared: bool = False
    """All learners read and write one table, each from its own point of view."""
    penalty: float = 0.0
    """A fine of this many times the amount by which a price is above the market's mean."""


class _Batch(NamedTuple):
    values: Array
    """Q, as [slot, seller, state, price]."""
    actions: Array
    level: Array
    periods: Array
    unchanged: Array
    """Periods since a policy last changed."""


def learn_q(
    grid: Grid, settings: QLearning, runs: Mapping[int, Mapping[int, Array]]
) -> list[Learned]:
    """Train one run per seed. `runs` maps each seed to the policies of the same fixed seats."""
    sellers = grid.market.sellers
    learns = tuple(seat not in next(iter(runs.values())) for seat in range(sellers))
    naive = _naive_values(grid, settings)
    shapes = naive.shape, (sellers,), (), (), ()
    batch = _Batch(*(np.zeros((_BATCH_SIZE, *shape), np.int32) for shape in shapes))
    noise = np.zeros((_BATCH_SIZE, _BLOCK, sellers + 1), np.uint32)
    waiting, learned = list(runs), {}
    running: dict[int, tuple[int, np.random.Generator]] = {}
    while waiting or running:
        for slot in [slot for slot in range(_BATCH_SIZE) if slot not in running][: len(waiting)]:
            seed = waiting.pop()
            rng = np.random.default_rng(seed)
            running[slot] = seed, rng
            start = _entries(naive, runs[seed]), rng.integers(PRICES, size=sellers), 0, 0, 0
            for field, value in zip(batch, start, strict=True):
                field[slot] = value
        for slot, (_, rng) in running.items():
            bits = rng.bit_generator.random_raw(noise[slot].size // 2)
            noise[slot] = bits.view(np.uint32).reshape(_BLOCK, -1)
        batch = _Batch(*map(np.array, _play_block(grid, settings, learns, batch, noise)))
        ended = (batch.unchanged >= settings.patience) | (batch.periods >= settings.most_periods)
        for slot in [slot for slot in running if ended[slot]]:
            policies = _action_in(batch.values[slot, _tables(settings, learns)].max(axis=-1))
            spare = int(batch.unchanged[slot]) - settings.patience
            periods = int(batch.periods[slot]) - max(spare, 0)
            seed, _ = running.pop(slot)
            learned[seed] = Learned(policies, batch.actions[slot].copy(), periods, spare >= 0)
    return [learned[seed] for seed in runs]


@partial(jax.jit, static_argnums=(0, 1, 2))
def _play_block(
    grid: Grid, settings: QLearning, learns: tuple[bool, ...], batch: _Batch, noise: Array
) -> _Batch:
    """`noise` is [slot, period, draw]: 32 bits for each seller, and 32 for the next cost level."""
    tables = np.arange(_BATCH_SIZE)[:, None] * len(learns) + _tables(settings, learns)
    first_rows, learner = tables * grid.states, np.array(learns)

    def period(carry: tuple[Array, ...], drawn: tuple[Array, Array]) -> tuple[Any, None]:
        (values, bests, rows, _, level, unchanged), (tried, next_level) = carry, drawn
        best = bests.at[rows].get(**_UNCHECKED)
        actions = jnp.where(tried >= 0, tried, _action_in(best))
        next_rows = first_rows + states_after(actions, next_level)
        later = bests.at[next_rows].get(**_UNCHECKED) >> _PRICE_BITS
        old = values.at[rows, actions].get(**_UNCHECKED)
        error = _rewards(grid, settings, actions, level) + DISCOUNT * later - (old >> _PRICE_BITS)
        still_learns = learner & (unchanged < settings.patience)[:, None]
        step = jnp.rint(settings.rate * error).astype(jnp.int32) * still_learns
        values = values.at[rows, actions].set(old + (step << _PRICE_BITS), **_UNCHECKED)
        new_best = values.at[rows].get(**_UNCHECKED).max(axis=-1)
        bests = bests.at[rows].set(new_best, **_UNCHECKED)
        unchanged = jnp.where((_action_in(new_best) != _action_in(best)).any(-1), 0, unchanged + 1)
        return (values, bests, next_rows, actions, next_level, unchanged), None

    noise = noise.swapaxes(0, 1)
    chance = jnp.exp(-settings.cooling * (batch.periods + jnp.arange(_BLOCK)[:, None]))
    explores = learner & (noise[..., :-1] < 2.0**32 * chance[..., None])
    tried = jnp.where(explores, (noise[..., :-1] % PRICES).astype(jnp.int32), -1)
    levels = (noise[..., -1] % len(grid.market.cost_levels)).astype(jnp.int32)
    values = batch.values.reshape(-1, PRICES)
    rows = first_rows + states_after(batch.actions, batch.level)
    start = values, values.max(axis=-1), rows, batch.actions, batch.level, batch.unchanged
    (values, _, _, actions, level, unchanged), _ = jax.lax.scan(period, start, (tried, levels))
    values = values.reshape(batch.values.shape)
    return _Batch(values, actions, level, batch.periods + _BLOCK, unchanged)


def _rewards(grid: Grid, settings: QLearning, actions: Array, level: Array) -> Array:
    """Return profit less any fine, scaled so that every discounted sum fits in 26 bits."""
    market = grid.market
    most = grid.prices[-1] - market.cost_levels.min() + settings.penalty * np.ptp(grid.prices)
    rewards = grid.profits(actions, level)
    if settings.penalty:
        prices = grid.prices_at(actions)
        rewards -= settings.penalty * (prices - prices.mean(axis=-1, keepdims=True)).clip(min=0)
    return rewards * (2**26 * (1 - DISCOUNT) / most)


def _naive_values(grid: Grid, settings: QLearning) -> Array:
    """Return the initial [seller, state, price] Q-values, against rivals that price at random."""
    sellers, levels = grid.market.sellers, len(grid.market.cost_levels)
    # Each rival names every price equally often, so with one rival the mean is exact.
    evenly = np.tile(np.arange(100 * PRICES) % PRICES, (sellers, 1))
    rivals, own = np.random.default_rng(0).permuted(evenly, axis=1).T, np.arange(PRICES)
    means = np.empty((sellers, levels, PRICES))
    for seat, level in np.ndindex(sellers, levels):
        actions = np.where(np.arange(sellers) == seat, own[:, None, None], rivals)
        means[seat, level] = _rewards(grid, settings, actions, level)[..., seat].mean(axis=-1)
    return np.repeat(means, PRICES**2, axis=1) / (1 - DISCOUNT)


def _entries(naive: Array, fixed: Mapping[int, Array]) -> Array:
    values, actions = naive.copy(), np.arange(PRICES)
    for seat, policy in fixed.items():
        values[seat] = actions == policy[:, None]
    return (np.rint(values).astype(np.int32) << _PRICE_BITS) + _PRICE_MASK - actions


def _action_in(entries: Array) -> Array:
    return _PRICE_MASK - (entries & _PRICE_MASK)


def _tables(settings: QLearning, learns: tuple[bool, ...]) -> Array:
    """Return the index of the Q-table that each seat uses."""
    shares = np.array(learns) & settings.shared
    return np.where(shares, learns.index(True), np.arange(len(learns)))
