"""Rollouts for two parties. The learner is seat 0, and a finished episode restarts at once."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from socialrl.arena import engine
from socialrl.arena.ppo import sample_action
from socialrl.arena.sides import Sides
from socialrl.scoring.reward import Terms
from socialrl.strategy import theory_of_mind as mind
from socialrl.strategy.arrays import Array
from socialrl.strategy.choices import ACCEPT, Decision
from socialrl.strategy.network import Weights
from socialrl.strategy.policy import BANDS, Candidates, action_logits, build_candidates
from socialrl.strategy.tactics import Tactic, aspiration, tactic_decision, threshold
from socialrl.strategy.trust import DISCOVERY, SeasonState, next_trust
from socialrl.training.league import NOISE_PER_MATCHUP, League, Matchup, draw_matchup, sides_in
from socialrl.training.observation import Labels, Observation, privileged_observation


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


def reset_envs(league: League, noise: Noise, vary_rules: bool) -> Envs:
    matchup = draw_matchup(league, noise.matchup, vary_rules)
    return _opened(league, matchup, SeasonState(meetings_left=matchup.meetings - 1), noise)


def exchange(
    league: League,
    players: Players,
    self_play_envs: int,
    vary_rules: bool,
    envs: Envs,
    draws: Array,
) -> tuple[Envs, Step]:
    """Play the learner's move and the answer. The first `self_play_envs` meet `opponents`."""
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

    answer = _answer(state, sides, tactic, players, self_play_envs, noise)
    awaited = decided & ~state.over & (actions[0] < BANDS)
    their_clock = engine.clock(state, other)
    asked = aspiration(tactic, other.shortlist, state.seats[1].memory, their_clock)
    self_play = jnp.arange(len(decided)) < self_play_envs
    state = engine.step(state, sides, 1, answer)

    labels = Labels(
        gains=jnp.take_along_axis(
            side.their_gains, jnp.maximum(candidates.moves.codes[:, :BANDS], 0), -1
        ),
        threshold=jnp.where(awaited & ~self_play, threshold(tactic, asked, their_clock), -1),
        priorities=jnp.where(other.shortlist.issue_shares > 0, other.shortlist.stakes, -1),
        ceiling=side.ceiling,
        band=actions[0],
        reply=jnp.where(awaited, _kind_of_reply(start, state, answer), -1),
    )
    left = memory.season.meetings_left
    step = Step(
        observation=Observation(
            candidates, privileged_observation(start, sides, tactic, self_play), left, labels
        ),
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
    )
    following = _next_meeting(league, Envs(matchup, state), sides, noise, vary_rules)
    return engine.where(state.over, following, Envs(matchup, state)), step


def _sample(
    weights: Weights, candidates: Candidates, inverse_temperature: Array, noise: Array
) -> tuple[tuple[Array, Array], Array]:
    heads = zip(action_logits(weights, candidates), noise, strict=True)
    move, claim = (sample_action(inverse_temperature * logits, draw) for logits, draw in heads)
    return (move[0], claim[0]), move[1] + claim[1]


def _answer(
    state: engine.State,
    sides: Sides,
    tactic: Tactic,
    players: Players,
    self_play_envs: int,
    noise: Noise,
) -> Decision:
    seen = sides[1].shortlist, state.seats[1].memory, engine.clock(state, sides[1])
    scripted = tactic_decision(tactic, *seen, noise.actions[1, 0])
    if not self_play_envs:
        return scripted

    def opponent(weights: Weights, seen: tuple[Array, ...], draws: Array) -> Decision:
        candidates = build_candidates(weights, *seen)
        return candidates.decision(
            *_sample(weights, candidates, players.inverse_temperature[1], draws.T)[0]
        )

    groups = len(next(iter(players.opponents.values())))
    theirs = (seen, noise.actions[1].T)
    grouped = jax.tree.map(lambda x: x[:self_play_envs].reshape(groups, -1, *x.shape[1:]), theirs)
    learned = jax.vmap(opponent)(players.opponents, *grouped)
    return Decision(
        *(a.at[:self_play_envs].set(b.ravel()) for a, b in zip(scripted, learned, strict=True))
    )


def _kind_of_reply(before: engine.State, after: engine.State, answer: Decision) -> Array:
    earlier, later = (state.seats[0].memory.theirs.best.gain for state in (before, after))
    counter = jnp.where(later > earlier, mind.CONCEDE, mind.HOLD)
    return jnp.where(
        answer.choice == ACCEPT, mind.ACCEPT, jnp.where(after.over, mind.LEAVE, counter)
    )


def _next_meeting(
    league: League, ended: Envs, sides: Sides, noise: Noise, vary_rules: bool
) -> Envs:
    """Start the season's next meeting with the same counterpart, or else a new season."""
    state, season = ended.state, ended.state.seats[0].memory.season

    def trust_of(seat: int, trust: Array) -> Array:
        caught = state.lied(1 - seat) & (noise.discovery[seat] < DISCOVERY)
        return next_trust(trust, caught, state.deal, state.optimality(sides, seat))

    goes_on, drawn = season.meetings_left > 0, draw_matchup(league, noise.matchup, vary_rules)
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
