"""What a plan shows besides moves: trades, equal packages, and where each side's limit lies."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.planner.packages import Packages, ceilings_of, varied
from socialrl.planner.position import SAMPLE, Position
from socialrl.planner.results import Opening, Package, Shift, Trade

_LIMIT_STEPS = 401
_EQUAL_WITHIN = 0.04
"""Packages of equal value differ by at most this share of my gain, within bounds."""
_REALLY_DIFFERENT = 0.08
"""Packages differ if the change in some term is alone worth this share of the room."""
_LEAST_SHIFT = 0.04
"""The least move of a guess, in quantiles, that is worth reporting."""


def on_the_map(position: Position) -> tuple[Package, ...]:
    known = position.situation.packages + position.theirs + position.mine
    known = known.take(np.isfinite(known.gains))
    return _as_packages(position, np.unique(known.points, axis=0))


def walk_away(position: Position) -> tuple[Package, ...]:
    within = position.front.points[position.front.gains >= 0]
    return _as_packages(position, _equal_packages(position, within[0], 0.0)) if len(within) else ()


def openings(position: Position, first: Package) -> tuple[Opening, ...]:
    least = np.nextafter(max(position.in_hand, 0), np.inf)
    points = _equal_packages(position, position.deal.space.encode(first.terms), float(least))
    favourite = position.beliefs.gains(points).argmax(axis=1)
    return tuple(
        Opening(package, float((favourite == n).mean()), _revealed(position, favourite == n))
        for n, package in enumerate((first, *_as_packages(position, points[1:])))
    )


def their_limits(position: Position) -> Points:
    """Return where their limit lies in each world, measured in my gain."""
    deal, packages = position.deal, position.situation.packages + position.theirs
    if issue := deal.space.amount:
        # The packages are sparse past my limit, where theirs may well lie.
        steps = np.linspace(0, issue.size - 1, _LIMIT_STEPS).round().astype(np.int64)
        points = np.union1d(issue.at(steps), packages.points)[:, None]
        return ceilings_of(deal.worths(points), position.beliefs.gains(points))
    # Where they can accept nothing that is open to me, use how far short the closest falls.
    theirs, short = position.beliefs.gains(packages.points), position.reach[position.worlds(SAMPLE)]
    beyond = ~(theirs[:, np.isfinite(packages.gains)] >= 0).any(axis=1) & np.isfinite(short)
    return np.where(beyond, short, ceilings_of(packages.gains, theirs))


def trades(position: Position, aim: Package) -> tuple[Trade, ...]:
    """Find for each issue the concession that adds most to the total, with the rest as in `aim`."""
    deal, around, found = position.deal, position.deal.space.encode(aim.terms), []
    for column, issue in enumerate(deal.space.issues if len(around) > 1 else ()):
        (points,) = varied(deal, around[None], column)
        points = points[np.argsort(-deal.my_gains(points), kind="stable")]
        mine, theirs = deal.my_gains(points), position.beliefs.gains(points)
        if not np.isfinite(theirs[:, 0]).all():
            continue
        costs, gifts = mine[0] - mine, theirs - theirs[:, :1]
        surplus = gifts.mean(axis=0) - 1.05 * costs
        if surplus[n := surplus.argmax()] > 0 and column != position.situation.stakes.column:
            start, end = (issue.decode(float(points[row, column])) for row in (0, n))
            chance = float((gifts[:, n] > costs[n]).mean())
            found.append(
                Trade(issue.name, start, end, float(costs[n]), float(gifts[:, n].mean()), chance)
            )
    return tuple(sorted(found, key=lambda trade: trade.costs_me - trade.gains_them))


def _as_packages(position: Position, points: Points) -> tuple[Package, ...]:
    packages = Packages.of(position.deal, points)
    chances = (position.beliefs.gains(points) >= 0).mean(axis=0)
    return tuple(
        Package(packages.terms(n), float(packages.gains[n]), float(chances[n]))
        for n in range(len(points))
    )


def _equal_packages(position: Position, first: Points, least: float) -> Points:
    """Return `first` and up to two really different packages that are worth as much to me."""
    deal, stakes = position.deal, position.situation.stakes
    if deal.space.amount:
        return first[None]
    points = np.concatenate([position.situation.packages.points, *_two_changes(position, first)])
    gain, gains = float(deal.my_gains(first)), deal.my_gains(points)
    room = stakes.room * stakes.rate
    slack = _EQUAL_WITHIN * np.clip(gain, room / 2, room)
    points = np.unique(
        points[(gains >= max(gain - slack, least)) & (gains <= gain + slack)], axis=0
    )
    beliefs = position.beliefs_in(position.worlds(200))

    def liking(points: Points) -> Points:
        """A package must not look better to them merely for being a little worse for me."""
        return beliefs.gains(points) - 1.5 * np.abs(deal.my_gains(points) - gain) / stakes.rate

    points = points[np.argsort(-liking(points).mean(axis=0))[:200]]
    points = np.concatenate([first[None], points])
    theirs, chosen = liking(points), [0]
    apart = np.isfinite(theirs).all(axis=0)
    while (
        len(chosen) < 3 and (apart := apart & _differ(position, points[chosen[-1]], points)).any()
    ):
        # Pick the one that most raises their gain from the best of the set, then their favourite.
        best = np.maximum(theirs[:, chosen].max(axis=1, keepdims=True), -1e300)
        added = np.maximum(theirs - best, 0).mean(axis=0)
        chosen.append(int(np.lexsort((theirs.mean(axis=0), added, apart))[-1]))
    return points[chosen]


def _differ(position: Position, point: Points, others: Points) -> NDArray[np.bool_]:
    """A term that changes no worth, such as a cap on rises in a one-year deal, is no difference."""
    deal, stakes = position.deal, position.situation.stakes
    if len(point) == 1:
        return np.asarray(others[:, 0] != point[0])
    few, largest = position.beliefs_in(position.worlds(8)), np.zeros(len(others))
    for column in set(range(len(point))) - {stakes.column}:
        changed = np.vstack([point, np.where(np.arange(len(point)) == column, others, point)])
        for gains in (deal.worths(changed) / stakes.rate, few.gains(changed).mean(axis=0)):
            gains = np.maximum(gains, -1e300)
            largest = np.maximum(largest, np.abs(gains[1:] - gains[0]))
    return largest >= _REALLY_DIFFERENT * stakes.room


def _two_changes(position: Position, point: Points) -> Iterator[Points]:
    for first in range(len(point)):
        (once,) = varied(position.deal, point[None], first)
        yield from (np.concatenate(varied(position.deal, once, second)) for second in range(first))


def _revealed(position: Position, among: NDArray[np.bool_]) -> Shift | None:
    """Find the guess about them that moves most, given that the true world is in `among`."""
    deal, quantiles = position.deal, position.beliefs.quantiles
    theirs = [n for n, guess in enumerate(deal.guesses) if guess not in deal.shared_guesses]
    if not 0.02 < among.mean() < 0.98 or not theirs:
        return None
    moves = np.abs(quantiles[among].mean(axis=0) - quantiles.mean(axis=0))
    column = theirs[moves[theirs].argmax()]
    if moves[column] < _LEAST_SHIFT:
        return None
    guess = deal.guesses[column]
    values = guess.at(quantiles[:, column])
    before, after = (guess.decode(float(some.mean())) for some in (values, values[among]))
    return None if before == after else Shift(guess.name, before, after)
