"""Two tests of the fitted people: the chance of acceptance, and the range for the final price."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from human_fit.corpus import Talks, haggled_deals
from human_fit.planner.answers import ACCEPTS, BUYER, SELLER, Answers, answers
from human_fit.planner.model import Crowd, Model, answer, draw_crowd, replay
from human_fit.scoring import Forecasts, PriceRanges
from socialrl.strategy.arrays import Array

_SEED = 1000
_COPIES = 400
_MOST_OFFERS = 10


def forecast_acceptance(model: Model, every: Sequence[Talks]) -> Forecasts:
    """From the offers so far. A camper's priorities are hidden, so all six orders are tried."""
    accepting, total = 0, 0
    for n, values in enumerate([None] if every[0].listed else permutations((5, 4, 3))):
        rows = answers(every, values)
        replayed = replay(model, draw_crowd(model, rows, _SEED + n, _COPIES), rows)
        accepting += np.sum(replayed.weight * replayed.accepts, axis=1)
        total += np.sum(replayed.weight, axis=1)
    clusters = np.array([talks.cluster for talks in every])[rows.person // 2]
    columns = np.asarray(accepting / total), rows.answer == ACCEPTS, clusters
    return Forecasts(*(column[rows.scored] for column in columns))


def forecast_prices(model: Model, every: Sequence[Talks]) -> PriceRanges:
    """From the offers up to the buyer's first, before the seller has answered it."""
    deals = haggled_deals(every)
    low, high = price_range(model, answers(deals), _SEED, _COPIES)
    return PriceRanges.of(low, high, deals)


def price_range(model: Model, rows: Answers, seed: int, copies: int) -> Array:
    """Return the 10th and 90th percentiles of the simulated prices, as [end, deal]."""
    buyer = rows.take((rows.role == BUYER) & np.isnan(rows.opening) & ~np.isnan(rows.counter))
    seller = rows.take((rows.role == SELLER) & (rows.earlier == 0))
    crowds = [draw_crowd(model, side, seed, copies) for side in (buyer, seller)]
    order = np.random.default_rng(seed).permutation(copies)
    people, limit, room = crowds[SELLER]
    crowds[SELLER] = Crowd(people._make(each[order] for each in people), limit[:, order], room)
    buying = replay(model, crowds[BUYER], buyer._replace(earlier=seller.earlier)).likelihood
    prices, chances = _play_on(model, crowds, seller, buying)
    return np.quantile(prices, [0.1, 0.9], axis=1, weights=chances, method="inverted_cdf")


def _play_on(
    model: Model, crowds: list[Crowd], seller: Answers, weight: Array
) -> tuple[Array, Array]:
    """Return every price that each simulated pair may agree on, and the chance that they do."""
    seen = seller.take(np.s_[:, None])
    openings, asked = [-seen.offered, seen.opening], [-seen.offered, seen.asking]
    prices, chances = [], []
    for turn in range(_MOST_OFFERS):
        side = (SELLER + turn) % 2
        replied = answer(model, crowds[side], seen)
        prices.append(np.broadcast_to(np.abs(seen.offered), weight.shape))
        chances.append(weight * replied.accepts)
        weight = weight * replied.counters
        counter = np.minimum(replied.asking + crowds[side].limit, asked[side])
        seen = seen._replace(
            offered=-counter,
            conceded=asked[side] - counter,
            opening=openings[1 - side],
            asking=asked[1 - side],
            number=seen.number + 1,
        )
        asked[side] = counter
    return np.hstack(prices), np.hstack(chances) + 1e-12
