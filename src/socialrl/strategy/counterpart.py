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

from socialrl.deal import Points
from socialrl.strategy.arrays import Array, namespace

_LEAST_ROOM = 0.08
"""As a share of the price. People expect some haggling, however well their limit is known."""
_LAPSE = 0.02
"""The chance that even a generous offer is not taken at once."""


@dataclass(frozen=True)
class Habits:
    """How a population bargains. Distances are in units of a person's `scale`."""

    ambition: tuple[float, float] = (0.35, 1.0)
    """The range of what they would open with, as a share of the usual room."""
    keenness: float = 1.55
    """The log-odds that they accept an offer which just meets what they ask."""
    greed: float = 2.43
    """How fast those log-odds fall with the gap."""
    haggling: float = 0.67
    """How far they fall for a first offer."""
    reluctance: float = 1.0
    """How far they fall for an offer that is no better than one they have refused."""
    caving: float = 2.3
    """How far they rise for a last offer."""
    variety: float = 1.13
    """Their standard deviation from one person to the next."""
    anchoring: float = 0.47
    """The share of the gap that they give up after a first offer."""
    splitting: float = 0.025
    """The share of the gap that they give up after a concession."""
    reciprocity: float = 0.12
    """The share of that concession that they return on top."""
    unevenness: float = 1.25
    """How far concessions vary between people, as a share of the usual. Past 1, some make none."""
    tolerance: float = 1.0
    """How far past their limit an offer lies when it drives half of them away."""
    withdrawal: tuple[float, float] = (0.05, 0.3)
    """The chance that they take their own offer back when they tire, and when they take offence."""
    persistence: float = 3.0
    """The Weibull shape of the talks' length. The higher it is, the fewer leave early."""
    overtime: float = 2.0
    """How many offers longer than the usual talks they will go on for, while no deal is made."""
    credence: float = 0.5
    """The chance that they believe a claim."""
    rational: bool = False
    """If true, they accept whatever beats walking away, and never leave."""


_KINDS: dict[str | None, Habits] = {
    # Sellers who invite offers take a first one readily, and ignore a low one.
    "listing": Habits(
        haggling=-0.55, tolerance=0.33, withdrawal=(0.02, 0.1), persistence=1.5, overtime=0
    ),
    "car": Habits(withdrawal=(0.03, 0.15)),
    "house": Habits(withdrawal=(0.1, 0.3)),
    "supplier": Habits(withdrawal=(0.02, 0.15)),
}
"""Jobs and rents keep the defaults."""
_STYLES = {"tough": (-1.2, 0.5, 0.75), "soft": (1.2, 1.5, 1.5)}
"""What each adds to keenness, and its factors for concessions and for tolerance."""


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
    last: float | Points
    """The chance that they will not go on after this offer."""
    opened: bool | Array = True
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
    habits = _KINDS.get(kind, Habits())
    keener, giving, tolerating = _STYLES.get(style, (0, 1, 1))
    return replace(
        habits,
        keenness=habits.keenness + keener,
        anchoring=habits.anchoring * giving,
        splitting=habits.splitting * giving,
        reciprocity=habits.reciprocity * giving,
        tolerance=habits.tolerance * tolerating,
        rational=style == "rational",
    )


def draw_people(habits: Habits, rng: np.random.Generator, count: int) -> People:
    return People(
        ambition=rng.uniform(*habits.ambition, count),
        softness=habits.variety * rng.standard_normal(count),
        generosity=np.maximum(1 + habits.unevenness * rng.uniform(-1, 1, count), 0),
    )


def usual_room(spread: float, price: float) -> float:
    """Return how much people expect to haggle over, from the range of their limits and the price.

    `price` is 0 where the deal has none.
    """
    return max(spread, _LEAST_ROOM * price)


def scale_of(opening: Points, room: float) -> Points:
    """Return the amount by which each person judges offers, from the gain of their opening."""
    return (opening + room) / 2


def tiring(habits: Habits, rounds: Array, made: Array) -> Array:
    """Return the chance that the offer numbered `made` is the last that they will answer.

    Talks that reach no deal have a Weibull length, whose mean is `rounds` offers, and
    the overtime. One offer, if that is all that is expected, has none.
    """
    xp, shape = namespace(made), habits.persistence
    mean = rounds + xp.minimum(habits.overtime, rounds - 1)
    before, after = (n * gamma(1 + 1 / shape) / mean for n in (xp.maximum(made - 1, 0), made + 1))
    return 1 - xp.exp(before**shape - after**shape)


def reply(habits: Habits, people: People, turn: Turn) -> Reply:
    """Answer an offer. The arrays of `turn` may have more axes, before that of the people."""
    within, asking = turn.offered >= 0, _counter(habits, people, turn)
    if habits.rational:
        takes = within.astype(np.float64)
        return Reply(takes, (1 - turn.last) * (1 - takes), 0 * takes, asking)
    unwilling = (
        habits.haggling if turn.conceded is None else habits.reluctance * (turn.conceded <= 0)
    )
    odds = habits.keenness + people.softness - unwilling + habits.credence * turn.has_rival
    odds = odds - habits.greed * (turn.asking - turn.offered) / turn.scale
    now, at_last = (within * (1 - _LAPSE) * _expit(odds + extra) for extra in (0, habits.caving))
    # With no terms of their own to compare it with, an opening may lie further off.
    tolerance = habits.tolerance * (2 - 1 * turn.opened)
    offence = _expit(4 * (-turn.offered / turn.scale - tolerance))
    accepts = (1 - turn.last) * now + turn.last * at_last
    tired, offended = habits.withdrawal
    withdraws = (
        offence * (1 - accepts) * offended + (1 - offence) * turn.last * (1 - at_last) * tired
    )
    return Reply(accepts, (1 - turn.last) * (1 - now) * (1 - offence), withdraws, asking)


def _expit(log_odds: Array) -> Array:
    """SciPy's own takes a tenth of a plan's time to import."""
    return 0.5 + 0.5 * namespace(log_odds).tanh(0.5 * log_odds)


def _counter(habits: Habits, people: People, turn: Turn) -> Array:
    xp = namespace(turn.asking)
    gap = xp.maximum(turn.asking - xp.maximum(turn.offered, -turn.scale), 0)
    if turn.conceded is None:
        given = habits.anchoring * gap
    else:
        earned = xp.clip(turn.conceded, 0, gap)
        given = habits.reciprocity * earned + habits.splitting * xp.minimum(gap, 4 * earned)
    given = given * people.generosity * (1 + habits.credence * turn.has_rival / 2)
    # They keep part of their room, and never ask for less than is offered.
    return xp.maximum(turn.asking - xp.minimum(given, 0.8 * turn.asking), turn.offered)
