"""Where no deal can pay: how far apart the two sides are, and what would close the gap."""

import numpy as np

from socialrl.deal import Points
from socialrl.planner.beliefs import Beliefs
from socialrl.planner.packages import Packages, ceilings_of
from socialrl.planner.position import Position
from socialrl.planner.results import Gap, Shift

_FARTHEST = 200.0
"""How far a guess may be pushed, in widths of its own range."""


def find_gap(position: Position) -> Gap:
    deal, packages = position.deal, position.situation.packages + position.theirs
    closeness = np.minimum(position.beliefs.gains(packages.points), packages.gains).max(axis=1)
    drawn = position.beliefs.take(closeness.argmax()[None])
    best_case = _at_best_case(drawn, packages)
    favourable = 2 * best_case.quantiles[0] - 1
    if ceilings_of(packages.gains, best_case.gains(packages.points))[0] >= 0:
        best_case = drawn  # the talks have ruled those ends out, or they are too unlikely
    (theirs,), within = best_case.gains(packages.points), packages.gains >= 0
    open_to_them = np.where(theirs >= 0, packages.gains, -np.inf)
    shifts = _shifts(best_case, favourable, packages)
    if np.isfinite(open_to_them).any():
        size = max(float(-open_to_them.max()), 0.0)
        mine = Shift("my walk-away point", deal.me.reservation, deal.me.reservation - size)
        return Gap(size, packages.terms(open_to_them.argmax()), (mine, *shifts))
    # All that they could accept breaks a must-have, or lies outside the file's ranges.
    if not within.any():
        return Gap(0.0, None, ())
    nearest = np.where(within, theirs, -np.inf).argmax()
    if not np.isfinite(theirs[nearest]):
        return Gap(0.0, None, shifts)
    return Gap(float(-theirs[nearest]), packages.terms(nearest), shifts)


def _at_best_case(best_case: Beliefs, packages: Packages) -> Beliefs:
    """Move each guess of one world to the end of its range that brings a deal closest."""
    for column in range(len(best_case.deal.guesses)):
        ends = np.array([0.0, 1.0])
        theirs = _with_guess_at(best_case, column, ends).gains(packages.points)
        closeness = np.minimum(theirs, packages.gains).max(axis=1), theirs.max(axis=1)
        best_case = _with_guess_at(best_case, column, ends[np.lexsort(closeness[::-1])[-1:]])
    return best_case


def _shifts(best_case: Beliefs, favourable: Points, packages: Packages) -> tuple[Shift, ...]:
    """Find for each guess the nearest value in the `favourable` direction that opens a zone."""
    found = []
    for column, guess in enumerate(best_case.deal.guesses):
        if guess in best_case.deal.shared_guesses:
            continue
        end, reaches = best_case.quantiles[0, column], np.geomspace(1e-4, _FARTHEST, 200)
        for _ in range(3):
            worlds = _with_guess_at(best_case, column, end + favourable[column] * reaches)
            opens = ceilings_of(packages.gains, worlds.gains(packages.points)) >= 0
            first = int(opens.argmax())
            reaches = np.linspace(reaches[max(first - 1, 0)], reaches[first], 200)
        if opens.any():
            before, after = guess.at(np.array([end, worlds.quantiles[first, column]])).tolist()
            if guess.is_date:  # the nearest day may fall short
                after = float(np.ceil(after) if after > before else np.floor(after))
            shift = Shift(guess.name, guess.decode(before), guess.decode(after))
            found.append((reaches[-1], shift))
    return tuple(shift for _, shift in sorted(found, key=lambda pair: pair[0]))


def _with_guess_at(world: Beliefs, column: int, quantiles: Points) -> Beliefs:
    copies = world.take(np.zeros(len(quantiles), np.intp))
    copies.quantiles[:, column] = quantiles
    return copies
