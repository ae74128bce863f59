"""Beliefs about the other side. Each *world* is one draw of the guesses, given the evidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from socialrl.deal import Points
from socialrl.dealfile.model import ME, THEM, Deal, PastOffer

_SHARED_VARIANCE = 0.7
"""The share of the spread in each guess that similar counterparts have in common."""
_LAPSE_RATE = 0.03
"""The chance that a past answer had nothing to do with the terms."""
_POPULATIONS, _OFFERS_AT_ONCE = 2000, 250
_TOO_SURPRISING = 0.02


@dataclass(frozen=True)
class Beliefs:
    deal: Deal
    quantiles: Points  # [world, guess]
    shift: Points
    """[world]: added to all their gains, where the guesses could not explain the talks."""

    def gains(self, points: Points) -> Points:
        """Return their gains as [world, outcome]."""
        return self.deal.their_gains(self.quantiles, points) + self.shift[:, None]

    def take(self, worlds: NDArray[np.intp] | slice) -> "Beliefs":
        return Beliefs(self.deal, self.quantiles[worlds], self.shift[worlds])


def draw_beliefs(
    deal: Deal, history: Sequence[PastOffer], count: int, rng: np.random.Generator
) -> Beliefs:
    """Draw worlds that fit the history and the facts of the talks. Each guess is stratified."""
    evenly = (np.arange(count) + 0.5) / count
    quantiles = rng.permuted(np.tile(evenly[:, None], (1, len(deal.guesses))), axis=0)
    if history and deal.guesses:
        quantiles = _like_past_counterparts(deal, history, quantiles, rng)
    return _fitting_the_talks(Beliefs(deal, quantiles, np.zeros(count)), rng)


def resample(weights: Points, rng: np.random.Generator, count: int) -> NDArray[np.intp]:
    """Resample systematically, in a shuffled order so that any prefix is a fair sample."""
    marks = (np.arange(count) + 0.5) / count * weights.sum()
    return rng.permutation(np.searchsorted(np.cumsum(weights), marks))


def _like_past_counterparts(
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


def _fitting_the_talks(beliefs: Beliefs, rng: np.random.Generator) -> Beliefs:
    """Keep worlds where they would take their own offers and, if rational, had to refuse mine."""
    deal, count = beliefs.deal, len(beliefs.shift)
    offers = [talk for talk in deal.talks if talk.terms is not None]
    if not offers:
        return beliefs
    gains = beliefs.gains(np.array([deal.space.encode(talk.terms or {}) for talk in offers]))
    seats = np.array([talk.seat for talk in offers])
    refused = (seats == ME) & (np.arange(len(seats)) < len(seats) - 1) & (deal.style == "rational")
    least = -gains[:, seats == THEM].min(axis=1, initial=np.inf)
    most = -gains[:, refused].max(axis=1, initial=-np.inf)
    fits = (least <= 0) & (most > 0)
    if fits.mean() >= _TOO_SURPRISING:
        return beliefs.take(resample(fits.astype(np.float64), rng, count))
    # The guesses were wrong by an unknown amount, so move their limit far enough to fit.
    doubt = max(float(gains.std(axis=0).max()), 0.1 * float(np.abs(gains).max()))
    beyond = rng.exponential(doubt, count)
    shift = np.where(most > 0, least + beyond, np.maximum(most - beyond, least))
    return Beliefs(deal, beliefs.quantiles, np.where(fits, 0, shift))
