"""What the simulation shows besides moves: trades, equal packages, and what to find out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.dealfile.model import Guess
from socialrl.dealfile.utilities import MustHave
from socialrl.planner.advice import SearchResult
from socialrl.planner.packages import ceilings_of, varied
from socialrl.planner.results import Assumption, Opening, Package, Shift, Trade
from socialrl.planner.simulator import Indices
from socialrl.planner.situation import Situation

_WORLDS = 2000
_LIMIT_STEPS = 401
_EQUAL_WITHIN = 0.03
"""Packages of equal value differ by at most this share of the usual ceiling."""
_WORTH_A_CHANGE = 0.02
_LEAST_SHIFT = 0.04
"""The least move of a guess, in quantiles, that is worth reporting."""


def equal_packages(situation: Situation, first: Points) -> tuple[Points, Points]:
    """Return `first` and up to two different packages worth as much to me, with their gains."""
    deal, beliefs = situation.deal, situation.beliefs.take(situation.talks.world[:_WORLDS])
    points = np.concatenate([situation.packages.points, *_two_changes_from(situation, first)])
    gain, gains = float(deal.my_gains(first)), deal.my_gains(points)
    slack = _EQUAL_WITHIN * max(gain, float(np.quantile(situation.ceilings, 0.9)))
    points = points[
        (gains >= max(gain - slack, 0)) & (gains <= gain + slack) & (deal.space.amount is None)
    ]
    points = np.unique(points, axis=0)
    points = (
        points[np.argsort(-beliefs.take(slice(50)).gains(points).mean(axis=0))[:200]]
        if len(points)
        else points
    )
    points = np.concatenate([first[None], points])
    theirs, chosen = beliefs.gains(points), [0]
    spans = np.maximum(np.ptp(situation.packages.points, axis=0), 1e-12)
    while len(chosen) < 3:
        apart = (
            np.min([(np.abs(points - points[n]) / spans).max(axis=1) for n in chosen], axis=0) > 0.2
        )
        if not apart.any():
            break
        # Pick the one that most raises their gain from the best of the set, then their favourite.
        added = np.maximum(theirs - theirs[:, chosen].max(axis=1, keepdims=True), 0).mean(axis=0)
        chosen.append(int(np.lexsort((theirs.mean(axis=0), added, apart))[-1]))
    return points[chosen], theirs[:, chosen]


def as_packages(situation: Situation, points: Points, theirs: Points) -> tuple[Package, ...]:
    deal = situation.deal
    rows = zip(
        points,
        np.maximum(deal.my_gains(points), 0).tolist(),
        (theirs >= 0).mean(axis=0).tolist(),
        strict=True,
    )
    return tuple(Package(deal.space.decode(point), gain, chance) for point, gain, chance in rows)


def their_limits(situation: Situation) -> Points:
    """Return where their limit lies in each negotiation, measured in my gain."""
    deal, packages = situation.deal, situation.packages
    if issue := deal.space.amount:
        # The packages are sparse past my limit, where theirs may well lie.
        steps = np.linspace(0, issue.size - 1, _LIMIT_STEPS).round().astype(np.int64)
        points = np.union1d(issue.at(steps), packages.points)[:, None]
        # A must-have moves my limit, not theirs.
        worths = tuple(term for term in deal.me.utility.terms if not isinstance(term, MustHave))
        mine = replace(deal.me.utility, terms=worths)(points) - deal.me.reservation
        return ceilings_of(mine, situation.beliefs.take(situation.talks.world).gains(points))
    # Where they can accept nothing that is open to me, use how far short the closest falls.
    theirs = situation.their_gains
    short = theirs[:, packages.gains >= 0].max(axis=1, initial=-np.inf)
    beyond = ~(theirs[:, np.isfinite(packages.gains)] >= 0).any(axis=1) & np.isfinite(short)
    return np.where(beyond, short, situation.ceilings)


def openings(situation: Situation, first: Package) -> tuple[Opening, ...]:
    points, theirs = equal_packages(situation, situation.deal.space.encode(first.terms))
    packages, favourite = (
        (first, *as_packages(situation, points, theirs)[1:]),
        theirs.argmax(axis=1),
    )
    return tuple(
        Opening(package, float((favourite == n).mean()), _revealed(situation, favourite == n))
        for n, package in enumerate(packages)
    )


def trades(situation: Situation) -> tuple[Trade, ...]:
    """Find for each issue the concession from my best package that adds most to the total."""
    deal, beliefs = situation.deal, situation.beliefs.take(situation.talks.world[:_WORLDS])
    best, found = situation.packages.points[situation.packages.gains.argmax()], []
    for column, issue in enumerate(deal.space.issues if len(deal.space.issues) > 1 else ()):
        points = np.concatenate([best[None], varied(deal, best[None], column)[0]])
        theirs = beliefs.gains(points)
        costs, gifts = deal.my_gains(best) - deal.my_gains(points), theirs - theirs[:, :1]
        surplus = np.where(costs >= 0, gifts.mean(axis=0) - 1.05 * costs, -np.inf)
        if surplus[n := surplus.argmax()] > 0:
            start, end = (issue.decode(float(points[row, column])) for row in (0, n))
            chance = float((gifts[:, n] > costs[n]).mean())
            found.append(
                Trade(issue.name, start, end, float(costs[n]), float(gifts[:, n].mean()), chance)
            )
    return tuple(sorted(found, key=lambda trade: trade.costs_me - trade.gains_them))


def assumptions(situation: Situation, searched: SearchResult) -> tuple[Assumption, ...]:
    worlds = searched.talks.world[: searched.trials.gains.shape[1]]
    if len(worlds) < 6:
        return ()
    guesses = zip(situation.deal.guesses, situation.beliefs.quantiles[worlds].T, strict=True)
    # My side is valued at its average, so the effect of a shared guess would be misstated.
    found = [
        _assumption(situation, searched, guess, quantiles)
        for guess, quantiles in guesses
        if guess not in situation.deal.shared_guesses
    ]
    return tuple(
        sorted(
            found,
            key=lambda a: (
                -a.worth_knowing * a.changes_advice,
                -abs(a.gain_if_high - a.gain_if_low),
            ),
        )
    )


def _assumption(
    situation: Situation, searched: SearchResult, guess: Guess, quantiles: Points
) -> Assumption:
    gains, firsts = searched.trials.gains, searched.trials.ladders.rungs[:, 0]
    low, _, high = thirds = np.array_split(np.argsort(quantiles), 3)
    overall, if_low, if_high = (
        int(part.mean(axis=1).argmax()) for part in (gains, gains[:, low], gains[:, high])
    )
    worth = max(float(np.mean([_worth_of_knowing(gains, third, overall) for third in thirds])), 0.0)
    matters = worth > _WORTH_A_CHANGE * gains[overall].mean() and firsts[if_low] != firsts[if_high]
    return Assumption(
        guess=guess.name,
        low=guess.decode(float(guess.at(quantiles[low]).mean())),
        high=guess.decode(float(guess.at(quantiles[high]).mean())),
        worth_knowing=worth,
        offer_if_low=situation.package(
            firsts[if_low if matters else overall], searched.talks.world[low]
        ),
        offer_if_high=situation.package(
            firsts[if_high if matters else overall], searched.talks.world[high]
        ),
        gain_if_low=float(gains[if_low, low].mean()),
        gain_if_high=float(gains[if_high, high].mean()),
        changes_advice=bool(matters),
    )


def _worth_of_knowing(gains: Points, third: Indices, overall: int) -> float:
    """Pick a ladder on one half and score it on the other, so that luck does not count."""
    halves = gains[:, third[::2]].mean(axis=1), gains[:, third[1::2]].mean(axis=1)
    return float(np.mean([b[a.argmax()] - b[overall] for a, b in (halves, halves[::-1])]))


def _revealed(situation: Situation, among: NDArray[np.bool_]) -> Shift | None:
    """Find the guess about them that moves most, given that the true world is in `among`."""
    quantiles = situation.beliefs.quantiles[situation.talks.world[:_WORLDS]]
    deal = situation.deal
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


def _two_changes_from(situation: Situation, point: Points) -> Iterator[Points]:
    for first in range(len(point)):
        (once,) = varied(situation.deal, point[None], first)
        yield from (np.concatenate(varied(situation.deal, once, second)) for second in range(first))
