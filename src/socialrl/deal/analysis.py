"""The zone of agreement, the Pareto front and the Nash bargaining point.

The front is built one group of interacting issues at a time, dropping dominated partial
outcomes as it goes. That is exact, and never lists a large space.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from socialrl.deal.issues import NumericIssue, Outcome, Points
from socialrl.deal.scenario import Party, Scenario
from socialrl.files import InputError

MOST_LISTED = 2_000_000
"""The most outcomes held in memory at once."""
_MOST_COMPARISONS = 2_000_000_000
_AMOUNTS_SAMPLED = 1001
_SORTED_WHOLE = 2000
_BLOCK = 10_000


@dataclass(frozen=True, eq=False)
class Front:
    """Pareto-optimal outcomes, one for each distinct utility vector."""

    points: Points
    utilities: Points
    in_zone: NDArray[np.bool_]

    @property
    def has_zone(self) -> bool:
        return bool(self.in_zone.any())

    def best(self, seat: int) -> float:
        """Return the most that a seat can get from an outcome in the zone of agreement."""
        return float(self.utilities[self.in_zone, seat].max())

    def beats(self, utilities: Points) -> bool:
        """Test whether some outcome is better than these for one party and worse for none."""
        if not np.isfinite(utilities).all():
            return True
        lead = (self.utilities - utilities) / np.maximum(np.abs(utilities), 1.0)
        return bool(((lead >= -1e-12).all(axis=1) & (lead > 1e-9).any(axis=1)).any())


@dataclass(frozen=True)
class Analysis:
    outcomes: int
    has_zone: bool
    zone: int | None
    """How many outcomes enough parties could accept; None past `MOST_LISTED` outcomes."""
    pareto: list[list[float]]
    nash: list[float] | None
    nash_outcome: Outcome | None


def analyze(scenario: Scenario) -> Analysis:
    """Analyze the outcomes on the issues' steps."""
    space = scenario.space
    listable = space.size <= MOST_LISTED
    front = _stepped_front(scenario) if listable else pareto_front(scenario)
    zone = _zone_size(scenario) if listable else None
    nash = _nash_index(front, scenario.reservations) if front.has_zone else None
    return Analysis(
        outcomes=space.size,
        has_zone=front.has_zone,
        zone=zone,
        pareto=front.utilities.tolist(),
        nash=None if nash is None else front.utilities[nash].tolist(),
        nash_outcome=None if nash is None else space.decode(front.points[nash]),
    )


@lru_cache(maxsize=256)
def pareto_front(scenario: Scenario) -> Front:
    """Return the front that scores use. For a lone amount it is a sample plus the limits."""
    issue = scenario.space.amount
    if issue is None:
        return _stepped_front(scenario)
    steps = np.linspace(0, issue.size - 1, min(issue.size, _AMOUNTS_SAMPLED)).astype(np.int64)
    limits = [_exact_limit(party, issue) for party in scenario.parties]
    points = np.concatenate([issue.at(steps)[:, None], *limits])
    if len(ends := np.concatenate(limits)):  # the middle of the zone is the Nash point
        points = np.concatenate([points, ends.mean(axis=0, keepdims=True)])
    return _front(scenario, points[undominated(scenario.utilities(points))])


def undominated(utilities: Points) -> NDArray[np.intp]:
    """Return one row for each distinct undominated vector, the first party's best first."""
    by_party = np.ascontiguousarray(utilities.T)  # NumPy reduces a short last axis slowly
    rows = np.flatnonzero(np.isfinite(by_party).all(axis=0))
    if not len(rows):
        return rows
    by_party = by_party.take(rows, axis=1)
    # Round, so that mathematically equal sums compare equal.
    scale = np.maximum(np.abs(by_party).max(axis=1, keepdims=True), 1e-300)
    by_party = (by_party / scale).round(12)
    if len(by_party) == 2:
        return rows[_front_of_two(*by_party)]
    order = np.lexsort(-by_party[::-1])
    rows, rounded = rows[order], by_party.T[order]
    kept, comparisons = [], 0
    while len(rows):
        comparisons += rounded.size
        if comparisons > _MOST_COMPARISONS:
            raise InputError("the Pareto front is too large to list: use fewer issues or options")
        kept.append(rows[0])
        better_somewhere = (rounded > rounded[0]).any(axis=1)
        rows, rounded = rows[better_somewhere], rounded[better_somewhere]
    return np.array(kept)


def _zone_size(scenario: Scenario) -> int:
    """Count the zone in blocks. The largest issues vary within a block, and the rest between."""
    space = scenario.space
    within: list[int] = []
    between = sorted(range(len(space.issues)), key=lambda column: space.issues[column].size)
    while between and math.prod(space.issues[column].size for column in within) < _BLOCK:
        within.append(between.pop())
    block = space.grid(within)
    return sum(
        int(scenario.in_zone(scenario.utilities(block + rest)).sum())
        for rest in space.grid(between)
    )


def _front_of_two(first: Points, second: Points) -> NDArray[np.intp]:
    rows = np.arange(len(first))
    if len(rows) > _SORTED_WHOLE:
        # The front of a sample beats most rows, and those need no sorting.
        stride = math.isqrt(len(rows))
        sample = _front_of_two(first[::stride], second[::stride])[::-1] * stride
        bars = np.append(second[sample], -np.inf)
        rows = rows[second >= bars[np.searchsorted(first[sample], first)]]
    rows = rows[np.lexsort((-second[rows], -first[rows]))]
    record = np.maximum.accumulate(second[rows])
    return np.asarray(rows[np.append(True, record[1:] > record[:-1])])


def _stepped_front(scenario: Scenario) -> Front:
    space = scenario.space
    points, utilities = np.zeros((1, len(space.issues))), np.zeros((1, len(scenario.parties)))
    for group in _interacting_groups(scenario):
        _refuse_past_limit(scenario, math.prod(space.issues[column].size for column in group))
        part = space.grid(sorted(group))
        worth = np.stack([_worth_within(p, group, part) for p in scenario.parties], axis=1)
        efficient = undominated(worth)
        _refuse_past_limit(scenario, len(points) * len(efficient))
        sums = (utilities[:, None] + worth[efficient]).reshape(-1, len(scenario.parties))
        kept = undominated(sums)
        earlier, added = np.divmod(kept, max(len(efficient), 1))
        points, utilities = points[earlier] + part[efficient[added]], sums[kept]
    return _front(scenario, points)


def _front(scenario: Scenario, points: Points) -> Front:
    utilities = scenario.utilities(points)
    return Front(points, utilities, scenario.in_zone(utilities))


def _interacting_groups(scenario: Scenario) -> list[set[int]]:
    groups = [{column} for column in range(len(scenario.space.issues))]
    for party in scenario.parties:
        for term in party.utility.terms:
            joined = set().union(*(g for g in groups if not g.isdisjoint(term.columns)))
            groups = [g for g in groups if g.isdisjoint(joined)] + [joined]
    return groups


def _worth_within(party: Party, group: set[int], points: Points) -> Points:
    terms = (term for term in party.utility.terms if group.issuperset(term.columns))
    return sum((term(points) for term in terms), np.zeros(len(points)))


def _refuse_past_limit(scenario: Scenario, count: int) -> None:
    if count > MOST_LISTED:
        raise InputError(
            f"{scenario.id}: finding the Pareto front would list {count:,} outcomes, and the "
            f"limit is {MOST_LISTED:,}: use larger steps or fewer options"
        )


def _exact_limit(party: Party, issue: NumericIssue) -> Points:
    """Return the amount at which a party breaks even, which may lie between two steps."""
    around = party.steps_around_limit(issue)
    if not len(around):
        return around
    worth = party.utility(around)
    if not np.isfinite(worth).all():
        return around
    share = (party.reservation - worth[0]) / (worth[1] - worth[0])
    return np.concatenate([around, around[:1] + share * (around[1:] - around[:1])])


def _nash_index(front: Front, reservations: Points) -> int:
    gains = np.maximum(front.utilities - reservations, 0.0)
    # Where every product is zero, the largest total gain breaks the tie.
    return int(np.lexsort((gains.sum(axis=1), gains.prod(axis=1), front.in_zone))[-1])
