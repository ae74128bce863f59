"""Two tests of the fitted people: the chance of acceptance, and the range for the final price."""

from collections.abc import Sequence
from itertools import permutations

import jax
import jax.numpy as jnp
import numpy as np

from human_fit.corpus import LOWEST_PRICE, Talks, haggled_deals
from human_fit.scoring import Forecasts, PriceRanges
from human_fit.tactic.model import draw_noise, likelihood_of, replay, reply
from human_fit.tactic.situations import GOES_ON, Situations, remember, situations
from socialrl.strategy.arrays import Array
from socialrl.strategy.choices import ACCEPT
from socialrl.strategy.humans import Ranges

_SEED = 1000
_COPIES = 400
_MOST_EXCHANGES = 12
_Haggle = tuple[list[Situations], Array, Array]


def forecast_acceptance(ranges: Ranges, every: Sequence[Talks]) -> Forecasts:
    """From the offers so far. A camper's priorities are hidden, so all six orders are tried."""
    priced, accepting, total = every[0].listed is not None, 0, 0
    for n, values in enumerate([None] if priced else permutations((5, 4, 3))):
        rows = situations(every, values)
        noise = draw_noise(_SEED + n, 2 * len(every), _COPIES if priced else _COPIES // 4)
        replayed = replay(ranges, noise, rows, priced)
        accepting += np.sum(replayed.weight * (replayed.reply.answer == ACCEPT), axis=1)
        total += np.sum(replayed.weight, axis=1)
    clusters = np.array([talks.cluster for talks in every])[rows.talks]
    columns = np.asarray(accepting / total), rows.answer == ACCEPT, clusters
    return Forecasts(*(column[rows.scored] for column in columns))


def forecast_prices(ranges: Ranges, every: Sequence[Talks]) -> PriceRanges:
    """From the offers up to the buyer's first, before the seller has answered it."""
    deals = haggled_deals(every)
    rows = situations(deals)
    sellers = (rows.seat == 1) & (rows.earlier == 0)
    buyers = (rows.seat == 0) & (rows.made == 0) & (rows.counter >= 0)
    buyer, seller = (jax.tree.map(lambda x, at=at: x[at, None], rows) for at in (buyers, sellers))
    noise = [draw_noise(_SEED + seat, len(deals), _COPIES) for seat in (0, 1)]
    worths, weights = jax.device_get(_play_on(ranges, noise, buyer, seller))
    ends = np.quantile(worths, [0.1, 0.9], axis=1, weights=weights + 1e-12, method="inverted_cdf")
    low, high = LOWEST_PRICE + (1 - LOWEST_PRICE) * ends
    return PriceRanges.of(low, high, deals)


@jax.jit
def _play_on(
    ranges: Ranges, noise: Array, buyer: Situations, seller: Situations
) -> tuple[Array, Array]:
    """Each simulated pair's last offer in the seller's worth, and its weight: 0 without a deal."""
    weights = likelihood_of(reply(ranges, noise[0], buyer, priced=True), buyer)
    zero = jnp.zeros_like(weights)

    def widened(seen: Situations) -> Situations:
        def widen(leaf: Array) -> Array:
            return jnp.broadcast_to(leaf, zero.shape + leaf.shape[2:])

        return seen._replace(memory=jax.tree.map(widen, seen.memory))

    def exchange(_: Array, state: _Haggle) -> _Haggle:
        seats, standing, answer = state
        for seat in (1, 0):
            replied = reply(ranges, noise[seat], seats[seat], priced=True)
            answer = jnp.where(answer == GOES_ON, replied.answer, answer)
            offered = replied.worth if seat else 1 - replied.worth
            standing = jnp.where(answer == GOES_ON, offered, standing)
            seats[seat] = _after(seats[seat], replied.worth, own=True)
            seats[1 - seat] = _after(seats[1 - seat], 1 - replied.worth, own=False)
        return seats, standing, answer

    seats = [_after(widened(buyer), buyer.counter + zero, own=True), widened(seller)]
    start = seats, 1 - buyer.counter + zero, zero + GOES_ON
    _, standing, answer = jax.lax.fori_loop(0, _MOST_EXCHANGES, exchange, start)
    return standing, weights * (answer == ACCEPT)


def _after(seen: Situations, worth: Array, *, own: bool) -> Situations:
    return seen._replace(memory=remember(seen.memory, worth, own=own), made=seen.made + own)
