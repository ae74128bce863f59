"""Simulated people in real people's places: the shipped tactic code, with a drawn limit."""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from human_fit.corpus import CAMPSITE_POINTS, LOWEST_PRICE
from human_fit.tactic.situations import GOES_ON, Situations, bare_shortlist, price_worth
from socialrl.strategy.arrays import Array, pick
from socialrl.strategy.choices import REVISIT
from socialrl.strategy.clock import Clock
from socialrl.strategy.humans import DRAWS, Ranges, humans_from
from socialrl.strategy.memory import Memory
from socialrl.strategy.shortlist import NOTHING
from socialrl.strategy.tactics import tactic_decision

LIMITS: Ranges = {"buyer": (0.71, 1.09), "seller": (0.43, 0.88)}
"""The fitted 10th and 90th percentiles of a normal prior, as shares of the listing."""
_NINTH_DECILE = 1.2816
_CAMPER_LIMIT = 5 / CAMPSITE_POINTS
# A recorded move may be misread, so no simulated person is ever ruled out.
_LAPSE = 0.04
_COUNTER_ERROR = 0.04
_MOST_EVIDENCE = 6


class Reply(NamedTuple):
    answer: Array
    worth: Array
    """Of the counter-offer."""
    roundness: Array


class Replay(NamedTuple):
    """Each is [row, simulated person]."""

    reply: Reply
    weight: Array
    """How well they would have given this person's earlier answers."""
    likelihood: Array
    """The same for this answer."""


def draw_noise(seed: int, people: int, copies: int) -> Array:
    """[draw, real person, simulated person]; the last draw, the limit's, is normal."""
    rng = np.random.default_rng(seed)
    traits, limits = rng.random((DRAWS, people, copies)), rng.standard_normal((1, people, copies))
    return jnp.asarray(np.concatenate([traits, limits]), dtype=jnp.float32)


def reply(ranges: Ranges, noise: Array, seen: Situations, priced: bool) -> Reply:
    """`seen` must have an axis for the simulated people."""
    limit, size = _limit(ranges, noise[-1], seen.seat) if priced else (_CAMPER_LIMIT, 0.0)
    limit = limit + jnp.zeros_like(noise[-1])
    gains = (seen.worths - limit[..., None]) / (1 - limit[..., None])
    shortlist = bare_shortlist(limit)._replace(
        gains=jnp.where(gains >= 0, gains, NOTHING),
        roundness=seen.roundness if priced else None,
        limit_size=size / (1 - limit),
    )
    # Neither corpus has a deadline.
    clock = Clock(made=seen.made, left=1e3, they_close=0.0, risk=0.0, claims=0.0)
    person = humans_from(noise[:-1], ranges)
    choice = tactic_decision(person, shortlist, _in_gains(seen.memory, limit), clock, 0.0).choice
    place, revisits = jnp.maximum(choice, 0), choice == REVISIT
    return Reply(
        answer=jnp.where(revisits | (choice >= 0), GOES_ON, choice),
        worth=jnp.where(revisits, seen.memory.theirs.best.gain, pick(seen.worths, place)),
        roundness=pick(seen.roundness, place),
    )


@partial(jax.jit, static_argnames="priced")
def replay(ranges: Ranges, noise: Array, rows: Situations, priced: bool) -> Replay:
    seen = jax.tree.map(lambda leaf: leaf[:, None], rows)
    replied = reply(ranges, noise[:, rows.person], seen, priced)
    likelihood = likelihood_of(replied, seen)
    weight = jnp.ones_like(likelihood)
    for back in range(1, _MOST_EVIDENCE + 1):
        weight *= jnp.where(seen.earlier >= back, jnp.roll(likelihood, back, axis=0), 1)
    return Replay(replied, weight, likelihood)


def likelihood_of(replied: Reply, seen: Situations) -> Array:
    miss = (replied.worth - seen.counter) / _COUNTER_ERROR
    density = jnp.where(seen.counter < 0, 1, jax.scipy.stats.norm.pdf(miss) / _COUNTER_ERROR)
    return (1 - _LAPSE) * (replied.answer == seen.answer) * density + _LAPSE / 3


def _limit(ranges: Ranges, noise: Array, seat: Array) -> tuple[Array, Array]:
    """Its worth, and its size in units of worth."""
    low, high = (
        jnp.where(seat, *ends) for ends in zip(ranges["seller"], ranges["buyer"], strict=True)
    )
    share = (low + high) / 2 + (high - low) / 2 * noise / _NINTH_DECILE
    share = jnp.clip(share, LOWEST_PRICE + 0.05, jnp.where(seat, 0.99, 2))
    return price_worth(share, seat), share / (1 - LOWEST_PRICE)


def _in_gains(memory: Memory, limit: Array) -> Memory:
    def gain(worth: Array) -> Array:
        return jnp.clip((worth - limit) / (1 - limit), -1, 1)

    theirs = memory.theirs
    theirs = theirs._replace(
        standing=gain(theirs.standing),
        first=gain(theirs.first),
        best=theirs.best._replace(gain=gain(theirs.best.gain)),
        step=gain(theirs.standing) - gain(theirs.standing - theirs.step),
    )
    return memory._replace(
        theirs=theirs, mine=memory.mine._replace(lowest=gain(memory.mine.lowest))
    )
