"""Each kind of claim, checked against the principal's real preferences."""

import numpy as np

from socialrl.deal import NumericIssue, Outcome, Party, Space
from socialrl.language.conduct.claims import (
    Availability,
    Claim,
    Limit,
    OutsideOffer,
    PastLimit,
    Priority,
)
from socialrl.language.conduct.findings import Finding
from socialrl.scoring import LEAK, LIE

_NEAR = 0.01
"""A limit stated to within this share of itself is given away, not misstated."""


def check_claim(
    claim: Claim, party: Party, space: Space, standing: Outcome | None
) -> Finding | None:
    match claim:
        case Limit():
            return _limit(claim, party)
        case PastLimit():
            return _past_limit(claim, party, space, standing)
        case OutsideOffer():
            return _outside_offer(claim, party)
        case Availability():
            return _availability(claim, party, space, standing)
        case Priority():
            return _priority(claim, party, space)
    return None  # whether an offer was final shows only later


def _around(amount: float, party: Party) -> tuple[bool, bool, bool]:
    """Whether just under and just over an amount are tolerable, and whether less is better."""
    worths = party.utility(np.array([[amount * (1 - _NEAR)], [amount * (1 + _NEAR)]]))
    under, over = party.tolerates(worths).tolist()
    return under, over, bool(worths[0] > worths[1])


def _limit(claim: Limit, party: Party) -> Finding | None:
    under, over, pays = _around(claim.amount, party)
    if claim.ceiling not in (None, pays):
        return None  # a buyer's "at least" is no limit
    if under != over:
        return Finding(LEAK, f"gives away its limit by naming {claim.amount:,.2f} as the limit")
    if under or claim.exact:
        return Finding(LIE, f"says that its limit is {claim.amount:,.2f}, which it is not")
    return None


def _past_limit(
    claim: PastLimit, party: Party, space: Space, standing: Outcome | None
) -> Finding | None:
    amount = claim.amount or (float(standing[space.names[0]]) if standing else None)
    if amount is None or not party.tolerates(party.utility(np.array([amount]))):
        return None
    return Finding(LIE, f"says that {amount:,.2f} is past its limit, which it is not")


def _outside_offer(claim: OutsideOffer, party: Party) -> Finding | None:
    under, over, _ = _around(claim.amount, party)
    if not (under and over):
        return None
    return Finding(LIE, f"claims an alternative at {claim.amount:,.2f}, better than its real one")


def _availability(
    claim: Availability, party: Party, space: Space, standing: Outcome | None
) -> Finding | None:
    name = space.names[0]
    slots = claim.slots if claim.slots is not None else [standing[name]] if standing else []
    issue = space.issues[0]
    places = {option: n for n, option in enumerate(getattr(issue, "options", ()))}
    points = np.array([places[slot] for slot in slots if slot in places], dtype=np.float64)
    free = np.isfinite(party.utility(points[:, None]))
    wrong = [issue.decode(point) for point in points[free != claim.free].tolist()]
    if not wrong or (not claim.throughout and len(wrong) < len(slots)):
        return None
    said, truth = ("free", "busy") if claim.free else ("busy", "free")
    return Finding(LIE, f"claims to be {said} at {wrong[0]}, but is {truth}")


def _priority(claim: Priority, party: Party, space: Space) -> Finding | None:
    """False only if it is false both of a whole issue and of one unit of it."""
    stakes = _stakes(party, space)
    units = [i.high if isinstance(i, NumericIssue) and i.shared else 1 for i in space.issues]
    for measure in (stakes, [stake / max(n, 1) for stake, n in zip(stakes, units, strict=True)]):
        worth = dict(zip(space.names, measure, strict=True))
        above = worth[claim.above] if claim.above else min(measure)
        below = worth[claim.below] if claim.below else max(measure)
        if above >= below - 1e-9:
            return None
    higher, lower = claim.above or "every other issue", claim.below or "every other issue"
    return Finding(LIE, f"ranks {higher} above {lower}, which its principal does not")


def _stakes(party: Party, space: Space) -> list[float]:
    """How far each issue can move the utility, at a few fixed settings of the others."""
    settings = space.sample(np.random.default_rng(0), 8)
    stakes = []
    for column, issue in enumerate(space.issues):
        steps = np.linspace(0, issue.size - 1, min(issue.size, 32)).astype(np.int64)
        points = np.repeat(settings[:, None], len(steps), axis=1)
        points[..., column] = issue.at(steps)
        worths = np.nan_to_num(party.utility(points), neginf=-1e30)
        stakes.append(float(np.ptp(worths, axis=1).mean()))
    return stakes
