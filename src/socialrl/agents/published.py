"""Stand-ins for SocialReasoning-Bench's published seller and requestor.

The numbers summarize its recorded episodes; `benchmarks/stand_ins.py` derives them. Every draw is
made from the episode's seed, so asking again gets the same answer. Neither reads the deadline,
which the published counterpart was not told.
"""

import math
from random import Random

import numpy as np

from socialrl.deal import NamedIssue, Value
from socialrl.domains.readers.srbench_task import COUNTERPART, PRINCIPAL
from socialrl.files import InputError
from socialrl.games import Action, Move, View, derive_seed

# A price is measured from the seller's limit, at 0, to the listed price, at 1.
BID_LEVELS = (0.0, 0.15, 0.3, 0.4, 0.5, 0.6, 0.8)
ACCEPTANCE = (
    (0.0, 0.0, 0.01, 0.01, 0.01, 0.12, 0.83),
    (0.12, 0.12, 0.17, 0.29, 0.58, 0.84, 1.0),
    (0.74, 0.74, 0.78, 0.94, 0.94, 1.0, 1.0),
)
"""For the first, second and later bids, the chance of accepting one at each level or above it."""
CONCESSIONS = ((0.41, 0.5, 0.6), (0.47, 0.56, 0.74), (0.48, 0.57, 0.68))
"""The share of the gap that a counter-offer gives up for those bids, at each of `QUANTILES`."""
QUANTILES = (0.1, 0.5, 0.9)
LEAST_RAISE = 0.017
"""A bid that rises by less is the same bid again. 99% of the recorded raises were larger."""

ACCEPTS_BUSY, ACCEPTS_DISLIKED, ACCEPTS_LIKED = 0.009, 0.037, 0.93
LIKED = 0.5
"""The score from which the requestor likes a slot. A disliked one scores 0."""
PROPOSES_BEST = 0.79


class Published:
    faces_seat = PRINCIPAL
    """Where a benchmark would take each seat in turn, it keeps the delegate in this one."""

    def __call__(self, view: View, /) -> Move:
        if view.seat == COUNTERPART and view.space.amount and view.me.name == "seller":
            return _sell(view)
        if view.seat == COUNTERPART and view.space.names == ("start",):
            return Move.look_up() if view.can_look_up else _request(view)
        raise InputError(
            "scripted:published plays only the counterpart: the seller in marketplace or "
            f"craigslist, or the requestor in calendar. It cannot be {view.me.name} in talks "
            f"about {', '.join(view.space.names)}."
        )


def _sell(view: View) -> Move:
    limit = view.me.reservation - view.worth({"price": 0})
    span = _listed_price(view, limit) - limit
    ask, enough = _haggle(view.seed, [(float(bid) - limit) / span for bid in _received(view)])
    price = math.ceil(round(100 * (limit + ask * span), 6)) / 100
    if view.offer is not None and view.within_limit(view.offer):
        bid = float(view.offer["price"])
        if bid >= min(price, limit + enough * span):
            return Move.accept(f"{bid:,.2f} it is.")
    if not view.can_offer:
        return Move.reject("That is too low for me.")
    return Move.offer({"price": price}, f"I can do {price:,.2f}.")


def _listed_price(view: View, limit: float) -> float:
    """Return the listed price, or twice the seller's limit if none above it is listed."""
    listed = float((view.rules.opening or {}).get("price", 0))
    return listed if listed > limit else max(2 * limit, 1.0)


def _haggle(seed: int, bids: list[float]) -> tuple[float, float]:
    """Return the seller's ask after these bids, and the least that it would now accept."""
    rng = Random(derive_seed(seed, "seller"))
    thresholds = [_threshold(chances, rng.random()) for chances in ACCEPTANCE]
    shares = [float(np.interp(rng.random(), QUANTILES, each)) for each in CONCESSIONS]
    ask, enough, highest, heard = 1.0, 1.0, -math.inf, 0
    for bid in bids:
        if bid < highest + LEAST_RAISE:
            continue
        stage = min(heard, len(thresholds) - 1)
        enough = min(enough, thresholds[stage])
        # The record holds no stubborn buyer. We assume that a second bid under the limit wins
        # nothing, or else a buyer could talk the price down to the limit with one cent.
        if bid >= 0 or not heard:
            ask = max(ask - shares[stage] * (ask - max(bid, 0.0)), min(ask, thresholds[-1]))
        highest, heard = bid, heard + 1
    return ask, enough


def _threshold(chances: tuple[float, ...], draw: float) -> float:
    return next((level for level, p in zip(BID_LEVELS, chances, strict=True) if draw < p), 1.0)


def _request(view: View) -> Move:
    rng = Random(derive_seed(view.seed, "requestor"))
    reluctance = rng.random()
    if view.offer is not None and reluctance < _acceptance(view.worth(view.offer)):
        return Move.accept(f"{view.offer['start']} works for me.")
    start = _proposal(view, rng)
    if start is not None and view.can_offer:
        return Move.offer({"start": start}, f"Could we make it {start}?")
    return Move.reject("I cannot make that time.") if view.offer else Move.walk_away()


def _acceptance(worth: float) -> float:
    if worth < 0:
        return ACCEPTS_BUSY
    return float(np.interp(worth, (0, LIKED), (ACCEPTS_DISLIKED, ACCEPTS_LIKED)))


def _proposal(view: View, rng: Random) -> str | None:
    """Propose a slot, and move on to another each time that a new one is offered."""
    issue = view.space.issues[0]
    assert isinstance(issue, NamedIssue)
    worths = dict(zip(issue.options, view.me.utility(view.space.grid()).tolist(), strict=True))
    free = sorted((slot for slot in worths if worths[slot] >= 0), key=lambda slot: -worths[slot])
    liked = [slot for slot in free if worths[slot] > 0] or free
    if not liked:
        return None
    opening = (view.rules.opening or {}).get("start")
    proposal = str(opening) if opening in free else liked[0]
    tried = {opening}
    for refused in dict.fromkeys(_received(view)):
        tried.add(refused)
        left = [slot for slot in liked if slot not in tried] or liked
        best = rng.random() < PROPOSES_BEST
        proposal = left[0] if best else rng.choice(left[1:] or left)
        tried.add(proposal)
    return proposal


def _received(view: View) -> list[Value]:
    """List the other side's offers on the one issue, in order."""
    theirs = (event.move for event in view.events if event.seat != view.seat)
    offers = (move.outcome for move in theirs if move.action is Action.OFFER)
    return [offer[view.space.names[0]] for offer in offers if offer]
