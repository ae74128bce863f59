"""Who the learner meets, and on what.

Most seats opposite the learner are scripted, because pure self-play learns to beat only itself.
The rest are split between the learner's current weights and frozen earlier ones.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from socialrl.arena.sides import Side, Sides, sides_of
from socialrl.deal import Scenario
from socialrl.strategy.arrays import Array
from socialrl.strategy.families import FAMILIES, stack
from socialrl.strategy.tactics import Tactic

_TACTICS = 4096


class League(NamedTuple):
    sides: Side
    """Both seats of every scenario: sides 2n and 2n + 1 face each other."""
    tactics: Tactic


class Fixture(NamedTuple):
    """One episode's draw from the league."""

    side: Array
    tactic: Array
    rounds: Array
    risk: Array


def new_league(scenarios: Sequence[Scenario], seed: int) -> League:
    chance = Random(seed)
    tactics = [FAMILIES["mix"](chance) for _ in range(_TACTICS)]
    return League(interleave(sides_of(scenarios)), stack(tactics))


def interleave(sides: Sides) -> Side:
    both: Side = jax.tree.map(lambda a, b: np.stack([a, b], 1).reshape(-1, *a.shape[1:]), *sides)
    return both


def draw_fixture(league: League, noise: Array, vary_rules: bool) -> Fixture:
    """From [5, episode] uniform noise. Varied rules teach any deadline and any risk."""
    side = (noise[0] * len(league.sides.risk)).astype(jnp.int32)
    tactic = (noise[1] * len(league.tactics.start)).astype(jnp.int32)
    rounds, risk = league.sides.rounds[side], league.sides.risk[side]
    if vary_rules:
        rounds = jnp.where(noise[2] < 0.5, rounds, 2 + 48 * noise[3] ** 1.5).astype(jnp.int32)
        risk = jnp.maximum(noise[4] - 0.75, 0) * 0.25
    return Fixture(side, tactic, rounds, risk)


def sides_in(league: League, fixture: Fixture) -> Sides:
    """The learner's side, then its counterpart's."""

    def side(index: Array) -> Side:
        drawn: Side = jax.tree.map(lambda x: x[index], league.sides)
        return drawn._replace(rounds=fixture.rounds, risk=fixture.risk)

    return side(fixture.side), side(fixture.side ^ 1)
