"""The learner's games. It sits in seat 0, and an episode that ends is replaced at once."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from socialrl.arena import engine
from socialrl.arena.ppo import sample_action
from socialrl.arena.sides import Sides
from socialrl.strategy.arrays import Array, max_of_places
from socialrl.strategy.network import Weights
from socialrl.strategy.policy import BANDS, Menu, action_logits, choice_of, draw_up_menu
from socialrl.strategy.tactics import Tactic, aspiration, tactic_choice
from socialrl.training.league import Fixture, League, draw_fixture, sides_in

NOISE_PER_STEP = 8
SECRETS_SIZE = 19
_DEAL_BONUS = 0.01  # a deal at the limit still beats none


class Courts(NamedTuple):
    """The episodes in progress."""

    fixture: Fixture
    state: engine.State


class Observation(NamedTuple):
    menu: Menu
    secrets: Array
    """What only the critic is told. It steadies learning, and is not part of the strategist."""
    their_gains: Array
    """[band]: the truth that the belief learns from."""


class Step(NamedTuple):
    observation: Observation
    action: Array
    log_probability: Array
    decided: Array
    reward: Array
    ended: Array


def open_courts(league: League, noise: Array, vary_rules: bool) -> Courts:
    fixture = draw_fixture(league, noise[:5], vary_rules)
    sides = sides_in(league, fixture)
    return Courts(fixture, engine.start(sides, engine.draw_last_round(sides[0], noise[5])))


def exchange(
    league: League,
    weights: Weights,
    rivals: Weights,
    rival_courts: int,
    vary_rules: bool,
    courts: Courts,
    noise: Array,
) -> tuple[Courts, Step]:
    """The learner's move and the answer to it. The first `rival_courts` meet stacked `rivals`."""
    fixture, state = courts
    sides = sides_in(league, fixture)
    tactic: Tactic = jax.tree.map(lambda x: x[fixture.tactic], league.tactics)
    side = sides[0]

    menu = draw_up_menu(weights, side.shortlist, state.seats[0].memory, engine.clock(state, side))
    observation = Observation(
        menu,
        _secrets(state, sides, tactic, jnp.arange(len(fixture.side)) < rival_courts),
        jnp.take_along_axis(side.their_gains, jnp.maximum(menu.choices[:, :BANDS], 0), axis=-1),
    )
    action, log_probability = sample_action(action_logits(weights, menu), noise[6])
    decided = engine.to_move(state, side) & ~engine.is_bound(state, side)
    state = engine.step(state, sides, 0, choice_of(menu, action))

    seen = sides[1].shortlist, state.seats[1].memory, engine.clock(state, sides[1]), noise[7]
    answer = tactic_choice(tactic, *seen)
    if rival_courts:
        groups = len(next(iter(rivals.values())))
        theirs = jax.tree.map(lambda x: x[:rival_courts].reshape(groups, -1, *x.shape[1:]), seen)
        answer = answer.at[:rival_courts].set(jax.vmap(_rival_choice)(rivals, *theirs).ravel())
    state = engine.step(state, sides, 1, answer)

    optimality = jnp.minimum(state.gain(0) / jnp.maximum(side.ceiling, 1e-6), 1)
    reward = optimality + _DEAL_BONUS * state.deal
    courts = engine.where(
        state.over, open_courts(league, noise, vary_rules), Courts(fixture, state)
    )
    return courts, Step(observation, action, log_probability, decided, reward, state.over)


def _rival_choice(weights: Weights, *seen: Array) -> Array:
    *known, noise = seen
    menu = draw_up_menu(weights, *known)
    return choice_of(menu, sample_action(action_logits(weights, menu), noise)[0])


def _secrets(state: engine.State, sides: Sides, tactic: Tactic, meets_rival: Array) -> Array:
    (side, other), memory = sides, state.seats[1].memory
    asked = aspiration(tactic, other.shortlist, memory, engine.clock(state, other))

    def optimality(gain: Array) -> Array:
        return jnp.clip(gain / jnp.maximum(side.ceiling, 1e-3), -1, 1)

    def best_leaving_them(gain: Array) -> Array:
        enough = side.their_gains >= gain[:, None]
        return optimality(max_of_places(jnp.where(enough, side.shortlist.gains, -1)))

    script = [
        tactic.floor,
        jnp.log(jnp.minimum(tactic.exponent, 30)) / 2,
        tactic.reach,
        tactic.reciprocity,
        0 if tactic.micro is None else tactic.micro,
        tactic.last_call,
        tactic.insult / 2 + 1,
        tactic.whim,
        asked,
        best_leaving_them(asked),
        best_leaving_them(tactic.floor),
    ]
    scenario = [
        meets_rival,
        side.ceiling > 0,
        side.ceiling,
        other.ceiling,
        optimality(state.seats[0].memory.theirs.best.gain),
        memory.theirs.best.gain,
        memory.mine.lowest,
        engine.to_move(state, side),
    ]
    return jnp.stack([jnp.where(meets_rival, 0, x) for x in script] + scenario, axis=-1)
