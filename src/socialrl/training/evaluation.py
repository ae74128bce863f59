"""Play a policy's likeliest moves on unseen scenarios, in the arena.

Each side of each scenario opens one season, and the seed alone fixes who sits opposite. So two
policies meet the same counterparts, and their results can be paired.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from socialrl.arena import engine
from socialrl.arena.sides import Sides
from socialrl.domains import Split, generate
from socialrl.strategy.arrays import Array
from socialrl.strategy.families import FAMILIES
from socialrl.strategy.network import Weights
from socialrl.strategy.tactics import Tactic, tactic_decision
from socialrl.strategy.trust import DISCOVERY, SeasonState, next_trust
from socialrl.training import rollout
from socialrl.training.league import League, new_league, sides_in
from socialrl.training.learner import GREEDY, reset_envs
from socialrl.training.performance import Meetings
from socialrl.training.recipe import Seating
from socialrl.training.rollout import Envs, Noise, Players, Step


class Exchange(NamedTuple):
    """A move and its answer in every environment."""

    before: Envs
    step: Step
    counts: Array
    """[env]: whether its first season is still going on."""


def unseen_league(
    domains: Sequence[str],
    count: int,
    seed: int,
    split: Split = Split.TEST,
    hides: tuple[bool, bool] = (True, False),
) -> League:
    """Draw about `count` scenarios over the domains, for single meetings with the mix."""
    each = max(count // len(domains), 1)
    scenarios = [scenario for name in domains for scenario in generate(name, split, each, seed)]
    return new_league(scenarios, seed, hides=hides).against(FAMILIES["mix"], seed).with_season(1)


def evaluate(
    policy: Weights, league: League, seed: int, opponent: Weights | None = None
) -> Meetings:
    """Play against the league's scripted counterparts, or against `opponent` if it is given."""
    ceilings, ended = np.asarray(league.sides[0].ceiling), []
    for before, step, counts in exchanges(policy, league, seed, opponent):
        lied = before.state.seats[0].memory.words.lied | step.terms.deception
        reputation = before.state.seats[0].memory.season.reputation
        meetings = Meetings(
            scenario=np.arange(len(counts)) // 2,
            has_zone=ceilings[step.side] > 0,
            deal_value=step.terms.deal_value,
            satisfaction=step.terms.satisfaction,
            deal=step.deal,
            lied=lied,
            trust=_expected_trust(reputation, lied, step.deal, step.terms.satisfaction),
        )
        ended.append((np.flatnonzero(counts & step.ended), meetings))
    by_env = np.argsort(np.concatenate([envs for envs, _ in ended]), kind="stable")
    columns = zip(*([x[envs] for x in meetings] for envs, meetings in ended), strict=True)
    return Meetings(*(np.concatenate(column)[by_env] for column in columns))


def evaluate_scripts(league: League, seed: int) -> Meetings:
    """Play the league's scripted counterparts against each other, in single meetings."""
    rng = np.random.default_rng(seed)
    matchup, start = _first_envs(league, rng)
    sides = sides_in(league, matchup)
    # Seat 0 takes the next environment's tactic, so that the two seats' draws differ.
    drawn = jnp.stack([jnp.roll(matchup.tactic, 1), matchup.tactic])
    tactics = jax.tree.map(lambda x: x[drawn], league.tactics)
    noise = rng.random((int(matchup.rounds.max()) // 2 + 2, *drawn.shape), dtype=np.float32)
    end = _play_scripts(sides, tactics, start, noise)
    lied, satisfaction = end.lied(0), end.optimality(sides, 1)
    meetings: Meetings = jax.device_get(
        Meetings(
            scenario=matchup.side // 2,
            has_zone=sides[0].ceiling > 0,
            deal_value=end.optimality(sides, 0),
            satisfaction=satisfaction,
            deal=end.deal,
            lied=lied,
            trust=_expected_trust(1.0, lied, end.deal, satisfaction),
        )
    )
    return meetings


def exchanges(
    policy: Weights, league: League, seed: int, opponent: Weights | None = None
) -> Iterator[Exchange]:
    """Yield each exchange as NumPy arrays, until every environment has finished one season."""
    rng = np.random.default_rng(seed)
    envs = _first_envs(league, rng)
    counts = np.ones(league.size, bool)
    opponents = {name: x[None] for name, x in (opponent or {}).items()}
    players = Players(policy, opponents, jnp.full(2, GREEDY))
    seating = Seating(learned=league.size if opponent else 0)
    while counts.any():
        after, step = _exchange(league, players, seating, False, envs, _draw(rng, league))
        played = Exchange(jax.device_get(envs), jax.device_get(step), counts)
        yield played
        envs, counts = after, counts & ~played.step.season_ended


_exchange = jax.jit(rollout.exchange, static_argnums=(2, 3))


@jax.jit
def _play_scripts(sides: Sides, tactics: Tactic, start: engine.State, noise: Array) -> engine.State:
    seated = (jax.tree.map(itemgetter(seat), tactics) for seat in (0, 1))
    first, second = (partial(tactic_decision, tactic) for tactic in seated)
    return engine.play(sides, (first, second), start.last_round, noise, SeasonState())[0]


def _draw(rng: np.random.Generator, league: League) -> Array:
    return rng.random((rollout.NOISE_PER_STEP, league.size), dtype=np.float32)


def _first_envs(league: League, rng: np.random.Generator) -> Envs:
    """Start environment n on side n."""
    draws, sides = _draw(rng, league), league.size
    draws[0] = (np.arange(sides) + 0.5) / sides
    envs: Envs = reset_envs(league, Seating(), Noise.of(draws), False)
    return envs


def _expected_trust(trust: Array, lied: Array, deal: Array, satisfaction: Array) -> Array:
    """Average the next trust over the chance that a lie is found out."""
    caught, unnoticed = (next_trust(trust, x, deal, satisfaction) for x in (lied, lied & False))
    return DISCOVERY * caught + (1 - DISCOVERY) * unnoticed
