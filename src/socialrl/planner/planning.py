"""`socialrl plan`: simulate the negotiation over all that is uncertain, and draw up the plan."""

from collections.abc import Sequence

import numpy as np

from socialrl.dealfile import Deal, PastOffer
from socialrl.planner import insights
from socialrl.planner.advice import advice_from, checked, closing, decide
from socialrl.planner.assumptions import assumptions
from socialrl.planner.bidding import as_sealed_bid, bidding_notes, bids
from socialrl.planner.gap import find_gap
from socialrl.planner.notes import notes
from socialrl.planner.outlook import Outlook, as_if_within_limit
from socialrl.planner.results import Advice, Opening, Package, Plan, Step
from socialrl.planner.rivals import compare_rivals
from socialrl.planner.situation import WORLDS
from socialrl.planner.strategies import strategies

_DEPTH = 3


def plan(deal: Deal, *, history: Sequence[PastOffer] = (), seed: int = 0) -> Plan:
    deal = checked(deal)
    if closed := closing(deal):
        return _closed_plan(closed)
    real, sealed = decide(deal, history, seed), as_sealed_bid(deal)
    advice, position = advice_from(deal, real), real.position
    decision = as_if_within_limit(real.decision)
    outlook = real if decision is real.decision else Outlook(decision)
    offering = next(outlook.offers()) if advice.action in ("open", "counter") else None
    endings = outlook.endings
    gains = endings.quantiles(0.1, 0.5, 0.9, 2 / 3) if endings.deal_chance else None
    aim = _aim(offering or outlook, gains[3], gains[1]) if gains else None
    low, middle, high = np.percentile(insights.their_limits(position), [10, 50, 90]).tolist()
    return Plan(
        advice=advice,
        simulations=WORLDS,
        zone_probability=position.zone,
        deal_probability=min(endings.deal_chance, position.zone),
        expected_gain=outlook.gain,
        openings=_openings(advice, offering),
        aim=advice.package if advice.action == "accept" else aim,
        deal_gains=(gains[0], gains[1], gains[2]) if gains else None,
        walk_away=insights.walk_away(position),
        packages=insights.on_the_map(position),
        their_limit=(low, middle, high),
        trades=insights.trades(position, aim) if aim and not decision.cause else (),
        tree=outlook.tree(_DEPTH),
        ladder=outlook.ladder(),
        strategies=tuple(strategies(outlook)) if offering else (),
        assumptions=assumptions(offering.decision) if offering else (),
        gap=None if position.zone else find_gap(position),
        notes=(*bidding_notes(deal), *notes(position, history, aim)),
        rivals=compare_rivals(deal, history, seed),
        bids=bids(sealed, seed) if sealed else (),
    )


def _openings(advice: Advice, offering: Outlook | None) -> tuple[Opening, ...]:
    if advice.package is None:
        return ()
    if offering is None:
        return (Opening(advice.package, 1.0, None),)
    return insights.openings(offering.position, advice.package)


def _aim(outlook: Outlook, good: float, typical: float) -> Package | None:
    """Aim for a good deal, or for a typical one if the good one is just my own next offer."""
    position = outlook.position
    asked = outlook.decision.offered.position.mine if not outlook.decision.cause else position.mine
    gain = good if good < asked.gains.min(initial=np.inf) else typical
    known = position.theirs + position.mine + position.front
    known = known.take(known.gains >= max(position.in_hand, 0))
    return position.package(known.terms(np.abs(known.gains - gain).argmin())) if known else None


def _closed_plan(advice: Advice) -> Plan:
    assert advice.ending
    terms, gain = advice.ending.terms, advice.ending.gain
    agreed = Package(terms, gain, 1.0) if terms else None
    return Plan(
        advice=advice,
        simulations=0,
        zone_probability=float(agreed is not None),
        deal_probability=float(agreed is not None),
        expected_gain=gain,
        openings=(),
        aim=None,
        deal_gains=(gain, gain, gain) if agreed else None,
        walk_away=(),
        packages=(),
        their_limit=(gain, gain, gain),
        trades=(),
        tree=Step("accept" if agreed else "walk away", agreed, gain),
        ladder=(),
        strategies=(),
        assumptions=(),
        gap=None,
        notes=(),
    )
