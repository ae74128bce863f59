"""The scenarios and counterparts that the learner trains on.

Most seats opposite the learner do not learn, because pure self-play learns to beat only itself.
They are scripted, fitted to recorded agents, or people from the planner's model. The rest are split
between the learner's current weights and earlier snapshots.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from socialrl.arena.sides import Side, Sides, pair, stacked
from socialrl.deal import Scenario
from socialrl.seeds import derive_seed
from socialrl.strategy.anchors import anchored, hides_limit
from socialrl.strategy.arrays import Array
from socialrl.strategy.checkpoint import load_fitted
from socialrl.strategy.counterpart import Habits, draw_people
from socialrl.strategy.families import EVERYDAY, MARKET, TOURNAMENT, Family, stack
from socialrl.strategy.network import Weights
from socialrl.strategy.people import Person
from socialrl.strategy.shortlist import SHORTLIST_SIZE, value_space
from socialrl.strategy.tactics import Tactic
from socialrl.training.recipe import Seating

NOISE_PER_MATCHUP = 8
_TACTICS = 4000
_ISSUES = 6  # every domain is padded alike, so that all share one compiled program
_MIXED_SEASONS = np.array([1] * 30 + [3, 6], np.float32)


class League(NamedTuple):
    sides: Sides
    """The learner's sides, then their counterparts'. Rows 2n and 2n + 1 are scenario n."""
    tactics: Tactic
    """Three equal parts: for talks with claims, and without them for a price and for packages."""
    seasons: Array
    """The lengths that a season is drawn from."""
    people: Person
    """One for each tactic. `room` is a share of the price, and `patience` of the deadline."""
    fitted: Weights
    under_negmas: Array
    """Whether the fitted counterparts know only NegMAS's rules."""
    pools: Array
    """[kind, draw]: the rows that fitted counterparts play, and those that people do."""

    @property
    def size(self) -> int:
        return len(self.sides[0].risk)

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
    """It also picks the person, or the member of the fitted population."""
    rounds: Array
    risk: Array
    claims: Array
    meetings: Array


def new_league(
    scenarios: Sequence[Scenario],
    seed: int,
    *,
    fitted: Weights | None = None,
    hides: tuple[bool, bool] = (True, False),
) -> League:
    """`hides` says whether the learner, and its counterpart, play on the strategist's scale."""
    issues = max(_ISSUES, *(len(scenario.space.issues) for scenario in scenarios))
    pairs = (_pairs(s, derive_seed(seed, n), hides, issues) for n, s in enumerate(scenarios))
    sides, rng = stacked([each for two in pairs for each in two]), np.random.default_rng(seed)
    count, mine = 3 * _TACTICS, sides[0].shortlist
    patience = np.where(rng.random(count) < 0.7, 2, rng.uniform(0.6, 2, count))
    people = Person(draw_people(Habits(), rng, count), rng.uniform(0.08, 0.3, count), patience)
    guessed = mine.prior.room > 0
    # The shipped rivals were recorded on `multi-issue` scenarios.
    recorded = np.repeat([s.domain == "multi-issue" or bool(fitted) for s in scenarios], 2)
    weights = [
        recorded + 0.1 * ~(guessed | mine.is_lone_amount),
        guessed + 0.05 * mine.is_lone_amount,
    ]
    league: League = jax.device_put(
        League(
            sides,
            _draw_tactics(seed, EVERYDAY, MARKET, TOURNAMENT),
            _MIXED_SEASONS,
            people,
            fitted or load_fitted(),
            np.bool_(fitted is None),
            np.array([_pool(each + 1e-9, count) for each in weights]),
        )
    )
    return league


def _pairs(scenario: Scenario, seed: int, hides: Sequence[bool], issues: int) -> Iterator[Sides]:
    """Yield the scenario from each seat, or twice from the one that holds a prior."""
    space, parties = scenario.space, scenario.parties
    plain = [value_space(space, party) for party in parties]
    if not any(hides_limit(space, party) for party in parties):
        both = pair(scenario, 0, plain[0], plain[1], issues)
        yield from (both, both[::-1])
        return
    for row, seat in enumerate((0, 0) if parties[0].prior else (0, 1)):
        mine, theirs = (
            anchored(space, parties[s], SHORTLIST_SIZE, derive_seed(seed, row, s))
            if on
            else plain[s]
            for s, on in zip((seat, 1 - seat), hides, strict=True)
        )
        yield pair(scenario, seat, mine, theirs, issues)


def _pool(weights: Array, count: int) -> Array:
    """List `count` rows, each in proportion to its weight."""
    return np.searchsorted(np.cumsum(weights) / weights.sum(), (np.arange(count) + 0.5) / count)


def _draw_tactics(seed: int, *thirds: Family) -> Tactic:
    rng = Random(seed)
    return stack([family(rng) for family in thirds for _ in range(_TACTICS)])


def draw_matchup(league: League, seating: Seating, noise: Array, vary_rules: bool) -> Matchup:
    """Draw from uniform noise. `vary_rules` also draws the deadline, the risk and the claims."""

    def among(options: Array, noise: Array) -> Array:
        return (noise * len(options)).astype(jnp.int32)

    sides, (_, is_fitted, is_person) = league.sides[0], seating.masks(noise.shape[-1])
    pooled = league.pools[1 * is_person, among(league.pools[0], noise[0])]
    side = jnp.where(is_fitted | is_person, pooled, among(sides.risk, noise[0]))
    rounds, risk, claims = sides.rounds[side], sides.risk[side], sides.claims[side]
    if vary_rules:
        usual = (noise[2] < 0.4) | is_person
        rounds = jnp.where(usual, rounds, 2 + 48 * noise[3] ** 1.3).astype(jnp.int32)
        risk = jnp.where(noise[4] < 0.2, 0.005 + 1.4 * noise[4] ** 2, 0)
        claims = noise[5] < 0.5
    in_negmas = is_fitted & league.under_negmas
    rounds = jnp.where(in_negmas, jnp.maximum(rounds | 1, 5), rounds)
    risk, claims = risk * ~in_negmas, (claims | is_person) & ~in_negmas
    # Where there are no claims, the other side is likely a marketplace's or a tournament's agent.
    third = jnp.where(sides.shortlist.is_lone_amount[side], 1, 2) * (~claims & (noise[7] < 0.95))
    tactic = among(league.tactics.start, (third + 0.9999 * noise[1]) / 3)
    return Matchup(
        side, tactic, rounds, risk, claims, league.seasons[among(league.seasons, noise[6])]
    )


def sides_in(league: League, matchup: Matchup) -> Sides:
    """Return the learner's side, then its counterpart's."""

    def side(rows: Side) -> Side:
        drawn: Side = jax.tree.map(lambda x: x[matchup.side], rows)
        return drawn._replace(rounds=matchup.rounds, risk=matchup.risk, claims=matchup.claims)

    return side(league.sides[0]), side(league.sides[1])


def person_in(league: League, matchup: Matchup, side: Side) -> Person:
    """Return the counterpart on `side` as a person."""
    drawn: Person = jax.tree.map(lambda x: x[matchup.tactic], league.people)
    price: Array = side.shortlist.limit_size
    room = drawn.room * jnp.where(price > 0, price, 3)
    return Person(
        drawn.traits, jnp.where(side.room > 0, side.room, room), drawn.patience * side.rounds
    )
