"""How a person answers an offer, for one term or many.

Every amount is that person's gain over walking away, in money. They never take a loss. They are
likelier to accept the nearer an offer comes to what they ask, and likelier to leave the further it
lies past their limit. Otherwise they give up a share of the gap. A reply holds the chance of each
answer, so that a search over offers is not misled by the luck of a draw.

docs/research/people.md gives the source of each number.
"""

from dataclasses import dataclass, replace
from math import gamma
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from socialrl.deal import Points

_LEAST_ROOM = 0.08
"""As a share of the price. People expect some haggling, however well their limit is known."""
_TIRING_SHAPE = 1.5
_LAPSE = 0.02
"""The chance that even a generous offer is not taken at once."""


@dataclass(frozen=True)
class Habits:
    """How a population bargains. Distances are in units of a person's `scale`."""

    ambition: tuple[float, float] = (0.4, 1.2)
    """The range of what they would open with, as a share of the usual room."""
    keenness: float = 1.5
    """The log-odds that they accept an offer which just meets what they ask."""
    greed: float = 3.5
    """How fast those log-odds fall with the gap."""
    haggling: float = 0.5
    """How far they fall for a first offer."""
    caving: float = 2.3
    """How far they rise for a last offer."""
    anchoring: float = 0.3
    """The share of the gap that they give up after a first offer."""
    splitting: float = 0.15
    """The share of the gap that they give up after a concession."""
    reciprocity: float = 0.3
    """The share of that concession that they return on top."""
    tolerance: float = 1.0
    """How far past their limit an offer lies when it drives half of them away."""
    withdrawal: tuple[float, float] = (0.05, 0.3)
    """The chance that they take their own offer back when they tire, and when they take offence."""
    credence: float = 0.5
    """The chance that they believe a claim."""
    rational: bool = False
    """If true, they accept whatever beats walking away, and never leave."""


class People(NamedTuple):
    """Traits, one for each simulated person."""

    ambition: Points
    softness: Points
    """Added to the log-odds of accepting."""
    generosity: Points
    """Multiplies each concession. Some people make none."""


class Turn(NamedTuple):
    """An offer as the person who must answer it sees it."""

    offered: Points
    asking: Points
    """Their gain from their own last offer, or from the one that they would have opened with."""
    scale: Points
    conceded: Points | None
    """How much this offer improves on the one before. None for a first offer."""
    last: float
    """The chance that they will not go on after this offer."""
    opened: bool = True
    """Whether they have named terms yet."""
    has_rival: bool = False
    """Whether they have been told, truly, of a competing offer."""


class Reply(NamedTuple):
    accepts: Points
    counters: Points
    withdraws: Points
    """The chance that they leave and take their offer back. Others leave it on the table."""
    asking: Points
    """Their gain from their counter-offer."""


def habits_of(kind: str | None, style: str) -> Habits:
    habits = Habits()
    if style == "tough":
        return replace(habits, keenness=0.3, anchoring=0.15, splitting=0.07, reciprocity=0.15)
    if style == "soft":
        return replace(habits, keenness=2.7, anchoring=0.45, splitting=0.25, tolerance=1.5)
    return replace(habits, rational=style == "rational")


def draw_people(habits: Habits, rng: np.random.Generator, count: int) -> People:
    return People(
        ambition=rng.uniform(*habits.ambition, count),
        softness=rng.normal(0, 0.8, count),
        generosity=np.maximum(rng.uniform(-0.3, 2.2, count), 0),
    )


def usual_room(spread: float, price: float) -> float:
    """Return how much people expect to haggle over, from the range of their limits and the price.

    `price` is 0 where the deal has none.
    """
    return max(spread, _LEAST_ROOM * price)


def scale_of(opening: Points, room: float) -> Points:
    """Return the amount by which each person judges offers, from the gain of their opening."""
    return (opening + room) / 2


def tiring(rounds: float, made: int) -> float:
    """Return the chance that the offer numbered `made` is the last that they will answer.

    Talks that reach no deal have a Weibull length, whose mean is `rounds` offers.
    """
    before, after = (n * gamma(1 + 1 / _TIRING_SHAPE) / rounds for n in (made - 1, made + 1))
    return float(1 - np.exp(before**_TIRING_SHAPE - after**_TIRING_SHAPE))


def reply(habits: Habits, people: People, turn: Turn) -> Reply:
    """Answer an offer. The arrays of `turn` may have more axes, before that of the people."""
    within, asking = turn.offered >= 0, _counter(habits, people, turn)
    if habits.rational:
        return Reply(1.0 * within, (1 - turn.last) * ~within, 0.0 * within, asking)
    odds = habits.keenness + people.softness - habits.haggling * (turn.conceded is None)
    odds = odds + habits.credence * turn.has_rival
    odds = odds - habits.greed * (turn.asking - turn.offered) / turn.scale
    now, at_last = (within * (1 - _LAPSE) * expit(odds + extra) for extra in (0, habits.caving))
    # With no terms of their own to compare it with, an opening may lie further off.
    tolerance = habits.tolerance * (1 if turn.opened else 2)
    offence = expit(4 * (-turn.offered / turn.scale - tolerance))
    accepts = (1 - turn.last) * now + turn.last * at_last
    tired, offended = habits.withdrawal
    withdraws = (
        offence * (1 - accepts) * offended + (1 - offence) * turn.last * (1 - at_last) * tired
    )
    return Reply(accepts, (1 - turn.last) * (1 - now) * (1 - offence), withdraws, asking)


def _counter(habits: Habits, people: People, turn: Turn) -> Points:
    gap = np.maximum(turn.asking - np.maximum(turn.offered, -turn.scale), 0)
    if turn.conceded is None:
        given = habits.anchoring * gap
    else:
        earned = np.clip(turn.conceded, 0, gap)
        given = habits.reciprocity * earned + habits.splitting * np.minimum(gap, 4 * earned)
    given = given * people.generosity * (1 + habits.credence * turn.has_rival / 2)
    # They keep part of their room, and never give more than was asked.
    return np.asarray(turn.asking - np.minimum(given, np.minimum(0.8 * turn.asking, gap)))
