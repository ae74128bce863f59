"""The two-party bargaining game on arrays: `games.Bargaining`, thousands of episodes at once."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import jax
import jax.numpy as jnp

from socialrl.arena.sides import Side, Sides
from socialrl.strategy.arrays import Array, pick
from socialrl.strategy.choices import ACCEPT, LEAVE, REVISIT
from socialrl.strategy.memory import Clock, Memory, blank_memory, hear, read_clock, tell
from socialrl.strategy.shortlist import Offer, Shortlist

Player = Callable[[Shortlist, Memory, Clock, Array], Array]
"""From what a seat knows, and uniform noise, to its choice."""
Tree = TypeVar("Tree")

NO_MOVE = -9


class Seat(NamedTuple):
    memory: Memory
    offer_gain: Array
    """What the offer on the table gains this seat."""
    best_offer_cost: Array
    """What the best offer that this seat has received gains its maker. Hidden from the seat."""


class State(NamedTuple):
    seats: tuple[Seat, Seat]
    round: Array
    """How many rounds have been opened."""
    last_round: Array
    """The deadline, or the earlier round after which talks break down. Hidden from both."""
    over: Array
    deal: Array

    def gain(self, seat: int) -> Array:
        return jnp.where(self.deal, self.seats[seat].offer_gain, 0)


def where(condition: Array, chosen: Tree, other: Tree) -> Tree:
    """`jnp.where` over whole trees, with one condition for each episode."""

    def select(a: Array, b: Array) -> Array:
        return jnp.where(condition.reshape(-1, *(1,) * (a.ndim - 1)), a, b)

    selected: Tree = jax.tree.map(select, chosen, other)
    return selected


def draw_last_round(side: Side, noise: Array) -> Array:
    """A geometric number of rounds, cut at the deadline."""
    survived = jnp.log1p(-noise) / jnp.log1p(-jnp.maximum(side.risk, 1e-9))
    chance = jnp.minimum(1 + survived, side.rounds).astype(jnp.int32)
    return jnp.where(side.risk > 0, chance, side.rounds)


def start(sides: Sides, last_round: Array) -> State:
    zero = jnp.zeros_like(sides[0].risk)
    first, second = (Seat(blank_memory(side.shortlist), zero, zero) for side in sides)
    return State((first, second), zero.astype(jnp.int32), last_round, zero > 0, zero > 0)


def to_move(state: State, side: Side) -> Array:
    return ~state.over & (side.opens == (state.round % 2 == 0))


def is_bound(state: State, side: Side) -> Array:
    """Whether the rules make the next offer, whatever the player chooses."""
    return (state.round == 0) & (side.opening.key != 0)


def clock(state: State, side: Side) -> Clock:
    return read_clock(1 - side.opens.astype(jnp.int32), state.round, side.rounds, 2, side.risk)


def step(state: State, sides: Sides, seat: int, choice: Array) -> State:
    """Make `seat`'s choice in every episode where it is to move."""
    side, other_side = sides[seat], sides[1 - seat]
    mover, other = state.seats[seat], state.seats[1 - seat]
    shortlist, place, bound = side.shortlist, jnp.maximum(choice, 0), is_bound(state, side)

    listed = Offer(
        *(pick(x, place) for x in (shortlist.positions, shortlist.gains, shortlist.keys))
    )
    offer, their_gain = where(
        bound,
        (side.opening, other_side.opening.gain),
        where(
            choice == REVISIT,
            (mover.memory.theirs.best, mover.best_offer_cost),
            (listed, pick(side.their_gains, place)),
        ),
    )
    mover = Seat(tell(mover.memory, shortlist, offer), offer.gain, mover.best_offer_cost)
    other = Seat(
        hear(other.memory, other_side.shortlist, offer._replace(gain=their_gain)),
        their_gain,
        jnp.where(their_gain >= other.memory.theirs.best.gain, offer.gain, other.best_offer_cost),
    )

    moves = to_move(state, side)
    answers = ~bound & ((choice == ACCEPT) | (choice == LEAVE))
    ends = moves & (answers | (state.round >= state.last_round))
    proposes = moves & ~ends
    return State(
        seats=where(proposes, (other, mover) if seat else (mover, other), state.seats),
        round=state.round + proposes,
        last_round=state.last_round,
        over=state.over | ends,
        deal=state.deal | (ends & (choice == ACCEPT) & (state.round > 0)),
    )


def play(
    sides: Sides, players: tuple[Player, Player], last_round: Array, noise: Array
) -> tuple[State, Array]:
    """Play every episode out. `noise` and the choices returned are [exchange, seat, episode].

    An episode of n rounds needs n // 2 + 2 exchanges at most.
    """

    def exchange(state: State, noise: Array) -> tuple[State, Array]:
        choices = []
        for seat, (side, player) in enumerate(zip(sides, players, strict=True)):
            choice = player(
                side.shortlist, state.seats[seat].memory, clock(state, side), noise[seat]
            )
            choices.append(
                jnp.where(to_move(state, side) & ~is_bound(state, side), choice, NO_MOVE)
            )
            state = step(state, sides, seat, choice)
        return state, jnp.stack(choices)

    return jax.lax.scan(exchange, start(sides, last_round), noise)
