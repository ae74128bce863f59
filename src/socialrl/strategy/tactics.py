"""Scripted play. Every tactic is one rule with different numbers.

A tactic holds an *aspiration*, the gain that it asks for now. It accepts an offer that meets it,
and otherwise proposes an outcome that does:

    aspiration = start − (start − floor) · time^exponent − reciprocity · their concession
"""

from typing import NamedTuple

from socialrl.strategy.arrays import Array, namespace, pick, sum_of_places
from socialrl.strategy.choices import ACCEPT, LEAVE, REVISIT, best_place
from socialrl.strategy.memory import Clock, Memory, frequency_belief
from socialrl.strategy.shortlist import Shortlist

_ROUNDING = 1e-5


class Tactic(NamedTuple):
    start: Array = 1.0
    floor: Array = 0.0
    exponent: Array = 1.0
    """Above 1 it concedes late, below 1 early."""
    reach: Array = 1.0
    """At 1, time runs out at its last proposal; at 0, just after."""
    reciprocity: Array = 0.0
    lowest: Array = 0.0
    """It never asks for less, whatever it reciprocates."""
    last_call: Array = 1.0
    """With no proposal left, it also accepts any gain from here up."""
    insult: Array = -2.0
    patience: Array = 0.0
    """From this many offers on, it leaves when one gains less than `insult`."""
    whim: Array = 0.0
    """At 1, it proposes any outcome that meets its aspiration; at 0, the one that just does."""
    # These two need a long memory. None switches one off, and XLA then keeps no such memory.
    empathy: Array | None = None
    """At 1, it proposes what it believes the other side likes best."""
    micro: Array | None = None
    """At 1, it follows MiCRO instead: one new outcome, best first, for each new one received."""


def aspiration(tactic: Tactic, shortlist: Shortlist, memory: Memory, clock: Clock) -> Array:
    xp, theirs = namespace(shortlist.gains), memory.theirs
    horizon = clock.made + clock.left - tactic.reach
    time = xp.where(horizon > 0, xp.minimum(clock.made / xp.maximum(horizon, 1e-3), 1), 1)
    concession = xp.where(theirs.heard > 0, theirs.best.gain - theirs.first, 0)
    asked = tactic.start - (tactic.start - tactic.floor) * time**tactic.exponent
    asked = xp.maximum(asked - tactic.reciprocity * concession, tactic.lowest)
    if tactic.micro is not None:
        next_best = pick(shortlist.gains, _micro_place(shortlist, memory))
        asked = xp.where(tactic.micro > 0, next_best, asked)
    return xp.maximum(xp.minimum(asked, shortlist.gains[..., 0]) - _ROUNDING, 0)


def tactic_choice(
    tactic: Tactic, shortlist: Shortlist, memory: Memory, clock: Clock, noise: Array
) -> Array:
    """The tactic's move. `noise` is uniform on [0, 1)."""
    xp, theirs = namespace(shortlist.gains), memory.theirs
    asked = aspiration(tactic, shortlist, memory, clock)
    good_enough = sum_of_places((shortlist.gains >= asked[..., None]).astype(xp.float32))
    place = xp.ceil(good_enough * (1 - tactic.whim * noise)).astype(xp.int32) - 1
    if tactic.empathy is not None:
        place = xp.where(tactic.empathy > 0, _kindest_place(shortlist, memory, place), place)
    choice = xp.where(theirs.best.gain >= asked, REVISIT, place)
    if tactic.micro is not None:
        choice = xp.where(tactic.micro > 0, _micro_place(shortlist, memory), choice)
    insulted = (theirs.heard >= tactic.patience) & (theirs.standing < tactic.insult)
    choice = xp.where(insulted | (good_enough == 0) | (clock.left == 0), LEAVE, choice)
    enough = xp.where(clock.left == 0, xp.minimum(asked, tactic.last_call), asked)
    return xp.where(theirs.standing >= enough, ACCEPT, choice)


def random_choice(shortlist: Shortlist, memory: Memory, clock: Clock, noise: Array) -> Array:
    """Uniform over the shortlist and, if the offer is within the limit, accepting it."""
    xp = namespace(shortlist.gains)
    offers = xp.where(clock.left > 0, shortlist.length, 0)
    others = xp.maximum(offers, 1)  # with nothing to offer, the other move is to leave
    drawn = (noise * (others + (memory.theirs.standing >= 0))).astype(xp.int32)
    return xp.where(drawn >= others, ACCEPT, xp.where(offers > 0, drawn, LEAVE))


def _micro_place(shortlist: Shortlist, memory: Memory) -> Array:
    xp, mine = namespace(shortlist.gains), memory.mine.distinct
    place = xp.where(mine <= memory.theirs.distinct, mine, mine - 1).astype(xp.int32)
    return xp.maximum(xp.minimum(place, shortlist.length - 1), 0)


def _kindest_place(shortlist: Shortlist, memory: Memory, last: Array) -> Array:
    xp = namespace(shortlist.gains)
    # A refusal counts against an outcome a little, so that equals are tried in turn.
    appeal = frequency_belief(shortlist, memory) - 0.004 * memory.mine.offered
    return best_place(appeal, xp.arange(appeal.shape[-1]) <= last[..., None])
