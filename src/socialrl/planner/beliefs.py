"""Beliefs about the other side. Each *world* is one draw of the guesses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import Deal, PastOffer
from socialrl.dealfile.expectation import spread_quantiles
from socialrl.planner.sampling import Indices


@dataclass(frozen=True)
class Beliefs:
    deal: Deal
    quantiles: Points  # [world, guess]
    shift: Points
    """[world]: added to all their gains, where the guesses could not explain the talks."""

    def gains(self, points: Points) -> Points:
        """Return their gains as [world, outcome]."""
        return self.deal.their_gains(self.quantiles, points) + self.shift[:, None]

    def take(self, worlds: Indices | slice) -> "Beliefs":
        return Beliefs(self.deal, self.quantiles[worlds], self.shift[worlds])

    def thinned(self, count: int) -> "Beliefs":
        """Return a few worlds that cover each guess evenly."""
        ranks = spread_quantiles(count, self.quantiles.shape[1]) * len(self.shift)
        ordered = np.sort(self.quantiles, axis=0)
        quantiles = np.take_along_axis(ordered, ranks.astype(np.intp), axis=0)
        return Beliefs(self.deal, quantiles, np.zeros(count))


def draw_beliefs(
    deal: Deal, history: Sequence[PastOffer], count: int, rng: np.random.Generator
) -> Beliefs:
    """Draw worlds that fit the history, but not yet the talks. Each guess is stratified."""
    evenly = (np.arange(count) + 0.5) / count
    quantiles = rng.permuted(np.tile(evenly[:, None], (1, len(deal.guesses))), axis=0)
    if history and deal.guesses:
        from socialrl.planner.history import learn_from  # it imports SciPy, which is slow

        quantiles = learn_from(deal, history, quantiles, rng)
    return Beliefs(deal, quantiles, np.zeros(count))
