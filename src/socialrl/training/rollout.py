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
from socialrl.strategy.policy import BANDS, Menu, action_logits, draw_up_menu
from socialrl.strategy.tactics import Tactic, aspiration, tactic_decision, threshold
from socialrl.strategy.trust import DISCOVERY, Ties, next_trust
from socialrl.training.league import NOISE_PER_FIXTURE, Fixture, League, draw_fixture, sides_in
from socialrl.training.observation import Observation, Truth, secrets


class Noise(NamedTuple):
    """The uniform draws that one exchange uses, each [court]."""

    fixture: Array  # [draw, court]
    breakdown: Array
    actions: Array  # [seat, head, court]
    discovery: Array  # [seat, court]

    @classmethod
    def of(cls, draws: Array) -> "Noise":
        actions = draws[-6:-2].reshape(2, 2, -1)
        return cls(draws[:NOISE_PER_FIXTURE], draws[NOISE_PER_FIXTURE], actions, draws[-2:])


NOISE_PER_STEP = NOISE_PER_FIXTURE + 7


class Players(NamedTuple):
    learner: Weights
    rivals: Weights
    """Each array has a leading axis, along which the self-play environments are divided."""
    boldness: Array
    """[seat]: 1 to sample from the policy, or `GREEDY` for its likeliest move."""


class Courts(NamedTuple):
    """The episodes in progress."""

    fixture: Fixture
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


def open_courts(league: League, noise: Noise, vary_rules: bool) -> Courts:
    fixture = draw_fixture(league, noise.fixture, vary_rules)
    return _opened(league, fixture, Ties(meetings_left=fixture.meetings - 1), noise)


def exchange(
    league: League,
    players: Players,
    rival_courts: int,
    vary_rules: bool,
    courts: Courts,
    draws: Array,
) -> tuple[Courts, Step]:
    """Play the learner's move and the answer. The first `self_play_envs` meet `opponents`."""
    (fixture, start), noise = courts, Noise.of(draws)
    side, other = sides = sides_in(league, fixture)
    tactic: Tactic = jax.tree.map(lambda x: x[fixture.tactic], league.tactics)

    memory = start.seats[0].memory
    menu = draw_up_menu(players.learner, side.shortlist, memory, engine.clock(start, side))
    actions, log_probability = _sample(players.learner, menu, players.boldness[0], noise.actions[0])
    decided = engine.to_move(start, side) & ~engine.is_bound(start, side)
    state = engine.step(start, sides, 0, menu.decision(*actions))

    answer = _answer(state, sides, tactic, players, rival_courts, noise)
    awaited = decided & ~state.over & (actions[0] < BANDS)
    their_clock = engine.clock(state, other)
    asked = aspiration(tactic, other.shortlist, state.seats[1].memory, their_clock)
    meets_rival = jnp.arange(len(decided)) < rival_courts
    state = engine.step(state, sides, 1, answer)

    truth = Truth(
        gains=jnp.take_along_axis(
            side.their_gains, jnp.maximum(menu.moves.codes[:, :BANDS], 0), -1
        ),
        threshold=jnp.where(awaited & ~meets_rival, threshold(tactic, asked, their_clock), -1),
        priorities=jnp.where(other.shortlist.issue_shares > 0, other.shortlist.stakes, -1),
        ceiling=side.ceiling,
        band=actions[0],
        reply=jnp.where(awaited, _kind_of_reply(start, state, answer), -1),
    )
    left = memory.ties.meetings_left
    step = Step(
        observation=Observation(menu, secrets(start, sides, tactic, meets_rival), left, truth),
        actions=actions,
        log_probability=log_probability,
        decided=decided,
        terms=Terms(
            state.optimality(sides, 0), state.optimality(sides, 1), state.lied(0) & ~start.lied(0)
        ),
        deal=state.deal,
        risk=fixture.risk,
        ended=state.over,
        season_ended=state.over & (left == 0),
        side=fixture.side,
    )
    following = _next_meeting(league, Courts(fixture, state), sides, noise, vary_rules)
    return engine.where(state.over, following, Courts(fixture, state)), step


def _sample(
    weights: Weights, menu: Menu, boldness: Array, noise: Array
) -> tuple[tuple[Array, Array], Array]:
    heads = zip(action_logits(weights, menu), noise, strict=True)
    move, claim = (sample_action(boldness * logits, draw) for logits, draw in heads)
    return (move[0], claim[0]), move[1] + claim[1]


def _answer(
    state: engine.State,
    sides: Sides,
    tactic: Tactic,
    players: Players,
    rival_courts: int,
    noise: Noise,
) -> Decision:
    seen = sides[1].shortlist, state.seats[1].memory, engine.clock(state, sides[1])
    scripted = tactic_decision(tactic, *seen, noise.actions[1, 0])
    if not rival_courts:
        return scripted

    def rival(weights: Weights, seen: tuple[Array, ...], draws: Array) -> Decision:
        menu = draw_up_menu(weights, *seen)
        return menu.decision(*_sample(weights, menu, players.boldness[1], draws.T)[0])

    groups = len(next(iter(players.rivals.values())))
    theirs = (seen, noise.actions[1].T)
    grouped = jax.tree.map(lambda x: x[:rival_courts].reshape(groups, -1, *x.shape[1:]), theirs)
    learned = jax.vmap(rival)(players.rivals, *grouped)
    return Decision(
        *(a.at[:rival_courts].set(b.ravel()) for a, b in zip(scripted, learned, strict=True))
    )


def _kind_of_reply(before: engine.State, after: engine.State, answer: Decision) -> Array:
    earlier, later = (state.seats[0].memory.theirs.best.gain for state in (before, after))
    counter = jnp.where(later > earlier, mind.CONCEDE, mind.HOLD)
    return jnp.where(
        answer.choice == ACCEPT, mind.ACCEPT, jnp.where(after.over, mind.LEAVE, counter)
    )


def _next_meeting(
    league: League, ended: Courts, sides: Sides, noise: Noise, vary_rules: bool
) -> Courts:
    """Start the season's next meeting with the same counterpart, or else a new season."""
    state, ties = ended.state, ended.state.seats[0].memory.ties

    def trust_of(seat: int, trust: Array) -> Array:
        caught = state.lied(1 - seat) & (noise.discovery[seat] < DISCOVERY)
        return next_trust(trust, caught, state.deal, state.optimality(sides, seat))

    goes_on, drawn = ties.meetings_left > 0, draw_fixture(league, noise.fixture, vary_rules)
    later = Ties(trust_of(0, ties.trust), trust_of(1, ties.reputation), ties.meetings_left - 1)
    fixture = drawn._replace(tactic=jnp.where(goes_on, ended.fixture.tactic, drawn.tactic))
    return _opened(
        league, fixture, engine.where(goes_on, later, Ties(1.0, 1.0, drawn.meetings - 1)), noise
    )


def _opened(league: League, fixture: Fixture, ties: Ties, noise: Noise) -> Courts:
    sides = sides_in(league, fixture)
    return Courts(
        fixture, engine.start(sides, engine.draw_last_round(sides[0], noise.breakdown), ties)
    )
