"""The guesses as a linear model of the counterpart's gains.

Each guess is standardised to a mean of 0 and a deviation of 1. One direction in that space moves
their *limit*: it changes the gain of every offer alike. The others are *trade-offs* between terms.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from socialrl.deal import Points
from socialrl.dealfile import Deal
from socialrl.dealfile.model import Guess

SHARED_VARIANCE = 0.7
"""The share of each guess's variance that similar counterparts are assumed to have in common."""
_ANSWER_SLOPE = 3.3
"""The logistic slope that matches the rest of the variance."""


@dataclass(frozen=True)
class Scale:
    """Places offers on the axis of the limit. An offer above their limit is acceptable."""

    deal: Deal
    direction: Points  # [guess], of length 1
    least_slope: float

    def place(self, points: Points) -> tuple[Points, Points]:
        """Return each offer's place, and how the trade-offs move it, as [offer, guess]."""
        gains, slopes = linearised(self.deal, points)
        along = slopes @ self.direction
        divisor = np.maximum(along, self.least_slope)
        return gains / divisor, (slopes - np.outer(along, self.direction)) / divisor[:, None]

    @property
    def ends(self) -> tuple[float, float]:
        """The lowest and highest limits that the guesses allow."""
        corners = standardised(self.deal, np.outer([0, 1], np.ones(len(self.direction))))
        limits = -corners * self.direction
        return float(limits.min(axis=0).sum()), float(limits.max(axis=0).sum())


def scale_for(deal: Deal, points: Points) -> Scale | None:
    """Return None if the guesses have no bearing on these offers."""
    slopes = linearised(deal, points)[1]
    sizes = np.linalg.norm(slopes, axis=1)
    if not sizes.any():
        return None
    usual = np.median(slopes, axis=0)
    usual = usual if usual.any() else slopes[sizes.argmax()]
    return Scale(deal, usual / np.linalg.norm(usual), 0.25 * float(np.median(sizes[sizes > 0])))


def linearised(deal: Deal, points: Points) -> tuple[Points, Points]:
    """Return their gains at the average guesses, and the slopes as [offer, guess]."""
    # A guess that bears on my side too, such as my own needs, is not theirs to reveal.
    steps = np.diag([0.5 * (guess not in deal.shared_guesses) for guess in deal.guesses])
    worlds = np.vstack([np.zeros((1, len(steps))), steps, -steps])
    gains = deal.their_gains(quantiles_of(deal, worlds), points)
    with np.errstate(invalid="ignore"):
        slopes = gains[1 : len(steps) + 1] - gains[len(steps) + 1 :]
    return gains[0], np.where(np.isfinite(slopes), slopes, 0).T


def fit_tradeoffs(
    places: Points, slopes: Points, weights: Points, accepted: Points, paid: NDArray[np.bool_]
) -> tuple[Points, Points]:
    """Return the mean and covariance of the trade-offs, by Laplace's approximation."""
    count = slopes.shape[1]
    features = np.column_stack([np.ones(len(places)), places, slopes])[~paid]
    centre = np.r_[0, _ANSWER_SLOPE, np.zeros(count)]
    prior = np.diag(1 / np.r_[100, 2, np.full(count, SHARED_VARIANCE * _ANSWER_SLOPE**2)])
    fitted, hessian = np.zeros(count + 2), prior
    for _ in range(12):
        chance = expit(features @ fitted)
        gradient = features.T @ (weights[~paid] * (accepted[~paid] - chance))
        hessian = prior + (features.T * weights[~paid] * chance * (1 - chance)) @ features
        fitted += np.linalg.solve(hessian, gradient - prior @ (fitted - centre))
    slope = max(fitted[1], _ANSWER_SLOPE / 2)
    precision = np.linalg.inv(np.linalg.inv(hessian)[2:, 2:]) * min(slope, _ANSWER_SLOPE) ** 2
    pull = precision @ fitted[2:] / slope
    if paid.any():
        # Prices paid lie about equally far above the limit, whatever the other terms were.
        centred = slopes[paid] - np.average(slopes[paid], axis=0, weights=weights[paid])
        weighted = centred.T * weights[paid] / (1 - SHARED_VARIANCE)
        precision, pull = precision + weighted @ centred, pull - weighted @ places[paid]
    covariance = np.linalg.inv(precision)
    return covariance @ pull, covariance


def standardised(deal: Deal, quantiles: Points) -> Points:
    pairs = zip(deal.guesses, quantiles.T, strict=True)
    return np.column_stack([(g.at(q) - g.mean) / (_deviation(g) or 1) for g, q in pairs])


def quantiles_of(deal: Deal, standard: Points) -> Points:
    quantiles = np.empty_like(standard)
    for column, guess in enumerate(deal.guesses):
        amounts = guess.mean + standard[:, column] * _deviation(guess)
        quantiles[:, column] = _quantile(guess, amounts)
    return quantiles


def _deviation(guess: Guess) -> float:
    width = guess.high - guess.low
    if guess.likely is None:
        return float(width / 12**0.5)
    return float(
        ((width**2 - (guess.likely - guess.low) * (guess.high - guess.likely)) / 18) ** 0.5
    )


def _quantile(guess: Guess, amounts: Points) -> Points:
    """The inverse of `Guess.at`."""
    width = (guess.high - guess.low) or 1
    share = (amounts - guess.low) / width
    if guess.likely is None:
        return share
    peak = np.clip((guess.likely - guess.low) / width, 1e-12, 1 - 1e-12)
    inside = np.where(share < peak, share**2 / peak, 1 - (1 - share) ** 2 / (1 - peak))
    return np.where((share > 0) & (share < 1), inside, share)
