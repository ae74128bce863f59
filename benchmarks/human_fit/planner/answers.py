"""Each recorded answer to an offer, with what the person had seen.

Limits are unknown, so amounts are *worths*: the share of the listing to a seller, minus that to a
buyer, and the share of all the points to a camper. NaN marks an amount that does not exist.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from human_fit.corpus import Talks, camper_worth, item_worths
from socialrl.strategy.arrays import Array

BUYER, SELLER, CAMPER = range(3)
ACCEPTS, GOES_ON, LEAVES = range(3)


class Answers(NamedTuple):
    """One row for each offer. A person's rows are consecutive."""

    offered: Array
    conceded: Array
    opening: Array
    asking: Array
    number: Array
    """Of the offer answered. The listing is the first."""
    answer: Array
    counter: Array
    role: Array
    earlier: Array
    """How many offers this person had answered before."""
    person: Array
    scored: Array
    """False for the seller's asking price, which nobody is expected to take."""

    def take(self, rows: Array) -> "Answers":
        return Answers(*(column[rows] for column in self))


def answers(every: Sequence[Talks], values: Sequence[int] | None = None) -> Answers:
    """`values` replaces each camper's own points for food, water and firewood."""
    rows = [
        row._replace(person=2 * n + seat)
        for n, talks in enumerate(every)
        for seat in (0, 1)
        for row in _answers_of(talks, seat, values)
    ]
    return Answers(*map(np.array, zip(*rows, strict=True)))


def _answers_of(talks: Talks, seat: int, values: Sequence[int] | None) -> Iterator[Answers]:
    own: list[float] = []
    heard: list[float] = []
    worths = _worths(talks, seat, values)
    for n, (by, _) in enumerate(talks.offers):
        if by == seat:
            own.append(worths[n])
            continue
        last = n + 1 == len(worths)
        yield Answers(
            offered=worths[n],
            conceded=worths[n] - heard[-1] if heard else np.nan,
            opening=own[0] if own else np.nan,
            asking=own[-1] if own else np.nan,
            number=n + 1,
            answer=(ACCEPTS if talks.game.deal else LEAVES) if last else GOES_ON,
            counter=worths[n + 1] if not last and talks.offers[n + 1][0] == seat else np.nan,
            role=seat if talks.listed else CAMPER,
            earlier=len(heard),
            person=0,
            scored=not talks.listed or seat == SELLER or bool(own),
        )
        heard.append(worths[n])


def _worths(talks: Talks, seat: int, values: Sequence[int] | None) -> list[float]:
    if listed := talks.listed:
        sign = 1 if seat == SELLER else -1
        return [sign * float(outcome["price"]) / listed for _, outcome in talks.offers]
    each = item_worths(talks, seat, values)
    return [camper_worth(talks, seat, each, outcome) for _, outcome in talks.offers]
