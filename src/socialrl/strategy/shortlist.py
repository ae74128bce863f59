"""The outcomes that a seat considers offering, chosen by its own utility alone.

Only outcomes within the limit are listed, which keeps every player inside it. An index into the
shortlist is called a *place*.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from socialrl.deal import DateIssue, NumericIssue, Party, Points, Space
from socialrl.deal.issues import MOST_ISSUES
from socialrl.deal.search import candidates, priorities
from socialrl.strategy.arrays import Array

SHORTLIST_SIZE = 128
NOTHING = -1.0
"""The gain of an empty place, a missing offer, or an outcome far past the limit."""
_ODD_NUMBERS = np.random.default_rng(0).integers(2**64, size=MOST_ISSUES, dtype=np.uint64) | 1
_ROUND_CENTS = np.outer(10 ** np.arange(12), [5, 10]).ravel()


class Offer(NamedTuple):
    """An outcome as one seat sees it."""

    position: Array
    """[issue]: a named option's index, or an amount as a share of its range."""
    gain: Array
    key: Array
    """A hash of the outcome."""


class Prior(NamedTuple):
    """What a seat expects of the other side before the talks, in its own gain. Zeros mean none."""

    ceiling: Array = 0.0
    """The mean of the most that they could give."""
    spread: Array = 0.0
    """Its standard deviation."""
    room: Array = 0.0
    """How much they will expect to haggle over."""


class Shortlist(NamedTuple):
    """Offers along the last axis, best first, then empty places."""

    positions: Array  # [issue, place]
    gains: Array  # [place]
    keys: Array  # [place]
    issue_shares: Array
    """[issue]: one over the number of issues, and 0 for padding."""
    stakes: Array
    """[issue]: each issue's share of what is at stake for this seat."""
    numeric_share: Array
    length: Array
    roundness: Array | None = None
    """[place]: how round a lone amount is."""
    limit_size: Array | None = None
    """The limit on a lone amount as a distance from zero, in gain; 0 in other talks."""
    has_date: Array | None = None
    reservation_size: Array = None
    """The reservation value as a distance from zero utility, in gain."""
    true_limit: Array | None = None
    """The gain at the limit, where gain is measured from a decoy. `anchors` explains that."""
    prior: Prior = Prior(None, None, None)

    @property
    def limit(self) -> Array:
        return 0.0 if self.true_limit is None else self.true_limit

    @property
    def is_lone_numeric(self) -> Array:
        """Test whether the only issue is an amount or a date."""
        return (self.issue_shares[..., 0] == 1) & (self.numeric_share == 1)

    @property
    def is_lone_amount(self) -> Array:
        return self.is_lone_numeric & (self.has_date is None or self.has_date == 0)


@dataclass(frozen=True)
class Valuation:
    """One party's valuation of a space, scaled to gains."""

    space: Space
    party: Party
    points: Points
    """The shortlisted outcomes, without padding."""
    span: float
    """The utility of a gain of 1."""
    stakes: Points
    decoy: float = 0.0
    """How far above the reservation value a gain of 0 lies, in utility."""
    prior: Prior | None = None
    """In utility over the reservation value."""

    @property
    def limit(self) -> np.float32:
        return np.float32(0 - self.decoy / self.span)

    def offers(self, points: Points) -> Offer:
        """Value any points. The limit is checked before anything is rounded to float32."""
        utility = self.party.utility(points)
        gain = (utility - self.party.reservation - self.decoy) / self.span
        within, limit = self.party.tolerates(utility), float(self.limit)
        least, most = np.where(within, limit, NOTHING), np.where(within, 1, limit - 1e-6)
        gain = np.minimum(np.maximum(gain, least), most).astype(np.float32)
        return Offer(positions_of(self.space, points), gain, keys_of(points))

    def shortlist(self, size: int | None = None, issues: int | None = None) -> Shortlist:
        """Return the shortlist as arrays, padded if asked to `size` places and to `issues`."""
        listed, count = len(self.points), len(self.space.issues)
        places, rows = size or max(listed, 1), issues or count
        offers = self.offers(self.points)
        numeric = sum(isinstance(issue, NumericIssue) for issue in self.space.issues)
        amounts = self.points[:, 0] if self.space.amount else np.zeros(0)
        prior = self.prior or Prior(self.decoy)
        prior = prior._replace(ceiling=prior.ceiling - self.decoy)
        return Shortlist(
            positions=_padded(offers.position.T, (rows, places)),
            gains=_padded(offers.gain, (places,), NOTHING),
            keys=_padded(offers.key, (places,)),
            issue_shares=_padded(np.full(count, 1 / count, np.float32), (rows,)),
            stakes=_padded(self.stakes.astype(np.float32), (rows,)),
            numeric_share=np.float32(numeric / count),
            length=np.int32(listed),
            roundness=_padded(roundness_of(amounts), (places,)),
            limit_size=np.float32(_limit_size(amounts, offers.gain)),
            has_date=np.int32(any(isinstance(i, DateIssue) for i in self.space.issues)),
            reservation_size=np.float32(min(abs(self.party.reservation) / self.span, 6)),
            true_limit=self.limit,
            prior=Prior(*(np.float32(x / self.span) for x in prior)),
        )


def value_space(space: Space, party: Party, size: int = SHORTLIST_SIZE) -> Valuation:
    """Shortlist up to `size` outcomes, spread from the party's best down to its limit."""
    points = candidates(space, party)
    utility = party.utility(points)
    within = np.flatnonzero(party.tolerates(utility))
    order = within[np.argsort(-utility[within], kind="stable")]
    if len(order) > size:
        # With several issues, trades are found near the top, so more places go there.
        crowding = 1.0 if len(space.issues) == 1 else 1.5
        order = order[spread_ranks(utility[order], size, crowding)]
    stakes = priorities(space, party, points[utility.argmax()])
    return Valuation(space, party, points[order], party.span(float(utility.max())), stakes)


def positions_of(space: Space, points: Points) -> Array:
    numeric = [i if isinstance(i, NumericIssue) else None for i in space.issues]
    lows = [i.low if i else 0.0 for i in numeric]
    ranges = [(i.high - i.low or 1.0) if i else 1.0 for i in numeric]
    return ((points - lows) / ranges).astype(np.float32)


def keys_of(points: Points) -> Array:
    """Hash each point to 32 bits. The result is never 0, which marks an empty place."""
    bits = np.atleast_2d(points + 0.0).view(np.uint64)
    mixed = (bits ^ (bits >> 32)) * _ODD_NUMBERS[: bits.shape[1]]
    hashes = ((mixed ^ (mixed >> 29)) * _ODD_NUMBERS[-1]).sum(axis=1) >> 33
    return (hashes.astype(np.int32) | 1).reshape(points.shape[:-1])


def roundness_of(amounts: Points) -> Array:
    """Count how many of 5 cents, 10 cents, 50 cents, 1, 5, 10 and so on divide each amount."""
    cents = np.round(amounts * 100).astype(np.int64)[..., None]
    return np.sum((cents % _ROUND_CENTS == 0) & (cents != 0), axis=-1, dtype=np.float32)


def _padded(values: Array, shape: tuple[int, ...], blank: float = 0) -> Array:
    """Pad an array. `np.pad` is slower on arrays this small."""
    padded = np.full(shape, blank, values.dtype)
    padded[tuple(map(slice, values.shape))] = values
    return padded


def _limit_size(amounts: Points, gains: Array) -> float:
    if len(amounts) < 2 or amounts[0] == amounts[-1]:
        return 0.0
    gain_per_unit = (gains[0] - gains[-1]) / (amounts[0] - amounts[-1])
    return float(abs(amounts[-1] * gain_per_unit - gains[-1]))


def spread_ranks(descending: Points, size: int, crowding: float) -> Array:
    """Pick `size` different ranks whose utilities are as evenly spaced as possible."""
    places = np.arange(size)
    depth = np.linspace(0, 1, size) ** crowding * (descending[0] - descending[-1])
    ranks = np.searchsorted(descending[0] - descending, depth)
    return np.minimum(np.maximum.accumulate(ranks - places), len(descending) - size) + places
