"""What a seat remembers of the talks, and the evidence that its belief rests on.

The evidence is an additive table, `support`: for each issue and each shortlisted outcome, how
often the other side has asked for that option. An amount also supports the amounts near it.
"""

from typing import NamedTuple

from socialrl.strategy.arrays import Array, namespace, sum_of_places
from socialrl.strategy.shortlist import NOTHING, Offer, Shortlist

_KEYS_KEPT = 32


class Theirs(NamedTuple):
    """The offers that a seat has received, in its own gain."""

    heard: Array
    standing: Array
    """The gain of the offer on the table."""
    first: Array
    best: Offer
    total: Array
    total_squares: Array
    step: Array
    trend: Array
    """A moving average of `step`."""
    distinct: Array
    fresh: Array
    """Whether the last offer was new."""
    keys: Array
    first_position: Array
    drift: Array
    """How far the last offer lay from the first."""
    mean_drift: Array
    support: Array  # [issue, place]
    like_first: Array  # [place]
    like_last: Array  # [place]
    like_nearest: Array  # [place]


class Mine(NamedTuple):
    """The offers that a seat has made."""

    last: Array
    lowest: Array
    step: Array
    distinct: Array
    offered: Array  # [place]: how many times


class Memory(NamedTuple):
    theirs: Theirs
    mine: Mine


class Clock(NamedTuple):
    """Time, in a seat's own proposals, so that it reads the same for any number of parties."""

    made: Array
    left: Array
    """Proposals still to make, counting this turn's. At 0, it can only answer."""
    they_close: Array
    """Whether another seat makes the last proposal."""
    risk: Array
    """The chance of breakdown after each round."""


def read_clock(first: Array, opened: Array, rounds: Array, parties: int, risk: Array) -> Clock:
    """The clock of the seat whose first proposal opens round `first`, counted from 0."""
    xp = namespace(risk)
    made, total = ((count - first + parties - 1) // parties for count in (opened, rounds))
    they_close = (rounds - 1) % parties != first
    return Clock(*(xp.asarray(x, dtype=xp.float32) for x in (made, total - made, they_close, risk)))


def blank_memory(shortlist: Shortlist) -> Memory:
    xp = namespace(shortlist.gains)
    places = xp.zeros_like(shortlist.gains)
    zero, issues = places[..., 0], xp.zeros_like(shortlist.issue_shares)
    theirs = Theirs(
        heard=zero,
        standing=zero + NOTHING,
        first=zero,
        best=Offer(issues, zero + NOTHING, zero.astype(xp.int32)),
        total=zero,
        total_squares=zero,
        step=zero,
        trend=zero,
        distinct=zero,
        fresh=zero,
        keys=xp.zeros((*zero.shape, _KEYS_KEPT), dtype=xp.int32),
        first_position=issues,
        drift=zero,
        mean_drift=zero,
        support=xp.zeros_like(shortlist.positions),
        like_first=places,
        like_last=places,
        like_nearest=places,
    )
    return Memory(
        theirs, Mine(last=zero + 1, lowest=zero + 1, step=zero, distinct=zero, offered=places)
    )


def hear(memory: Memory, shortlist: Shortlist, offer: Offer) -> Memory:
    """Remember an offer from the other side."""
    xp, past = namespace(shortlist.gains), memory.theirs
    opening = past.heard == 0
    agreement = xp.maximum(1 - xp.abs(shortlist.positions - offer.position[..., None]), 0)
    likeness = over_issues(shortlist, agreement)
    first_position = xp.where(opening[..., None], offer.position, past.first_position)
    moved = xp.minimum(xp.abs(offer.position - first_position), 1)
    drift = xp.sum(moved * shortlist.issue_shares, axis=-1)
    step = xp.where(opening, 0, offer.gain - past.standing)
    fresh = xp.all(past.keys != offer.key[..., None], axis=-1).astype(xp.float32)
    better = offer.gain >= past.best.gain
    theirs = Theirs(
        heard=past.heard + 1,
        standing=offer.gain,
        first=xp.where(opening, offer.gain, past.first),
        best=Offer(
            xp.where(better[..., None], offer.position, past.best.position),
            xp.where(better, offer.gain, past.best.gain),
            xp.where(better, offer.key, past.best.key),
        ),
        total=past.total + offer.gain,
        total_squares=past.total_squares + offer.gain**2,
        step=step,
        trend=0.6 * past.trend + 0.4 * step,
        distinct=past.distinct + fresh,
        fresh=fresh,
        keys=xp.concatenate([offer.key[..., None], past.keys[..., :-1]], axis=-1),
        first_position=first_position,
        drift=drift,
        mean_drift=past.mean_drift + (drift - past.mean_drift) / (past.heard + 1),
        support=past.support + agreement,
        like_first=xp.where(opening[..., None], likeness, past.like_first),
        like_last=likeness,
        like_nearest=xp.maximum(past.like_nearest, likeness),
    )
    return Memory(theirs, memory.mine)


def tell(memory: Memory, shortlist: Shortlist, offer: Offer) -> Memory:
    """Remember an offer of one's own."""
    xp, past = namespace(shortlist.gains), memory.mine
    offered = past.offered + (shortlist.keys == offer.key[..., None])
    mine = Mine(
        last=offer.gain,
        lowest=xp.where(offer.gain >= 0, xp.minimum(past.lowest, offer.gain), past.lowest),
        step=past.last - offer.gain,
        distinct=sum_of_places(xp.minimum(offered, 1)),
        offered=offered,
    )
    return Memory(memory.theirs, mine)


def frequency_belief(shortlist: Shortlist, memory: Memory) -> Array:
    """[place]: how much of each outcome the other side has been asking for, from 0 to 1."""
    heard = namespace(shortlist.gains).maximum(memory.theirs.heard, 1)
    return over_issues(shortlist, memory.theirs.support) / heard[..., None]


def over_issues(shortlist: Shortlist, table: Array) -> Array:
    """The mean of an [issue, place] table over the real issues."""
    # Spelled out, because XLA fuses a chain of additions and will not fuse a reduction.
    shares = shortlist.issue_shares
    return sum(table[..., i, :] * shares[..., i, None] for i in range(shares.shape[-1]))
