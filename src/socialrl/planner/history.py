"""What past offers to similar counterparts say about this one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, ndtri

from socialrl.deal import Points
from socialrl.dealfile import Deal, PastOffer
from socialrl.planner.sampling import resample

_SHARED_VARIANCE = 0.7
"""The share of the spread in each guess that similar counterparts have in common."""
_LAPSE_RATE = 0.03
"""The chance that a past answer had nothing to do with the terms."""
_POPULATIONS, _OFFERS_AT_ONCE = 2000, 250


def learn_from(
    deal: Deal, history: Sequence[PastOffer], own: Points, rng: np.random.Generator
) -> Points:
    """Fit a population to the history, then draw a new member, which stays uncertain."""
    points, signs, repeats = _distinct_answers(deal, history)
    centres, deviations = np.sqrt([_SHARED_VARIANCE, 1 - _SHARED_VARIANCE])[
        :, None, None
    ] * rng.normal(size=(2, _POPULATIONS, own.shape[1]))
    populations, members = ndtr(centres), ndtr(centres + deviations)
    log_weights = np.zeros(_POPULATIONS)
    for start in range(0, len(points), _OFFERS_AT_ONCE):
        part = slice(start, start + _OFFERS_AT_ONCE)
        typical = deal.their_gains(populations, points[part])
        spread = (deal.their_gains(members, points[part]) - typical).std(axis=0)
        in_character = ndtr(typical * (signs[part] / np.maximum(spread, 1e-12)))
        log_weights += np.log(_LAPSE_RATE + (1 - 2 * _LAPSE_RATE) * in_character) @ repeats[part]
    drawn = centres[resample(np.exp(log_weights - log_weights.max()), rng, len(own))]
    return np.asarray(ndtr(drawn + np.sqrt(1 - _SHARED_VARIANCE) * ndtri(own)))


def _distinct_answers(deal: Deal, history: Sequence[PastOffer]) -> tuple[Points, Points, Points]:
    """Return the terms, 1 for yes or −1 for no, and how often that answer was given to them."""
    given = Counter((past.accepted, tuple(past.terms.items())) for past in history)
    points = np.array([deal.space.encode(dict(terms)) for _, terms in given])
    signs = np.array([1.0 if accepted else -1.0 for accepted, _ in given])
    return points, signs, np.array(list(given.values()), dtype=np.float64)


def history_notes(deal: Deal, history: Sequence[PastOffer]) -> list[str]:
    return [
        f"Your guesses were updated with {len(history):,} past offers, taken as made to "
        "similar counterparts rather than to this one."
    ]
