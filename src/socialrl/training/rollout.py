"""Rollouts for two parties. The learner is seat 0, and a finished episode restarts at once."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import jax
import jax.numpy as jnp

from socialrl.arena import engine
from socialrl.arena.ppo import sample_action
from socialrl.arena.sides import Side, Sides
from socialrl.scoring.reward import Terms
from socialrl.strategy import theory_of_mind as mind
from socialrl.strategy.arrays import Array
from socialrl.strategy.choices import ACCEPT, Decision
from socialrl.strategy.counterpart import Habits
from socialrl.strategy.fitted import AGENTS, fitted_decision
from socialrl.strategy.network import Weights
from socialrl.strategy.people import person_decision
from socialrl.strategy.policy import BANDS, Candidates, action_logits, build_candidates
from socialrl.strategy.tactics import Tactic, aspiration, tactic_decision, threshold
from socialrl.strategy.trust import DISCOVERY, SeasonState, next_trust
from socialrl.training.league import (
    NOISE_PER_MATCHUP,
    League,
    Matchup,
    draw_matchup,
    person_in,
    sides_in,
)
from socialrl.training.observation import Counterpart, Labels, Observation, privileged_observation
from socialrl.training.recipe import Seating


class Noise(NamedTuple):
    """The uniform draws that one exchange uses, each [env]."""

    matchup: Array  # [draw, env]
    breakdown: Array
    actions: Array  # [seat, head, env]
    discovery: Array  # [seat, env]

    @classmethod
    def of(cls, draws: Array) -> "Noise":
        actions = draws[-6:-2].reshape(2, 2, -1)
        return cls(draws[:NOISE_PER_MATCHUP], draws[NOISE_PER_MATCHUP], actions, draws[-2:])


NOISE_PER_STEP = NOISE_PER_MATCHUP + 7


class Players(NamedTuple):
    learner: Weights
    opponents: Weights
    """Each array has a leading axis, along which the self-play environments are divided."""
    inverse_temperature: Array
    """[seat]: 1 to sample from the policy, or `GREEDY` for its likeliest move."""


class Envs(NamedTuple):
    """The episodes in progress."""

    matchup: Matchup
    state: engine.State


class Step(NamedTuple):
    observation: Observation
    actions: tuple[Array, Array]
    log_probability: Array
    decided: Array
    terms: Terms
    deal: Array
    risk: Array
    ended: Array
    season_ended: Array
    side: Array
    stake: Array
    """What the deal's value counts for in the reward."""
    early_concession: Array


def reset_envs(league: League, seating: Seating, noise: Noise, vary_rules: bool) -> Envs:
    matchup = draw_matchup(league, seating, noise.matchup, vary_rules)
    return _opened(league, matchup, SeasonState(meetings_left=matchup.meetings - 1), noise)


def exchange(
    league: League,
    players: Players,
    seating: Seating,
    vary_rules: bool,
    envs: Envs,
    draws: Array,
) -> tuple[Envs, Step]:
    """Play the learner's move and the answer."""
    (matchup, start), noise = envs, Noise.of(draws)
    side, other = sides = sides_in(league, matchup)
    tactic: Tactic = jax.tree.map(lambda x: x[matchup.tactic], league.tactics)

    memory = start.seats[0].memory
    candidates = build_candidates(
        players.learner, side.shortlist, memory, engine.clock(start, side)
    )
    actions, log_probability = _sample(
        players.learner, candidates, players.inverse_temperature[0], noise.actions[0]
    )
    decided = engine.to_move(start, side) & ~engine.is_bound(start, side)
    state = engine.step(start, sides, 0, candidates.decision(*actions))

    member = matchup.tactic % len(league.fitted[AGENTS])
    counterpart = Counterpart(tactic, member, person_in(league, matchup, other))
    answer = _answer(league, state, other, counterpart, players, seating, noise)
    awaited = decided & ~state.over & (actions[0] < BANDS)
    their_clock = engine.clock(state, other)
    asked = aspiration(tactic, other.shortlist, state.seats[1].memory, their_clock)
    scripted = jnp.arange(len(decided)) >= sum(seating)
    state = engine.step(state, sides, 1, answer)

    labels = Labels(
        gains=jnp.take_along_axis(
            side.their_gains, jnp.maximum(candidates.moves.codes[:, :BANDS], 0), -1
        ),
        threshold=jnp.where(awaited & scripted, threshold(tactic, asked, their_clock), -1),
        priorities=jnp.where(other.shortlist.issue_shares > 0, other.shortlist.stakes, -1),
        ceiling=(side.ceiling > 0) * jnp.clip(side.ceiling + side.shortlist.limit, 0, 1),
        band=actions[0],
        reply=jnp.where(awaited, _kind_of_reply(start, state, answer), -1),
    )
    left = memory.season.meetings_left
    # NegMAS scores the gain itself, and not a share of the zone.
    in_negmas = seating.masks(len(left))[1] & league.under_negmas
    privileged = privileged_observation(start, sides, counterpart, league.fitted, seating)
    step = Step(
        observation=Observation(candidates, privileged, left, labels),
        actions=actions,
        log_probability=log_probability,
        decided=decided,
        terms=Terms(
            state.optimality(sides, 0), state.optimality(sides, 1), state.lied(0) & ~start.lied(0)
        ),
        deal=state.deal,
        risk=matchup.risk,
        ended=state.over,
        season_ended=state.over & (left == 0),
        side=matchup.side,
        stake=jnp.where(in_negmas, side.ceiling, _stake(side)),
        early_concession=awaited * _early_concession(side, start, state),
    )
    following = _next_meeting(league, seating, Envs(matchup, state), sides, noise, vary_rules)
    return engine.where(state.over, following, Envs(matchup, state)), step


def _early_concession(side: Side, before: engine.State, after: engine.State) -> Array:
    """Return how far the offer falls short of a late conceder's, as a share of the turns."""
    clock, shortlist = engine.clock(before, side), side.shortlist
    turns = jnp.maximum(clock.made + clock.left, 1)
    short = 1 - ((clock.made + 1) / turns) ** 8 - after.seats[0].memory.mine.last
    applies = ~side.claims & (shortlist.issue_shares[:, 0] < 1) & (shortlist.prior.room == 0)
    return applies * jnp.maximum(short, 0) / turns


def _stake(side: Side) -> Array:
    """In a deal of one's own, what matters is the gain in money, and not a share of each zone."""
    shortlist, prior = side.shortlist, side.shortlist.prior
    usual = jnp.maximum(prior.ceiling - shortlist.limit, 0) + prior.spread + 0.1 * prior.room
    return jnp.where(prior.room > 0, jnp.minimum(1.5 * side.ceiling / (usual + 1e-6), 4), 1)


def _sample(
    weights: Weights, candidates: Candidates, inverse_temperature: Array, noise: Array
) -> tuple[tuple[Array, Array], Array]:
    heads = zip(action_logits(weights, candidates), noise, strict=True)
    move, claim = (sample_action(inverse_temperature * logits, draw) for logits, draw in heads)
    return (move[0], claim[0]), move[1] + claim[1]


def _answer(
    league: League,
    state: engine.State,
    side: Side,
    counterpart: Counterpart,
    players: Players,
    seating: Seating,
    noise: Noise,
) -> Decision:
    """Each kind of counterpart plays only its own slice of the environments."""
    seen = side.shortlist, state.seats[1].memory, engine.clock(state, side), noise.actions[1, 0]
    kinds: list[tuple[Callable[..., Decision], Array]] = [
        (partial(_learned_decision, players), noise.actions[1, 1]),
        (partial(fitted_decision, league.fitted), counterpart.member),
        (partial(person_decision, Habits()), counterpart.person),
        (tactic_decision, counterpart.tactic),
    ]
    parts = (*seating.slices, slice(sum(seating), len(state.over)))
    answers = [
        decide(*jax.tree.map(itemgetter(part), (who, *seen)))
        for (decide, who), part in zip(kinds, parts, strict=True)
        if part.stop > part.start
    ]
    return Decision(*(jnp.concatenate(column) for column in zip(*answers, strict=True)))


def _learned_decision(players: Players, claim_noise: Array, *seen: Array) -> Decision:
    def opponent(weights: Weights, claim_noise: Array, *seen: Array) -> Decision:
        candidates, draws = build_candidates(weights, *seen[:-1]), (seen[-1], claim_noise)
        return candidates.decision(
            *_sample(weights, candidates, players.inverse_temperature[1], draws)[0]
        )

    groups = len(next(iter(players.opponents.values())))
    grouped = jax.tree.map(lambda x: x.reshape(groups, -1, *x.shape[1:]), (claim_noise, *seen))
    return Decision(*map(jnp.ravel, jax.vmap(opponent)(players.opponents, *grouped)))


def _kind_of_reply(before: engine.State, after: engine.State, answer: Decision) -> Array:
    earlier, later = (state.seats[0].memory.theirs.best.gain for state in (before, after))
    counter = jnp.where(later > earlier, mind.CONCEDE, mind.HOLD)
    return jnp.where(
        answer.choice == ACCEPT, mind.ACCEPT, jnp.where(after.over, mind.LEAVE, counter)
    )


def _next_meeting(
    league: League, seating: Seating, ended: Envs, sides: Sides, noise: Noise, vary_rules: bool
) -> Envs:
    """Start the season's next meeting with the same counterpart, or else a new season."""
    state, season = ended.state, ended.state.seats[0].memory.season

    def trust_of(seat: int, trust: Array) -> Array:
        caught = state.lied(1 - seat) & (noise.discovery[seat] < DISCOVERY)
        return next_trust(trust, caught, state.deal, state.optimality(sides, seat))

    goes_on = season.meetings_left > 0
    drawn = draw_matchup(league, seating, noise.matchup, vary_rules)
    later = SeasonState(
        trust_of(0, season.trust), trust_of(1, season.reputation), season.meetings_left - 1
    )
    matchup = drawn._replace(tactic=jnp.where(goes_on, ended.matchup.tactic, drawn.tactic))
    return _opened(
        league,
        matchup,
        engine.where(goes_on, later, SeasonState(1.0, 1.0, drawn.meetings - 1)),
        noise,
    )


def _opened(league: League, matchup: Matchup, season: SeasonState, noise: Noise) -> Envs:
    sides = sides_in(league, matchup)
    return Envs(
        matchup, engine.start(sides, engine.draw_last_round(sides[0], noise.breakdown), season)
    )
