"""What each person had seen when answering an offer, and what they did.

Limits are unknown, so all is in *worth*, which runs from 0 to 1 over a person's outcomes.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import jax
import numpy as np

from human_fit.corpus import LOWEST_PRICE, Talks, camper_worth, item_worths
from socialrl.deal import Outcome
from socialrl.strategy.arrays import Array, namespace
from socialrl.strategy.choices import ACCEPT, LEAVE
from socialrl.strategy.memory import Memory, blank_memory, hear, tell
from socialrl.strategy.shortlist import Offer, Shortlist, roundness_of
from socialrl.strategy.trust import SeasonState

GOES_ON = 0
_PLACES = 96


class Situations(NamedTuple):
    """One row for each offer. A person's rows are consecutive."""

    worths: Array  # [place], best first
    roundness: Array  # [place]
    seat: Array
    memory: Memory
    made: Array
    answer: Array
    """`ACCEPT`, `LEAVE` or `GOES_ON`."""
    counter: Array
    """The worth of their counter-offer, or −1 if they made none."""
    counter_roundness: Array
    earlier: Array
    """How many offers this person had answered before."""
    person: Array
    talks: Array
    scored: Array
    """False for the seller's asking price, which nobody is expected to take."""


def price_worth(share: Array, seat: Array) -> Array:
    """The worth of a share of the listing to a buyer, in seat 0, or to a seller. Never clipped."""
    selling = (share - LOWEST_PRICE) / (1 - LOWEST_PRICE)
    return seat * selling + (1 - seat) * (1 - selling)


def price_places(listed: float, seat: int) -> tuple[Array, Array]:
    """The worths and roundness of prices a round step apart."""
    finest = listed * (1 - LOWEST_PRICE) / (_PLACES - 2)
    steps = np.array([1, 2.5, 5, 10]) * 10 ** np.floor(np.log10(finest))
    step = steps[steps >= finest][0]
    prices = np.clip((listed // step + 1 - np.arange(_PLACES)) * step, 0, listed)
    prices = np.maximum(prices, LOWEST_PRICE * listed)[:: 1 if seat else -1]
    return price_worth(prices / listed, seat), roundness_of(prices)


def bare_shortlist(like: Array) -> Shortlist:
    """One place and one issue, for a memory that keeps no evidence about places."""
    ones = namespace(like).ones_like(like)
    place = ones[..., None]
    return Shortlist(place[..., None], place, place, place, place, ones, ones)


def remember(memory: Memory, worth: Array, *, own: bool) -> Memory:
    xp, shortlist = namespace(worth), bare_shortlist(worth)
    key = xp.round(worth * 1e5).astype(xp.int32) * 2 + 1
    offer = Offer(worth[..., None], worth, key)
    return (tell if own else hear)(memory, shortlist, offer, xp.zeros_like(key))


def situations(every: Sequence[Talks], values: Sequence[int] | None = None) -> Situations:
    """`values` replaces each camper's own points for food, water and firewood."""
    rows = [
        row._replace(person=2 * n + seat, talks=n)
        for n, talks in enumerate(every)
        for seat in (0, 1)
        for row in _answers(talks, seat, values)
    ]
    stacked: Situations = jax.tree.map(lambda *leaves: np.stack(leaves), *rows)
    return stacked


def _answers(talks: Talks, seat: int, values: Sequence[int] | None) -> list[Situations]:
    worth_of, worths, roundness = _valuation(talks, seat, values)
    memory, made = blank_memory(bare_shortlist(np.float32(0)), SeasonState()), 0
    ending = ACCEPT if talks.game.deal else LEAVE
    rows: list[Situations] = []
    for n, (by, outcome) in enumerate(talks.offers):
        memory = remember(memory, np.float32(worth_of(outcome)), own=by == seat)
        made += by == seat
        if by == seat:
            continue
        last = n + 1 == len(talks.offers)
        counter = None if last or talks.offers[n + 1][0] != seat else talks.offers[n + 1][1]
        price = float(counter.get("price", 0)) if counter else 0.0
        row = Situations(
            worths=worths,
            roundness=roundness,
            seat=seat,
            memory=memory,
            made=made,
            answer=ending if last else GOES_ON,
            counter=worth_of(counter) if counter else -1.0,
            counter_roundness=roundness_of(np.array(price)),
            earlier=len(rows),
            person=0,
            talks=0,
            scored=not talks.listed or seat == 1 or made > 0,
        )
        rows.append(row)
    return rows


def _valuation(
    talks: Talks, seat: int, values: Sequence[int] | None
) -> tuple[Callable[[Outcome], float], Array, Array]:
    if listed := talks.listed:
        places = price_places(listed, seat)
        return lambda outcome: price_worth(float(outcome["price"]) / listed, seat), *places
    each = item_worths(talks, seat, values)
    worths = np.sort(np.array(list(product(range(4), repeat=3))) @ each)[::-1]
    return partial(camper_worth, talks, seat, each), worths, np.zeros_like(worths)
