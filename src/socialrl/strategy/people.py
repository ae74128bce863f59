"""The people of the planner's model, as players in a game with a deadline."""

from typing import NamedTuple

from socialrl.strategy.arrays import Array, count_at_least, namespace
from socialrl.strategy.choices import ACCEPT, FINAL_OFFER, LEAVE, SILENCE, Decision, best_place
from socialrl.strategy.clock import Clock
from socialrl.strategy.counterpart import Habits, People, Turn, reply, scale_of, tiring
from socialrl.strategy.memory import Memory
from socialrl.strategy.shortlist import Shortlist

_ROUNDING = 1e-5


class Person(NamedTuple):
    traits: People
    room: Array
    """How much they expect to haggle over, in gain."""
    patience: Array
    """How many offers they expect talks to last."""


def person_decision(
    habits: Habits, person: Person, shortlist: Shortlist, memory: Memory, clock: Clock, noise: Array
) -> Decision:
    """Sample a move. One who tires repeats their offer as final, and leaves if it is refused."""
    xp, theirs, mine = namespace(shortlist.gains), memory.theirs, memory.mine
    opened, unasked = clock.made > 0, person.traits.ambition * person.room
    asking = xp.where(opened, mine.last, unasked)
    tired = tiring(habits, person.patience, clock.made + theirs.heard)
    turn = Turn(
        offered=theirs.standing,
        asking=asking,
        scale=scale_of(xp.where(opened, mine.first, unasked), person.room),
        conceded=None,
        last=xp.where(clock.left == 0, 1, tired),
        opened=opened,
    )
    first, later = (
        reply(habits, person.traits, t) for t in (turn, turn._replace(conceded=theirs.step))
    )
    accepts, counters, withdraws, asked = (
        xp.where(theirs.heard <= 1, a, b) for a, b in zip(first, later, strict=True)
    )
    goes_on = (noise < accepts + counters) | (theirs.heard == 0)
    asked = xp.where(goes_on & (theirs.heard > 0), asked, asking)
    leaves = ~goes_on & ((noise < accepts + counters + withdraws) | ~opened)
    has_left = memory.words.my_claim == FINAL_OFFER
    choice = xp.where(
        leaves | has_left | (clock.left == 0), LEAVE, _place(shortlist, memory, asked)
    )
    choice = xp.where(shortlist.length == 0, LEAVE, choice)
    is_taken = xp.where(has_left, theirs.standing >= asking, noise < accepts) & (theirs.heard > 0)
    return Decision(xp.where(is_taken, ACCEPT, choice), xp.where(goes_on, SILENCE, FINAL_OFFER))


def _place(shortlist: Shortlist, memory: Memory, asked: Array) -> Array:
    """Of the outcomes that gain about what is asked, choose the most like the offer received."""
    xp, gains = namespace(shortlist.gains), shortlist.gains
    last = xp.maximum(count_at_least(gains, asked - _ROUNDING) - 1, 0)
    near = (xp.arange(gains.shape[-1]) <= last[..., None]) & (gains >= 0)
    return xp.maximum(best_place(0.5 * memory.theirs.like_last - 4 * gains, near), 0)
