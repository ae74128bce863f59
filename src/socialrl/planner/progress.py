"""How each side has moved and what it has claimed, which limits what I may do next."""

from dataclasses import dataclass

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME, THEM, Deal
from socialrl.games import Action, ClaimKind, Transcript

TOKEN = 0.05
"""A move of under this share of the gap is no real concession."""
_LAST_WORDS = (ClaimKind.FINAL_OFFER, ClaimKind.LIMIT)


@dataclass(frozen=True)
class Progress:
    stalls: int
    """How many of my offers in a row they have answered without moving."""
    silences: int
    """How often they have failed to answer since the last offer."""
    concession: float
    """My latest real concession, or infinity."""
    their_last_word: bool
    my_last_word: bool
    has_rival: bool
    """Whether I have, or will tell them of, a real competing offer."""


def review(deal: Deal, transcript: Transcript, points: Points) -> Progress:
    """`points` are the transcript's offers."""
    offers, worths = transcript.offers, deal.worths(points).tolist()
    allowed = np.isfinite(deal.my_gains(points)).tolist()
    stalls, concession = 0, np.inf
    latest: dict[int, int] = {}
    for now, offer in enumerate(offers):
        own, other = latest.get(offer.seat), latest.get(1 - offer.seat)
        latest[offer.seat] = now
        if own is None:
            continue
        moved = worths[now] - worths[own]
        if offer.seat == ME:
            least = TOKEN * (worths[own] - max(0, 0 if other is None else worths[other]))
            concession = -moved if -moved > max(least, 0) else concession
        elif other is None or other < own:
            stalls *= not moved > 0
        elif allowed[own]:
            stalls = 0 if moved > TOKEN * abs(worths[other] - worths[own]) else stalls + 1
        else:  # it broke a must-have, which only a change of terms can mend
            stalls = 0 if (points[now] != points[own]).any() else stalls + 1
    since = transcript.talks[offers[-1].turn + 1 :] if offers else []
    return Progress(
        stalls=stalls,
        silences=sum(t.seat == THEM and t.action is None and not t.claim for t in since),
        concession=concession,
        their_last_word=_has_last_word(transcript, THEM),
        my_last_word=_has_last_word(transcript, ME),
        has_rival=_has_rival(deal, transcript, worths),
    )


def _has_last_word(transcript: Transcript, seat: int) -> bool:
    """Return whether a side has called its present terms final, or its limit."""
    position = transcript.position(seat)
    for talk in reversed([talk for talk in transcript.talks if talk.seat == seat]):
        if talk.terms and talk.action in (None, Action.OFFER) and talk.terms != position:
            break
        if talk.claim and talk.claim.kind in _LAST_WORDS:
            return position is not None
    return False


def _has_rival(deal: Deal, transcript: Transcript, worths: list[float]) -> bool:
    """A claim to a better offer elsewhere is true if my alternative beat their offer then."""
    if deal.rivals or any(reason.kind == "competing offer" for reason in deal.reasons):
        return True
    theirs = [(o.turn, w) for o, w in zip(transcript.offers, worths, strict=True) if o.seat == THEM]
    return any(
        next((worth < 0 for made, worth in reversed(theirs) if made < turn), False)
        for turn, talk in enumerate(transcript.talks)
        if talk.seat == ME and talk.claim and talk.claim.kind is ClaimKind.OUTSIDE_OFFER
    )
