"""The size of a deal in money, from the guesses and never from an issue's range."""

from dataclasses import dataclass

import numpy as np

from socialrl.deal import DateIssue, NumericIssue, Points
from socialrl.planner.beliefs import Beliefs
from socialrl.strategy.counterpart import usual_room

_SAMPLE, _NEAR_THEIR_LIMIT = 4000, 40


@dataclass(frozen=True)
class Stakes:
    room: float
    """How much the other side expects to haggle over."""
    column: int | None = None
    """The main term, such as a price or a salary: the amount that carries the most money."""
    slope: float = 0.0
    """What one more unit of it gains them."""
    rate: float = 1.0
    """What I gain for each unit that they lose on it."""


def measure_stakes(beliefs: Beliefs) -> Stakes:
    deal, few = beliefs.deal, beliefs.thinned(16)
    typical = _at_their_limit(few)
    theirs = beliefs.gains(typical[None])[:, 0]
    theirs = theirs[np.isfinite(theirs)]
    spread = 12**0.5 * float(theirs.std()) if len(theirs) else 0.0
    price, main = -1.0, Stakes(0.0)
    for column, issue in enumerate(deal.space.issues):
        is_date = isinstance(issue, DateIssue)
        if not isinstance(issue, NumericIssue) or (is_date and len(typical) > 1):
            continue
        pair = np.stack([typical, typical + issue.step * (np.arange(len(typical)) == column)])
        with np.errstate(invalid="ignore"):
            gained, lost = np.diff(few.gains(pair).mean(axis=0))[0], -np.diff(deal.worths(pair))[0]
        size = 0.0 if is_date else abs(gained / issue.step * typical[column])
        if np.isfinite(gained) and np.isfinite(lost) and gained * lost > 0 and size > price:
            price, main = float(size), Stakes(0.0, column, gained / issue.step, lost / gained)
    # With no price and no doubt about their limit, the zone of agreement is the only measure.
    room = usual_room(spread, max(price, 0)) or abs(float(deal.worths(typical)))
    return Stakes(room if 0 < room < np.inf else 1.0, main.column, main.slope, main.rate)


def _at_their_limit(few: Beliefs) -> Points:
    """Return the best package for me among some that only just beat walking away for them."""
    points = few.deal.space.sample(np.random.default_rng(0), _SAMPLE)
    theirs = few.gains(points).mean(axis=0)
    nearest = points[np.argsort(np.abs(theirs))[: _NEAR_THEIR_LIMIT if points.shape[1] > 1 else 1]]
    return np.asarray(nearest[few.deal.worths(nearest).argmax()])
