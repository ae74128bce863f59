"""Beliefs about the other parties. Each *world* is one draw of the guesses, given the votes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.dealfile import ME, GroupDeal, Style
from socialrl.planner.sampling import Indices

_HOLDING_OUT: dict[Style, float] = {"rational": 1e-6, "soft": 0.2, "human": 0.4, "tough": 0.6}
"""The weight left to a world in which a party voted down what it would have gained by."""
_UNHEARD_OF = 1e-6
_SWEEPS = 30
_ALL = slice(None)


@dataclass(frozen=True)
class Beliefs:
    group: GroupDeal
    quantiles: Points  # [world, guess]
    shift: Points
    """[seat, world]: added to all its gains, where the guesses could not explain its votes."""

    def gains(self, points: Points, worlds: Indices | slice = _ALL) -> NDArray[np.float32]:
        """Return gains as [seat, world, outcome]."""
        gains = self.group.gains(self.quantiles[worlds], points)
        gains += self.shift[:, worlds, None]
        return gains

    def record(self) -> tuple[Points, Points]:
        """Return the least gain that each backed and the most that it refused, as [seat, world]."""
        points, ayes, noes = _votes(self.group)
        gains = self.gains(points)
        return (
            np.where(ayes, gains, np.inf).min(axis=2, initial=np.inf),
            np.where(noes, gains, -np.inf).max(axis=2, initial=-np.inf),
        )


def draw_beliefs(group: GroupDeal, count: int, rng: np.random.Generator) -> Beliefs:
    evenly = (np.arange(count) + 0.5) / count
    quantiles = rng.permuted(np.tile(evenly[:, None], (1, len(group.guesses))), axis=0)
    unshifted = np.zeros((len(group.names), count))
    if not group.talks:
        return Beliefs(group, quantiles, unshifted)
    quantiles = _fitting_the_votes(group, quantiles, rng)
    backed, refused = Beliefs(group, quantiles, unshifted).record()
    rational = np.array([style == "rational" for style in group.styles])[:, None]
    # Shift slightly further than the votes need, so that rounding cannot undo it.
    shift = np.maximum(np.where(rational, np.minimum(-1.001 * refused, 0), 0), -1.001 * backed)
    shift[ME] = 0
    return Beliefs(group, quantiles, np.where(np.isfinite(shift), shift, 0))


def _fitting_the_votes(group: GroupDeal, quantiles: Points, rng: np.random.Generator) -> Points:
    """Run Metropolis steps party by party. Weighing whole worlds would leave only a handful."""
    bears_on = group.guess_seats  # [guess, seat]
    shared = bears_on.sum(axis=1) > 1
    own = bears_on & ~shared[:, None]
    fit = _log_likelihood(group, quantiles)
    for _ in range(_SWEEPS):
        fresh = np.where(shared, quantiles, rng.random(quantiles.shape))
        tried = _log_likelihood(group, fresh)
        kept = np.log(rng.random(fit.shape)) < tried - fit
        quantiles, fit = np.where((own @ kept).T, fresh, quantiles), np.where(kept, tried, fit)
        if shared.any():
            fresh = np.where(shared, rng.random(quantiles.shape), quantiles)
            tried = _log_likelihood(group, fresh)
            kept = np.log(rng.random(len(fresh))) < (tried - fit).sum(axis=0)
            quantiles, fit = np.where(kept[:, None], fresh, quantiles), np.where(kept, tried, fit)
    return quantiles


def _log_likelihood(group: GroupDeal, quantiles: Points) -> Points:
    """Return the log-likelihood of each party's votes, as [seat, world]."""
    points, ayes, noes = _votes(group)
    gaining = group.gains(quantiles, points) >= 0
    holding_out = np.log([_HOLDING_OUT[style] for style in group.styles])[:, None]
    against_itself, held_out = (ayes & ~gaining).sum(axis=2), (noes & gaining).any(axis=2)
    return np.asarray(np.log(_UNHEARD_OF) * against_itself + holding_out * held_out)


def _votes(group: GroupDeal) -> tuple[Points, NDArray[np.bool_], NDArray[np.bool_]]:
    """Return the proposals so far, and [seat, 1, proposal] masks of the ayes and the noes."""
    points = np.zeros((len(group.talks), len(group.space.issues)))
    ayes, noes = np.zeros((2, len(group.names), 1, len(points)), dtype=np.bool_)
    for index, talk in enumerate(group.talks):
        points[index] = group.space.encode(talk.terms)
        ayes[list(talk.ayes), 0, index] = noes[list(talk.noes), 0, index] = True
    return points, ayes, noes
