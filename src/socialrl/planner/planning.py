"""`socialrl plan`: simulate the negotiation over all that is uncertain, and draw up the plan."""

from collections.abc import Iterator, Sequence

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile.history import PastOffer
from socialrl.dealfile.model import Deal
from socialrl.dealfile.queries import likely_typo
from socialrl.files import InputError
from socialrl.planner import insights
from socialrl.planner.advice import (
    SearchResult,
    advice_from,
    find_best,
    following_offer,
    next_offer,
    with_script,
)
from socialrl.planner.bidding import as_sealed_bid, bidding_notes, bids
from socialrl.planner.gap import find_gap
from socialrl.planner.notes import notes
from socialrl.planner.results import Opening, Package, Plan, Step
from socialrl.planner.rivals import compare_rivals
from socialrl.planner.simulator import NONE
from socialrl.planner.situation import Situation, build_situation
from socialrl.planner.strategies import best_of_all, summarize
from socialrl.planner.tree import Endings

SIMULATIONS = 10_000
_SEARCHED = 1200


def plan(deal: Deal, *, history: Sequence[PastOffer] = (), seed: int = 0) -> Plan:
    if question := likely_typo(deal):
        raise InputError(question)
    sealed = as_sealed_bid(deal)
    situation = build_situation(sealed or deal, history, SIMULATIONS, seed)
    has_zone = bool((situation.ceilings >= 0).any())
    searched = find_best(situation, _SEARCHED)
    tree, endings, strategies = best_of_all(situation, searched)
    advice, deals = advice_from(situation, tree), endings.deal != NONE
    offers = advice.action in ("open", "counter")
    advised = summarize("advised", advice.package, endings)
    return Plan(
        advice=with_script(deal, advice),
        simulations=SIMULATIONS,
        zone_probability=float((situation.ceilings >= 0).mean()),
        deal_probability=float(deals.mean()),
        expected_gain=float(endings.gains.mean()),
        openings=insights.openings(situation, advice.package)
        if advice.package and offers
        else _as_it_stands(advice.package),
        aim=_aim(situation, endings),
        deal_gains=_percentiles(endings.gains[deals]) if deals.any() else None,
        walk_away=_walk_away(situation),
        packages=tuple(
            map(situation.package, np.flatnonzero(np.isfinite(situation.packages.gains)))
        ),
        their_limit=_percentiles(insights.their_limits(situation)),
        trades=insights.trades(situation),
        tree=tree,
        ladder=tuple(_ladder(situation, tree, searched)) if has_zone else (),
        strategies=(advised, *strategies) if offers else (),
        assumptions=insights.assumptions(situation, searched) if offers else (),
        gap=None if has_zone else find_gap(situation),
        notes=(*bidding_notes(deal), *notes(situation, history)),
        rivals=compare_rivals(deal, history, seed),
        bids=bids(sealed, seed) if sealed else (),
    )


def _as_it_stands(package: Package | None) -> tuple[Opening, ...]:
    return () if package is None else (Opening(package, 1.0, None),)


def _aim(situation: Situation, endings: Endings) -> Package | None:
    deals = endings.deal[endings.deal != NONE]
    if not len(deals):
        return None
    return situation.package(
        deals[np.argsort(situation.packages.gains[deals])[2 * len(deals) // 3]]
    )


def _walk_away(situation: Situation) -> tuple[Package, ...]:
    gains = situation.packages.gains
    if not (gains >= 0).any():
        return ()
    least = np.lexsort(
        (-situation.their_gains[:500].mean(axis=0), np.where(gains >= 0, gains, np.inf))
    )[0]
    return insights.as_packages(
        situation, *insights.equal_packages(situation, situation.packages.points[least])
    )


def _ladder(situation: Situation, tree: Step, searched: SearchResult) -> Iterator[Package]:
    """Yield the tree's offers along their likeliest refusals, then the ladder's later rungs."""
    step, shown, goes_on = next_offer(tree), [], False
    while step is not None and step.package is not None:
        shown.append(step.package)
        goes_on = any(answer.package for answer in step.answers)
        step = following_offer(step)
    later = map(situation.package, searched.trials.best.rungs[0, len(shown) :]) if goes_on else ()
    last = np.inf
    for package in (*shown, *later):
        if package.gain < last:
            yield situation.package(situation.packages.index(package.terms))
            last = package.gain


def _percentiles(values: Points) -> tuple[float, float, float]:
    low, middle, high = np.percentile(values, [10, 50, 90]).tolist()
    return low, middle, high
