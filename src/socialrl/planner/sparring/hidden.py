"""The counterpart's secret side: one draw of the deal's guesses, and what it makes possible."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from socialrl.deal import Party, Points, Utility
from socialrl.deal.search import candidates
from socialrl.dealfile.model import THEM, Deal
from socialrl.files import InputError
from socialrl.games import derive_seed

_DRAWS = 2000
_WIDENINGS = (0.0, 0.25, 1.0, 4.0, 16.0)
_MOST_LISTED = 200_000


@dataclass(frozen=True)
class Hidden:
    quantiles: Points
    party: Party
    """Its utility is their gain over walking away."""


def draw_hidden(deal: Deal, seed: int) -> Hidden:
    """A counterpart who could have made the offers in `talks`, past the guesses if need be."""
    offers = [deal.space.encode(offer.terms) for offer in deal.transcript.offers_by(THEM)]
    draws = np.random.default_rng(derive_seed(seed, "hidden")).random((_DRAWS, len(deal.guesses)))
    for widening in _WIDENINGS:
        worlds = draws * (1 + 2 * widening) - widening
        if offers:
            worlds = worlds[(deal.their_gains(worlds, np.stack(offers)) >= 0).all(axis=1)]
        if len(worlds):
            return _hidden(deal, worlds[0])
    raise InputError(
        f"{deal.title}: an offer of theirs in talks is past their walk-away point, however the "
        "guesses fall. Give walk_away.them a range that allows it."
    )


def packages_to_search(deal: Deal, them: Party) -> Points:
    """Every package or, where there are too many, those near the best for both."""
    space = deal.space
    if space.size <= _MOST_LISTED:
        return space.grid()

    def blend(share: float) -> Party:
        return _party(deal, lambda at: share * deal.my_gains(at) + (1 - share) * them.utility(at))

    blends = [] if space.amount else [blend(share) for share in np.linspace(0.1, 0.9, 9)]
    return np.concatenate([candidates(space, party) for party in (deal.me, them, *blends)])


def _hidden(deal: Deal, quantiles: Points) -> Hidden:
    return Hidden(quantiles, _party(deal, lambda at: deal.their_gains(quantiles[None], at)[0]))


def _party(deal: Deal, gains: Callable[[Points], Points]) -> Party:
    return Party("them", Utility((_Gains(tuple(range(len(deal.space.issues))), gains),)), 0.0)


@dataclass(frozen=True)
class _Gains:
    columns: tuple[int, ...]
    of_rows: Callable[[Points], Points]

    def __call__(self, points: Points) -> Points:
        return self.of_rows(points.reshape(-1, len(self.columns))).reshape(points.shape[:-1])
