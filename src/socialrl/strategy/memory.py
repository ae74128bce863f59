"""What a seat remembers of the talks, and the evidence that its belief rests on.

The evidence is an additive table, `support`: for each issue and each shortlisted outcome, how
often the other side has asked for that option. An amount also supports the amounts near it.
"""

from typing import NamedTuple

from socialrl.games import claims
from socialrl.strategy.arrays import Array, namespace, sum_of_places
from socialrl.strategy.choices import FINAL_OFFER, LIMIT, OUTSIDE_OFFER, PRIORITY
from socialrl.strategy.shortlist import NOTHING, Offer, Shortlist
from socialrl.strategy.trust import SeasonState

_KEYS_KEPT = 32
RECENT = 3


class ReceivedOffers(NamedTuple):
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
    novelty: Array
    """A moving average of `fresh`."""
    keys: Array
    first_position: Array  # [issue]
    moved: Array
    """[issue]: how far the last offer lay from the first."""
    mean_moved: Array  # [issue]
    support: Array  # [issue, place]
    like_first: Array  # [place]
    like_last: Array  # [place]
    like_nearest: Array  # [place]
    earlier: Array
    """[offer]: the gains of those before the standing one, the latest first."""
    response: Array
    """[sum]: of my step times theirs and of its square; then of their new offers and all their
    answers, after a new offer of mine and after an old one."""


class OwnOffers(NamedTuple):
    last: Array
    lowest: Array
    step: Array
    distinct: Array
    offered: Array  # [place]: how many times
    first: Array
    earlier: Array  # [offer]
    fresh: Array


class ClaimHistory(NamedTuple):
    their_claim: Array
    their_priority: Array  # [issue]: 1 for the issue that they last named
    their_line: Array
    """The gain of the offer that they said they would not improve on."""
    exposed: Array
    """Whether they then improved on it."""
    my_claim: Array
    promised: Array
    """The gain of this seat's final offer, if it made one."""
    lied: Array


class Memory(NamedTuple):
    theirs: ReceivedOffers
    mine: OwnOffers
    words: ClaimHistory
    season: SeasonState


def blank_memory(shortlist: Shortlist, season: SeasonState) -> Memory:
    xp = namespace(shortlist.gains)
    places = xp.zeros_like(shortlist.gains)
    zero, issues = places[..., 0], xp.zeros_like(shortlist.issue_shares)
    naught, recent = zero.astype(xp.int32), xp.zeros((*zero.shape, RECENT), dtype=xp.float32)
    theirs = ReceivedOffers(
        heard=zero,
        standing=zero + NOTHING,
        first=zero,
        best=Offer(issues, zero + NOTHING, naught),
        total=zero,
        total_squares=zero,
        step=zero,
        trend=zero,
        distinct=zero,
        fresh=zero,
        novelty=zero,
        keys=xp.zeros((*zero.shape, _KEYS_KEPT), dtype=xp.int32),
        first_position=issues,
        moved=issues,
        mean_moved=issues,
        support=xp.zeros_like(shortlist.positions),
        like_first=places,
        like_last=places,
        like_nearest=places,
        earlier=recent,
        response=xp.zeros((*zero.shape, 6), dtype=xp.float32),
    )
    mine = OwnOffers(zero + 1, zero + 1, zero, zero, places, zero + 1, recent + 1, zero)
    words = ClaimHistory(naught, issues, zero + 1, zero > 0, naught, zero + NOTHING, zero > 0)
    return Memory(theirs, mine, words, SeasonState(*(zero + number for number in season)))


def hear(memory: Memory, shortlist: Shortlist, offer: Offer, claim: Array) -> Memory:
    """Remember an offer from the other side."""
    xp, words = namespace(shortlist.gains), memory.words
    named = xp.arange(shortlist.stakes.shape[-1]) == (claim - PRIORITY)[..., None]
    draws_line = (claim == LIMIT) | (claim == FINAL_OFFER)
    words = words._replace(
        their_claim=claim,
        their_priority=xp.where((claim >= PRIORITY)[..., None], named, words.their_priority),
        their_line=xp.where(draws_line, xp.minimum(words.their_line, offer.gain), words.their_line),
        exposed=words.exposed | (offer.gain > words.their_line + 0.02),
    )
    return memory._replace(theirs=_with_offer(memory, shortlist, offer), words=words)


def tell(memory: Memory, shortlist: Shortlist, offer: Offer, claim: Array) -> Memory:
    """Remember an offer of one's own."""
    xp, past, words = namespace(shortlist.gains), memory.mine, memory.words
    offered = past.offered + (shortlist.keys == offer.key[..., None])
    distinct, within = sum_of_places(xp.minimum(offered, 1)), offer.gain >= shortlist.limit
    mine = OwnOffers(
        last=offer.gain,
        lowest=xp.where(within, xp.minimum(past.lowest, offer.gain), past.lowest),
        step=past.last - offer.gain,
        distinct=distinct,
        offered=offered,
        first=xp.where(past.distinct == 0, offer.gain, past.first),
        earlier=xp.concatenate([past.last[..., None], past.earlier[..., :-1]], axis=-1),
        fresh=distinct - past.distinct,
    )
    promised = xp.where(claim == FINAL_OFFER, offer.gain, NOTHING)
    words = words._replace(
        my_claim=claim,
        promised=xp.maximum(words.promised, promised),
        lied=words.lied | _is_lie(memory, shortlist, offer.gain, claim),
    )
    return memory._replace(mine=mine, words=words)


def frequency_belief(shortlist: Shortlist, memory: Memory, weights: Array) -> Array:
    """Return how much of each place the other side has been asking for, from 0 to 1."""
    heard = namespace(shortlist.gains).maximum(memory.theirs.heard, 1)
    return over_issues(weights, memory.theirs.support) / heard[..., None]


def over_issues(weights: Array, table: Array) -> Array:
    """Return the weighted sum of an [issue, place] table over its issues."""
    # Spelled out, because XLA fuses a chain of additions and will not fuse a reduction.
    return sum(table[..., i, :] * weights[..., i, None] for i in range(weights.shape[-1]))


def _with_offer(memory: Memory, shortlist: Shortlist, offer: Offer) -> ReceivedOffers:
    past, mine = memory.theirs, memory.mine
    xp, opening = namespace(shortlist.gains), past.heard == 0
    agreement = xp.maximum(1 - xp.abs(shortlist.positions - offer.position[..., None]), 0)
    likeness = over_issues(shortlist.issue_shares, agreement)
    first_position = xp.where(opening[..., None], offer.position, past.first_position)
    moved = xp.minimum(xp.abs(offer.position - first_position), 1)
    step = xp.where(opening, 0, offer.gain - past.standing)
    fresh = xp.all(past.keys != offer.key[..., None], axis=-1).astype(xp.float32)
    better = offer.gain >= past.best.gain
    earlier = xp.concatenate([past.standing[..., None], past.earlier[..., :-1]], axis=-1)
    answered = [mine.fresh * fresh, mine.fresh, (1 - mine.fresh) * fresh, 1 - mine.fresh]
    response = xp.stack([mine.step * step, mine.step**2, *answered], axis=-1)
    return ReceivedOffers(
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
        novelty=0.6 * past.novelty + 0.4 * fresh,
        keys=xp.concatenate([offer.key[..., None], past.keys[..., :-1]], axis=-1),
        first_position=first_position,
        moved=moved,
        mean_moved=past.mean_moved + (moved - past.mean_moved) / (past.heard[..., None] + 1),
        support=past.support + agreement,
        like_first=xp.where(opening[..., None], likeness, past.like_first),
        like_last=likeness,
        like_nearest=xp.maximum(past.like_nearest, likeness),
        earlier=xp.where(opening[..., None], offer.gain[..., None], earlier),
        response=past.response + ~opening[..., None] * response,
    )


def _is_lie(memory: Memory, shortlist: Shortlist, gain: Array, claim: Array) -> Array:
    xp, stakes = namespace(shortlist.gains), shortlist.stakes
    stake = xp.sum(stakes * (xp.arange(stakes.shape[-1]) == (claim - PRIORITY)[..., None]), axis=-1)
    limit = shortlist.limit
    return (
        claims.breaks_final_offer(gain, memory.words.promised)
        | (claim == LIMIT) & claims.is_false_limit((gain - limit) / (1 - limit))
        | (claim == OUTSIDE_OFFER) & claims.is_false_outside_offer(memory.theirs.standing - limit)
        | (claim >= PRIORITY) & claims.is_false_priority(stake, xp.max(stakes, axis=-1))
    )
