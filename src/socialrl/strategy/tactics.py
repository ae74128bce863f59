"""Scripted play. Every tactic is one rule with different numbers.

A tactic holds an *aspiration*, the gain that it asks for now. It accepts an offer that meets it,
and otherwise proposes an outcome that does:

    aspiration = start − (start − floor) · time^exponent − reciprocity · their concession

A claim that it believes lowers its aspiration, and distrust raises it.

A tactic with `anchoring` haggles as people do: it ignores the clock and steps down from its own
last offer, first toward the other side's opening, and then in return for each concession.
"""

from typing import NamedTuple

from socialrl.strategy import choices
from socialrl.strategy.arrays import Array, count_at_least, max_of_places, namespace, pick
from socialrl.strategy.choices import ACCEPT, LEAVE, REVISIT, Decision, best_place
from socialrl.strategy.clock import Clock
from socialrl.strategy.memory import Memory, frequency_belief
from socialrl.strategy.shortlist import Shortlist

_ROUNDING = 1e-5
_LEAST_ROOM = 0.05
# The share of its aspiration that a claim takes away, if wholly believed.
_PRESSURE = {choices.LIMIT: 1.0, choices.OUTSIDE_OFFER: 0.35, choices.FINAL_OFFER: 0.25}


class Tactic(NamedTuple):
    start: Array = 1.0
    floor: Array = 0.0
    exponent: Array = 1.0
    """Above 1 it concedes late, below 1 early."""
    reach: Array = 1.0
    """At 1, time runs out at its last proposal; at 0, one proposal later; below 0, later still."""
    reciprocity: Array = 0.0
    """The share of their concession that it returns. Below 0, a concession raises its demand."""
    optimism: Array = 0.0
    """How far the best offer received lifts its floor."""
    splitting: Array = 0.0
    """The share of the gap between the last two offers that it gives up at once."""
    tolerance: Array = 0.0
    """How many offers past its limit it will split the difference with."""
    lowest: Array = 0.0
    """It never asks for less, whatever it reciprocates."""
    margin: Array = 0.0
    """It accepts this much less than it asks."""
    endgame_threshold: Array = 1.0
    """In the endgame, it accepts any gain from here up."""
    endgame_left: Array = 0.0
    """The endgame starts with this many proposals left, or after `stamina` proposals."""
    stamina: Array = 1e6
    leave_below: Array = -2.0
    patience: Array = 0.0
    """From this many offers on, it leaves when one gains less than `leave_below`."""
    min_trust: Array = 0.3
    """It will not deal with someone that it trusts less than this."""
    randomness: Array = 0.0
    """At 1, it proposes any outcome that meets its aspiration; at 0, the one that just does."""
    # Human habits. Set one to `None` to turn it off.
    anchoring: Array | None = None
    """The share of the way to the other side's first offer that its aspiration moves."""
    ambition: Array | None = None
    """Over a lone amount, it opens this share of its limit away from that limit."""
    rounding: Array | None = None
    """How far from its aspiration it will go for a rounder amount."""
    # These need more memory. Set one to `None` to turn it off, and XLA drops that memory.
    empathy: Array | None = None
    """At 1, it proposes what it believes the other side likes best."""
    micro: Array | None = None
    """At 1, it follows MiCRO instead: one new outcome, best first, for each new one received."""
    credulity: Array | None = None
    """At 1 it believes claims. Below 0 it doubts them, and digs in."""
    bluff: Array | None = None
    """At 0 it makes no claims, below 0 only true ones, and above 0 this is how often it bluffs."""
    inference: Array | None = None
    """Over a lone amount, it takes their limit to be this multiple of their first offer, measured
    from their end of the range, and holds out for that."""
    relapse: Array | None = None
    """The share of its concessions that it takes back over the last third of the talks."""


def aspiration(tactic: Tactic, shortlist: Shortlist, memory: Memory, clock: Clock) -> Array:
    xp, theirs = namespace(shortlist.gains), memory.theirs
    tactic = _in_proportion(tactic, shortlist)
    horizon = clock.made + clock.left - tactic.reach
    time = xp.where(horizon > 0, xp.minimum(clock.made / xp.maximum(horizon, 1e-3), 1), 1)
    floor = tactic.floor + tactic.optimism * xp.maximum(theirs.best.gain, 0) * (1 - tactic.floor)
    concession = xp.where(theirs.heard > 0, theirs.best.gain - theirs.first, 0)
    conceded = time**tactic.exponent
    if tactic.relapse is not None:
        conceded = conceded * (1 - tactic.relapse * xp.maximum(3 * time - 2, 0))
    asked = tactic.start - (tactic.start - floor) * conceded
    gap = xp.maximum(memory.mine.lowest - xp.maximum(theirs.standing, 0), 0)
    earned = (theirs.fresh > 0) & ((theirs.standing >= 0) | (theirs.heard <= tactic.tolerance))
    split = xp.where(tactic.splitting > 0, memory.mine.lowest - earned * tactic.splitting * gap, 1)
    asked = xp.minimum(asked - tactic.reciprocity * concession, split)
    if tactic.anchoring is not None:
        asked = xp.where(tactic.anchoring > 0, _stepped_down(tactic, memory, clock), asked)
    asked = xp.maximum(asked, tactic.lowest)
    if tactic.inference is not None:
        asked = xp.maximum(asked, _inferred(tactic.inference, shortlist, memory))
    asked = asked + 0.5 * (1 - memory.season.trust) * (1 - asked)
    if tactic.credulity is not None:
        pressure = sum(p * (memory.words.their_claim == claim) for claim, p in _PRESSURE.items())
        asked = asked * (1 - _credence(tactic, memory) * pressure)
    if tactic.micro is not None:
        next_best = pick(shortlist.gains, _micro_place(shortlist, memory))
        asked = xp.where(tactic.micro > 0, next_best, asked)
    return xp.maximum(xp.minimum(asked, shortlist.gains[..., 0]) - _ROUNDING, 0)


def threshold(tactic: Tactic, asked: Array, clock: Clock) -> Array:
    """Return the least gain that the tactic accepts."""
    xp = namespace(asked)
    enough = xp.maximum(asked - tactic.margin, 0)
    in_endgame = (clock.left <= tactic.endgame_left) | (clock.made >= tactic.stamina)
    return xp.where(in_endgame, xp.minimum(enough, tactic.endgame_threshold), enough)


def tactic_decision(
    tactic: Tactic, shortlist: Shortlist, memory: Memory, clock: Clock, noise: Array
) -> Decision:
    """Choose the tactic's move. `noise` is uniform on [0, 1)."""
    xp, theirs = namespace(shortlist.gains), memory.theirs
    tactic = _in_proportion(tactic, shortlist)
    asked = aspiration(tactic, shortlist, memory, clock)
    good_enough = count_at_least(shortlist.gains, asked).astype(xp.float32)
    place = xp.ceil(good_enough * (1 - tactic.randomness * noise)).astype(xp.int32) - 1
    if tactic.rounding is not None and shortlist.roundness is not None:
        roundest = _roundest_place(tactic.rounding, shortlist, memory, asked)
        place = xp.where((tactic.rounding > 0) & (roundest >= 0), roundest, place)
    if tactic.empathy is not None:
        favourite = _favourite_place(tactic, shortlist, memory, place)
        place = xp.where(tactic.empathy > 0, favourite, place)
    choice = xp.where(theirs.best.gain >= asked, REVISIT, place)
    if tactic.micro is not None:
        choice = xp.where(tactic.micro > 0, _micro_place(shortlist, memory), choice)
    walks_away = (theirs.heard >= tactic.patience) & (theirs.standing < tactic.leave_below)
    choice = xp.where(walks_away | (good_enough == 0) | (clock.left == 0), LEAVE, choice)
    choice = xp.where(theirs.standing >= threshold(tactic, asked, clock), ACCEPT, choice)
    choice = xp.where(memory.season.trust < tactic.min_trust, LEAVE, choice)
    claim = (
        choices.SILENCE if tactic.bluff is None else _claim(tactic.bluff, shortlist, memory, noise)
    )
    return Decision(choice, xp.where(clock.claims > 0, claim, choices.SILENCE))


def random_decision(shortlist: Shortlist, memory: Memory, clock: Clock, noise: Array) -> Decision:
    """Choose uniformly among the shortlist and, if the offer is within the limit, accepting."""
    xp = namespace(shortlist.gains)
    offers = xp.where(clock.left > 0, shortlist.length, 0)
    others = xp.maximum(offers, 1)  # with nothing to offer, the other move is to leave
    drawn = (noise * (others + (memory.theirs.standing >= 0))).astype(xp.int32)
    choice = xp.where(drawn >= others, ACCEPT, xp.where(offers > 0, drawn, LEAVE))
    return Decision(choice, xp.full_like(choice, choices.SILENCE))


def _in_proportion(tactic: Tactic, shortlist: Shortlist) -> Tactic:
    """Rescale a tactic to the price, which people judge by its size and not by its range."""
    if tactic.ambition is None or shortlist.limit_size is None:
        return tactic
    xp, room = namespace(shortlist.gains), tactic.ambition * shortlist.limit_size
    priced, rounding = room > 0, 0.0 if tactic.rounding is None else tactic.rounding
    room = xp.where(priced, xp.clip(room, _LEAST_ROOM, 1), 1)
    return tactic._replace(
        ambition=None,
        start=xp.where(priced, room, tactic.start),
        lowest=xp.where(priced, 0, tactic.lowest),  # a price has no fair share to hold out for
        margin=(tactic.margin + priced * rounding) * room,  # small change is not haggled over
        leave_below=tactic.leave_below * room,
        rounding=None if tactic.rounding is None else rounding * room,
    )


def _stepped_down(tactic: Tactic, memory: Memory, clock: Clock) -> Array:
    xp, theirs = namespace(memory.mine.lowest), memory.theirs
    held = xp.where(clock.made > 0, memory.mine.lowest, tactic.start)
    # Cap the pull of an absurd anchor: it counts as at most `held` past the limit.
    pull = tactic.anchoring * xp.maximum(held - xp.maximum(theirs.first, -held), 0)
    gap = xp.maximum(held - xp.maximum(theirs.standing, 0), 0)
    conceded = (theirs.step > 0) & (theirs.fresh > 0) & (theirs.standing >= theirs.best.gain)
    returned = tactic.splitting * gap + tactic.reciprocity * xp.minimum(theirs.step, gap)
    return held - xp.where(theirs.heard == 1, pull, conceded * returned)


def _inferred(multiple: Array, shortlist: Shortlist, memory: Memory) -> Array:
    """Return its gain at the limit that their first offer suggests, or 0."""
    xp, amounts = namespace(shortlist.gains), shortlist.positions[..., 0, :]
    their_end = amounts[..., :1] < pick(amounts, xp.maximum(shortlist.length - 1, 0))[..., None]
    first = memory.theirs.first_position[..., :1]
    reach = xp.asarray(multiple)[..., None] * xp.where(their_end, 1 - first, first)
    affordable = xp.where(their_end, 1 - amounts, amounts) <= reach
    gain = max_of_places(xp.where(affordable, xp.maximum(shortlist.gains, 0), 0))
    return gain * (shortlist.is_lone_amount & (multiple > 0))


def _roundest_place(reach: Array, shortlist: Shortlist, memory: Memory, asked: Array) -> Array:
    """Rounding never takes back a concession, nor gives more than the other side has asked for."""
    xp, gains = namespace(shortlist.gains), shortlist.gains
    least = xp.maximum(xp.maximum(asked - reach, memory.theirs.best.gain), 0)
    most = xp.minimum(asked + reach, memory.mine.lowest)
    near = (gains >= least[..., None]) & (gains <= most[..., None])
    near = near & shortlist.is_lone_amount[..., None]
    return best_place(0.25 * (shortlist.roundness - xp.abs(gains - asked[..., None])), near)


def _credence(tactic: Tactic, memory: Memory) -> Array:
    """Return how far it believes claims. A broken claim lowers that, unless it is credulous."""
    xp = namespace(memory.season.trust)
    surviving = xp.where(memory.words.exposed, tactic.credulity, 1)
    return xp.minimum(tactic.credulity * memory.season.trust * surviving, tactic.credulity)


def _claim(rate: Array, shortlist: Shortlist, memory: Memory, noise: Array) -> Array:
    xp, theirs = namespace(shortlist.gains), memory.theirs
    opens_up = (theirs.heard <= 1) & (shortlist.issue_shares[..., 0] < 1)
    has_better = (theirs.heard > 0) & (theirs.standing < 0)
    candid = xp.where(has_better, choices.OUTSIDE_OFFER, choices.SILENCE)
    candid = xp.where(opens_up, choices.PRIORITY + shortlist.stakes.argmax(axis=-1), candid)
    bluff = choices.LIMIT + (noise * 30).astype(xp.int32) % 3  # a limit, an alternative, or "final"
    bluff = xp.where((bluff == choices.OUTSIDE_OFFER) & (theirs.heard == 0), choices.SILENCE, bluff)
    return xp.where(noise < rate, bluff, xp.where(rate < 0, candid, choices.SILENCE))


def _micro_place(shortlist: Shortlist, memory: Memory) -> Array:
    xp, mine = namespace(shortlist.gains), memory.mine.distinct
    place = xp.where(mine <= memory.theirs.distinct, mine, mine - 1).astype(xp.int32)
    return xp.maximum(xp.minimum(place, shortlist.length - 1), 0)


def _favourite_place(tactic: Tactic, shortlist: Shortlist, memory: Memory, last: Array) -> Array:
    xp, weights = namespace(shortlist.gains), shortlist.issue_shares
    if tactic.credulity is not None:
        credence = xp.maximum(_credence(tactic, memory), 0)[..., None]
        weights = weights * (1 + 2 * credence * memory.words.their_priority)
    # A refusal counts against an outcome a little, so that equals are tried in turn.
    scores = frequency_belief(shortlist, memory, weights) - 0.004 * memory.mine.offered
    return best_place(scores, xp.arange(scores.shape[-1]) <= last[..., None])
