"""Two-party scenarios as arrays of one shape. Each seat of a scenario is one *side*."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import numpy as np

from socialrl.deal import Scenario, Space, pareto_front
from socialrl.strategy.arrays import Array, gather, namespace
from socialrl.strategy.shortlist import (
    NOTHING,
    SHORTLIST_SIZE,
    Offer,
    Shortlist,
    Valuation,
    keys_of,
    positions_of,
    value_space,
)


class Side(NamedTuple):
    """One seat of a scenario. A player is shown only the shortlist."""

    shortlist: Shortlist
    their_gains: Array
    """[place]: what each shortlisted outcome gains the other side."""
    opening: Offer
    """The offer that the rules start with; its key is 0 where there is none."""
    opens: Array
    rounds: Array
    risk: Array
    claims: Array
    ceiling: Array
    """How far the zone of agreement reaches past its limit, or 0 where there is no zone."""
    room: Array
    """How much it expects to haggle over, by the other side's prior; 0 where that has none."""


Sides = tuple[Side, Side]


def sides_of(scenarios: Sequence[Scenario], issues: int = 1) -> Sides:
    """Stack scenarios, padded to a number of issues or to the most among them."""
    issues = max(issues, *(len(scenario.space.issues) for scenario in scenarios))
    valuations = ([value_space(s.space, party) for party in s.parties] for s in scenarios)
    seated = zip(scenarios, valuations, strict=True)
    return stacked([pair(each, 0, first, second, issues) for each, (first, second) in seated])


def stacked(pairs: Sequence[Sides]) -> Sides:
    columns = zip(*map(jax.tree.leaves, pairs), strict=True)
    sides: Sides = jax.tree.unflatten(jax.tree.structure(pairs[0]), list(map(np.array, columns)))
    return sides


def pair(
    scenario: Scenario,
    seat: int,
    mine: Valuation,
    theirs: Valuation,
    issues: int,
    places: int = SHORTLIST_SIZE,
) -> Sides:
    """Return the side of `seat`, and then the other."""
    return (
        _side(scenario, seat, mine, theirs, issues, places),
        _side(scenario, 1 - seat, theirs, mine, issues, places),
    )


def sides_of_tables(space: Space, gains: Array, order: Array, rounds: int) -> Sides:
    """Build a batch of scenarios on one small space of named issues, without a Python loop.

    `gains` is [scenario, seat, outcome], over `space.grid()`; `order` sorts it, best first.
    Seat 0 opens, and there are no claims.
    """
    xp, points = namespace(gains), space.grid()
    batch, issues = len(gains), len(space.issues)
    positions, keys = xp.asarray(positions_of(space, points).T), xp.asarray(keys_of(points))
    zero = xp.zeros(batch, dtype=xp.float32)
    in_zone = xp.all(gains >= 0, axis=1)

    def side(seat: int) -> Side:
        mine, theirs = (gather(gains[:, s], order[:, seat]) for s in (seat, 1 - seat))
        shortlist = Shortlist(
            positions=positions[:, order[:, seat]].swapaxes(0, 1),
            gains=xp.where(mine >= 0, mine, NOTHING),
            keys=keys[order[:, seat]],
            issue_shares=xp.full((batch, issues), 1 / issues, dtype=xp.float32),
            stakes=xp.full((batch, issues), 1 / issues, dtype=xp.float32),
            numeric_share=zero,
            length=xp.sum(mine >= 0, axis=-1),
        )
        return Side(
            shortlist=shortlist,
            their_gains=xp.maximum(theirs, NOTHING),
            opening=Offer(0 * shortlist.issue_shares, zero, zero.astype(xp.int32)),
            opens=xp.full(batch, seat == 0),
            rounds=xp.full(batch, rounds, dtype=xp.int32),
            risk=zero,
            claims=zero > 0,
            ceiling=xp.max(xp.where(in_zone, gains[:, seat], 0), axis=-1),
            room=zero,
        )

    return side(0), side(1)


def _side(
    scenario: Scenario, seat: int, mine: Valuation, theirs: Valuation, issues: int, places: int
) -> Side:
    rules, front = scenario.rules, pareto_front(scenario)
    their_gains = np.full(places, NOTHING, np.float32)
    their_gains[: len(mine.points)] = theirs.offers(mine.points).gain
    opening = Offer(np.zeros(issues, np.float32), np.float32(0), np.int32(0))
    if rules.opening is not None:
        position, gain, key = mine.offers(scenario.space.encode(rules.opening))
        opening = Offer(np.pad(position, (0, issues - len(position))), gain, key)
    best = front.best(seat) - mine.party.reservation if front.has_zone else 0.0
    return Side(
        shortlist=mine.shortlist(places, issues),
        their_gains=their_gains,
        opening=opening,
        opens=np.bool_(rules.opener == seat),
        rounds=np.int32(rules.rounds),
        risk=np.float32(rules.breakdown),
        claims=np.bool_(rules.claims),
        ceiling=np.float32(best / mine.span),
        room=np.float32(theirs.prior.room / mine.span if theirs.prior else 0),
    )
