"""Beliefs about the other side. Each *world* is one draw of the guesses, given the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.dealfile.history import PastOffer
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.planner.history import learn_from
from socialrl.planner.sampling import resample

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
        quantiles = learn_from(deal, history, quantiles, rng)
    return _fitting_the_talks(Beliefs(deal, quantiles, np.zeros(count)), rng)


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
