"""The two-party bargaining game on arrays: `games.Bargaining`, thousands of episodes at once.

`start` and `step` run on NumPy too.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import jax
import jax.numpy as jnp

from socialrl.arena.sides import Side, Sides
from socialrl.games.claims import breaks_final_offer
from socialrl.strategy.arrays import Array, namespace, pick
from socialrl.strategy.choices import ACCEPT, LEAVE, REVISIT, SILENCE, Decision
from socialrl.strategy.clock import Clock, read_clock
from socialrl.strategy.memory import Memory, blank_memory, hear, tell
from socialrl.strategy.shortlist import Offer, Shortlist
from socialrl.strategy.trust import SeasonState

Player = Callable[[Shortlist, Memory, Clock, Array], Decision]
"""A player maps what its seat knows, and uniform noise, to a decision."""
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
        return self.deal * self.seats[seat].offer_gain

    def optimality(self, sides: Sides, seat: int) -> Array:
        """Return Outcome Optimality, which is 0 where there is nothing to gain."""
        gain = self.gain(seat) - self.deal * sides[seat].shortlist.limit
        return jnp.clip(gain / jnp.maximum(sides[seat].ceiling, 1e-6), 0, 1)

    def lied(self, seat: int) -> Array:
        words = self.seats[seat].memory.words
        return words.lied | (self.deal & breaks_final_offer(self.gain(seat), words.promised))


def where(condition: Array, chosen: Tree, other: Tree) -> Tree:
    """Apply `jnp.where` to whole trees, with one condition for each episode."""

    def select(a: Array, b: Array) -> Array:
        return namespace(condition).where(condition.reshape(-1, *(1,) * (jnp.ndim(a) - 1)), a, b)

    selected: Tree = jax.tree.map(select, chosen, other)
    return selected


def draw_last_round(side: Side, noise: Array) -> Array:
    """Draw a geometric number of rounds, cut at the deadline."""
    survived = jnp.log1p(-noise) / jnp.log1p(-jnp.maximum(side.risk, 1e-9))
    chance = jnp.minimum(1 + survived, side.rounds).astype(jnp.int32)
    return jnp.where(side.risk > 0, chance, side.rounds)


def start(sides: Sides, last_round: Array, season: SeasonState) -> State:
    """Start a batch of episodes. `season` is as seat 0 sees it."""
    zero = 0 * sides[0].risk
    first = Seat(blank_memory(sides[0].shortlist, season), zero, zero)
    second = Seat(blank_memory(sides[1].shortlist, season.mirrored), zero, zero)
    return State((first, second), zero.astype(jnp.int32), last_round, zero > 0, zero > 0)


def to_move(state: State, side: Side) -> Array:
    return ~state.over & (side.opens == (state.round % 2 == 0))


def is_bound(state: State, side: Side) -> Array:
    """Whether the rules make the next offer, whatever the player chooses."""
    return (state.round == 0) & (side.opening.key != 0)


def clock(state: State, side: Side) -> Clock:
    return read_clock(
        1 - side.opens.astype(jnp.int32), state.round, side.rounds, 2, side.risk, side.claims
    )


def step(state: State, sides: Sides, seat: int, decision: Decision) -> State:
    """Make `seat`'s move in every episode where it is to move."""
    side, other_side = sides[seat], sides[1 - seat]
    mover, other = state.seats[seat], state.seats[1 - seat]
    shortlist, choice, bound = side.shortlist, decision.choice, is_bound(state, side)
    xp = namespace(side.risk)
    place, claim = xp.maximum(choice, 0), xp.where(bound, SILENCE, decision.claim)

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
    mover = Seat(tell(mover.memory, shortlist, offer, claim), offer.gain, mover.best_offer_cost)
    other = Seat(
        hear(other.memory, other_side.shortlist, offer._replace(gain=their_gain), claim),
        their_gain,
        xp.where(their_gain >= other.memory.theirs.best.gain, offer.gain, other.best_offer_cost),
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
    sides: Sides,
    players: tuple[Player, Player],
    last_round: Array,
    noise: Array,
    season: SeasonState,
) -> tuple[State, Array]:
    """Play every episode out. `noise` and the choices returned are [exchange, seat, episode].

    An episode of n rounds needs n // 2 + 2 exchanges at most.
    """

    def exchange(state: State, noise: Array) -> tuple[State, Array]:
        choices = []
        for seat, (side, player) in enumerate(zip(sides, players, strict=True)):
            decision = player(
                side.shortlist, state.seats[seat].memory, clock(state, side), noise[seat]
            )
            asked = to_move(state, side) & ~is_bound(state, side)
            choices.append(jnp.where(asked, decision.choice, NO_MOVE))
            state = step(state, sides, seat, decision)
        return state, jnp.stack(choices)

    return jax.lax.scan(exchange, start(sides, last_round, season), noise)
