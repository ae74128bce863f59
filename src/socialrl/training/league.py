"""The scenarios and counterparts that the learner trains on.

Most seats opposite the learner are scripted, because pure self-play learns to beat only itself.
The rest are split between the learner's current weights and earlier snapshots.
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
from socialrl.strategy.families import EVERYDAY, MARKET, TOURNAMENT, Family, stack
from socialrl.strategy.tactics import Tactic

NOISE_PER_MATCHUP = 8
_TACTICS = 4000
_ISSUES = 6  # every domain is padded alike, so that all share one compiled program
_MIXED_SEASONS = np.array([1] * 30 + [3, 6], np.float32)


class League(NamedTuple):
    sides: Side
    """Both seats of every scenario: sides 2n and 2n + 1 face each other."""
    tactics: Tactic
    """Three equal parts: for talks with claims, and without them for a price and for packages."""
    seasons: Array
    """The lengths that a season is drawn from."""

    def against(self, family: Family, seed: int) -> "League":
        """Put one family of tactics in every scripted seat."""
        return self._replace(tactics=jax.device_put(_draw_tactics(seed, *[family] * 3)))

    def with_season(self, meetings: int | None) -> "League":
        """Fix the length of seasons. With None, most are a single meeting."""
        fixed = np.full_like(_MIXED_SEASONS, meetings or 1)
        return self._replace(seasons=jnp.asarray(_MIXED_SEASONS if meetings is None else fixed))


class Matchup(NamedTuple):
    """One episode's draw from the league."""

    side: Array
    tactic: Array
    rounds: Array
    risk: Array
    claims: Array
    meetings: Array


def new_league(scenarios: Sequence[Scenario], seed: int) -> League:
    sides = interleave(sides_of(scenarios, _ISSUES))
    league: League = jax.device_put(
        League(sides, _draw_tactics(seed, EVERYDAY, MARKET, TOURNAMENT), _MIXED_SEASONS)
    )
    return league


def _draw_tactics(seed: int, *thirds: Family) -> Tactic:
    rng = Random(seed)
    return stack([family(rng) for family in thirds for _ in range(_TACTICS)])


def interleave(sides: Sides) -> Side:
    both: Side = jax.tree.map(lambda a, b: np.stack([a, b], 1).reshape(-1, *a.shape[1:]), *sides)
    return both


def draw_matchup(league: League, noise: Array, vary_rules: bool) -> Matchup:
    """Draw from uniform noise. `vary_rules` also draws the deadline, the risk and the claims."""

    def among(options: Array, noise: Array) -> Array:
        return (noise * len(options)).astype(jnp.int32)

    side = among(league.sides.risk, noise[0])
    sides = league.sides
    rounds, risk, claims = sides.rounds[side], sides.risk[side], sides.claims[side]
    if vary_rules:
        rounds = jnp.where(noise[2] < 0.4, rounds, 2 + 48 * noise[3] ** 1.3).astype(jnp.int32)
        risk = jnp.where(noise[4] < 0.2, 0.005 + 1.4 * noise[4] ** 2, 0)
        claims = noise[5] < 0.4
    # Where there are no claims, the other side is likely a marketplace's or a tournament's agent.
    third = jnp.where(sides.shortlist.is_lone_amount[side], 1, 2) * (~claims & (noise[7] < 0.95))
    tactic = among(league.tactics.start, (third + 0.9999 * noise[1]) / 3)
    return Matchup(
        side, tactic, rounds, risk, claims, league.seasons[among(league.seasons, noise[6])]
    )


def sides_in(league: League, matchup: Matchup) -> Sides:
    """Return the learner's side, then its counterpart's."""

    def side(index: Array) -> Side:
        drawn: Side = jax.tree.map(lambda x: x[index], league.sides)
        return drawn._replace(rounds=matchup.rounds, risk=matchup.risk, claims=matchup.claims)

    return side(matchup.side), side(matchup.side ^ 1)
