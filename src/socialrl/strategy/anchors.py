"""The scale on which the strategist measures offers, so that they do not give its limit away.

Its offers follow a *decoy*: its limit with secret noise added, and drawn toward what is public.
Gain is 0 at the decoy, and the true limit only caps what it offers and accepts. However it is
trained, its early offers can then say little more about the limit than the decoy does.

With a prior over the other side, gain is 1 at the most that is worth asking of them, and only
packages that are efficient under the prior are listed.
"""

from dataclasses import replace
from random import Random

import numpy as np

from socialrl.deal import NumericIssue, Party, Points, Space
from socialrl.deal.analysis import undominated
from socialrl.deal.search import LOWEST_BID, candidates, priorities, starts_from_nothing, varied
from socialrl.strategy.counterpart import usual_room
from socialrl.strategy.shortlist import Prior, Valuation, spread_ranks, value_space

# For a price from zero up: the usual limit, as a share of the top of the range and measured from my
# own end of it, and the standard deviation of the noise in its logarithm.
_BUYING, _SELLING = (0.72, 0.26), (0.3, 0.7)
_WEIGHT_OF_THE_LIMIT, _LARGEST_PULL = 0.4, 0.25
_OTHER_NOISE, _MOST_DEVIATIONS = 0.33, 1.9
_LEAST_FACTOR = 0.53
"""This keeps the true limit above `NOTHING`."""
_AMOUNTS_TRIED, _PACKAGES_REFINED = 1001, 24


def hides_limit(space: Space, party: Party) -> bool:
    """Elsewhere, offers say little of a limit, since nobody knows what they are worth to me."""
    return space.amount is not None or party.prior is not None


def anchored(space: Space, party: Party, size: int, secret: int) -> Valuation:
    """Shortlist up to `size` outcomes on the scale of the decoy that `secret` draws."""
    if not hides_limit(space, party):
        return value_space(space, party, size)
    factor = _decoy_factor(space, party, secret)
    is_bid = party.prior is None and starts_from_nothing(space, party)
    points, prior = candidates(space, party), None
    top = float(party.utility(points).max())
    span = party.span(top)
    if is_bid:
        points = candidates(space, party, LOWEST_BID * factor)
        top = float(party.utility(points).max())
    elif party.prior is not None:
        front, prior = _efficient(space, party, points)
        points = points if space.amount else front
        most = max(prior.ceiling + 2 * prior.spread, -prior.room / 2) + prior.room
        top = _first_worth(party.utility(points), party.reservation + most)
        span = party.span(top)
    if not party.tolerates(top) or top <= party.reservation:
        return value_space(space, party, size)
    points = _between(party, points, top)
    fixed = 0
    if space.amount is not None and (worths := np.ptp(party.utility(points))):
        # Up to the decoy, the list must not depend on the limit: its steps would point at it.
        fixed = size * 3 // 4
        least_step = span * factor / worths * np.ptp(points[:, 0]) / fixed
        points = _between(party, _round_amounts(space.amount, points, least_step), np.inf)
    if len(points) > size:
        rest = fixed + spread_ranks(party.utility(points[fixed:]), size - fixed, 1.0)
        points = points[np.r_[:fixed, rest]]
    valuation = Valuation(space, party, points, span * factor, priorities(space, party, points[0]))
    return replace(valuation, decoy=top - party.reservation - valuation.span, prior=prior)


def _decoy_factor(space: Space, party: Party, secret: int) -> float:
    """Return the decoy's distance from my end of the range, as a multiple of the limit's.

    For a price, the noisy limit is pulled toward the usual share of the asking price. That tells
    no more of the limit, and wastes less of the noise on offers that are far off.
    """
    deviations = np.clip(Random(secret).gauss(), -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    issue = space.amount
    if party.prior is not None or issue is None or not 0 <= issue.low <= 0.01 * issue.high:
        return float(np.exp(_OTHER_NOISE * deviations))
    amounts, is_bid = candidates(space, party) / issue.high, starts_from_nothing(space, party)
    (usual, noise), share = (_BUYING, amounts.max()) if is_bid else (_SELLING, np.ptp(amounts))
    pull = (1 - _WEIGHT_OF_THE_LIMIT) * np.log(usual / max(share, 1e-9))
    pull = np.clip(pull, -_LARGEST_PULL, _LARGEST_PULL) if is_bid else min(pull, 3 * _LARGEST_PULL)
    return max(float(np.exp(pull + _WEIGHT_OF_THE_LIMIT * noise * deviations)), _LEAST_FACTOR)


def _first_worth(worths: Points, least: float) -> float:
    """Return the lowest worth from `least` up, or the highest if none reaches it."""
    return float(worths[worths >= least].min(initial=worths.max()))


def _between(party: Party, points: Points, top: float) -> Points:
    """Keep the points from the worth `top` down to the limit, best first."""
    worths = party.utility(points)
    kept = np.flatnonzero(party.tolerates(worths) & (worths <= top))
    return points[kept[np.argsort(-worths[kept], kind="stable")]]


def _round_amounts(issue: NumericIssue, points: Points, least_step: float) -> Points:
    """List round amounts among the points, and then the limit."""
    first, last = np.round((np.sort(points[:, 0])[[0, -1]] - issue.low) / issue.step).astype(int)
    least = max(least_step / issue.step, 1)
    power = 10 ** int(np.log10(least))
    stride = next(power * each for each in (1, 2, 5, 10) if power * each >= least)
    offset = -round(issue.low / issue.step) % stride
    steps = np.arange(first + (offset - first) % stride, last + 1, stride)
    ends = [end for end in (first, last) if end in (0, issue.size - 1)]
    amounts = issue.at(np.array([*steps, *ends], np.int64))
    return np.unique([*amounts, points[-1, 0]])[:, None]


def _efficient(space: Space, party: Party, points: Points) -> tuple[Points, Prior]:
    """Return the packages that are efficient on average, and what the prior says of them."""
    assert party.prior is not None

    def front(points: Points) -> Points:
        assert party.prior is not None
        both = np.stack([party.utility(points), party.prior(points).mean(axis=0)], axis=1)
        return points[undominated(both)] if np.isfinite(both).all(axis=1).any() else points

    numeric = [n for n, issue in enumerate(space.issues) if isinstance(issue, NumericIssue)]
    if (issue := space.amount) is not None:  # their limit may lie past mine
        steps = np.linspace(0, issue.size - 1, min(issue.size, _AMOUNTS_TRIED)).astype(np.int64)
        points = np.vstack([points, issue.at(steps)[:, None]])
    elif len(points) < space.size:
        some = front(points)
        some = some[:: 1 + len(some) // _PACKAGES_REFINED]
        points = np.vstack([points, *(varied(space, p, n) for p in some for n in numeric)])
    points = front(points)
    gains = party.utility(points) - party.reservation
    worst = gains[np.isfinite(gains)].min(initial=0)
    ceilings = np.where(party.prior(points) >= 0, np.maximum(gains, worst), worst).max(axis=1)
    ceiling, spread = float(ceilings.mean()), float(ceilings.std())
    typical = points[np.abs(gains - ceiling).argmin()]
    room = usual_room(12**0.5 * spread, _price(space, party, typical, numeric))
    return points, Prior(ceiling, spread, room or float(gains.max() - worst) / 4 or 1.0)


def _price(space: Space, party: Party, point: Points, columns: list[int]) -> float:
    """Return the most money that one amount carries."""
    raised = point * (1 + np.eye(len(point))[[n for n in columns if _is_money(space, n)]] / 100)
    with np.errstate(invalid="ignore"):
        sizes = 100 * np.abs(party.utility(raised) - party.utility(point))
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def _is_money(space: Space, column: int) -> bool:
    return type(space.issues[column]) is NumericIssue
