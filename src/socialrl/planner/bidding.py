"""Bidding against others, where a list price is not an offer."""

from dataclasses import dataclass, replace
from math import floor, log10

import numpy as np

from socialrl.deal import NumericIssue, Outcome, Points
from socialrl.dealfile import ME, THEM, Deal, Talk
from socialrl.dealfile.expectation import spread_quantiles
from socialrl.games import Action, ClaimKind
from socialrl.language.packages import package_words, term_words
from socialrl.language.reading.glossary import glossary_of
from socialrl.planner.beliefs import Beliefs, draw_beliefs

_NEARLY_NEVER = 0.05
_WORLDS, _FEW_WORLDS = 10_000, 400
_AMOUNTS, _PACKAGES, _ROWS = 2000, 10_000, 12


@dataclass(frozen=True)
class Bid:
    terms: Outcome
    wins: float
    """The chance that it beats both the best rival bid and their own walk-away point."""
    gain: float
    """My gain over walking away, if it wins."""


def as_sealed_bid(deal: Deal) -> Deal | None:
    """Return the deal to simulate where others bid against me, or None if it needs no change.

    Until they answer, it is one bid that must beat the others. Once they have answered, it is
    ordinary talks, less the list price. `bidders` has already made the best bid their alternative.
    """
    listing = _listing(deal)
    if not listing and not deal.bidders:
        return None
    talks = tuple(talk for talk in deal.talks if talk is not listing)
    if _has_answered(deal, listing):
        return replace(deal, talks=talks, opener=ME) if len(talks) < len(deal.talks) else None
    bid, issue = deal.transcript.position(ME), _main_amount(deal)
    asked = float(listing.terms[issue.name]) if listing and listing.terms and issue else None
    return replace(
        deal,
        talks=(Talk(ME, bid),) if bid else (),
        opener=ME,
        style="rational",
        rounds=(1, 1),
        has_deadline=True,
        breakdown=0.0,
        cost_per_round=0.0,
        expires_in=None,
        list_price=deal.list_price if asked is None else asked,
    )


def bids(sealed: Deal, seed: int) -> tuple[Bid, ...]:
    """Return round bids from the list price to my limit, the best for me first."""
    issue = _main_amount(sealed)
    if issue is None or sealed.rounds != (1, 1) or sealed.transcript.offers_by(THEM):
        return ()
    beliefs = draw_beliefs(replace(sealed, talks=()), (), _WORLDS, np.random.default_rng(seed))
    few = beliefs.take(slice(_FEW_WORLDS))
    best, column = _best_package(few), sealed.space.issues.index(issue)

    def at(amounts: Points) -> Points:
        """Return those of the amounts that are within my limit, as packages."""
        points = np.tile(best, (len(amounts), 1))
        points[:, column] = amounts
        points = points[sealed.me.tolerates(sealed.me.utility(points))]
        return points[np.argsort(-sealed.my_gains(points), kind="stable")]

    line = at(np.union1d(_amounts(issue), _around_limit(sealed, issue)))
    if not len(line):
        return ()
    wins, amounts = _wins(few, line), line[:, column]
    first = amounts[max(int(np.argmax(wins > 0)) - 1, 0)] if wins.any() else amounts[-1]
    start = first if sealed.list_price is None else sealed.list_price
    # Past the first bid that is sure to win, only my limit is worth a row.
    ends = [start, amounts[np.argmax(wins == 1) if wins.max() == 1 else -1]]
    if wins.any():
        ends.append(best[column])
    points = at(np.union1d([start, amounts[-1]], _round(issue, min(ends), max(ends))))
    return tuple(
        Bid(sealed.space.decode(point), float(chance), max(float(sealed.my_gains(point)), 0.0))
        for point, chance in zip(points, _wins(beliefs, points), strict=True)
    )


def bidding_notes(deal: Deal) -> list[str]:
    listing, notes = _listing(deal), []
    if listing and listing.terms:
        listed = package_words(listing.terms, deal.space, deal.unit)
        notes.append(f"Their {listed} is taken as a list price that invites bids, not as an offer.")
    if listing and not deal.bidders:
        claims = " They say that they have other offers." if _claims_others(deal) else ""
        notes[0] += (
            f" By your own guess they would hardly agree to it.{claims} That guess stands for the "
            "bid that you must beat; add `bidders` to say how many others may bid, and how much. "
            "If they really would agree, change the guess."
        )
    if deal.bidders:
        (fewest, most), issue, each = deal.bidders.count, deal.bidders.issue, deal.bidders.bids
        count = " to ".join(map(str, sorted({fewest, most})))
        span = " and ".join(term_words(issue, x, deal.unit) for x in sorted({each.low, each.high}))
        notes.append(
            f"The plan counts on {count} other {'bid' if count == '1' else 'bids'} "
            f"{'of' if each.low == each.high else 'between'} {span}."
        )
    if notes and _has_answered(deal, listing):
        notes[-1] += " Now that they have answered, these are ordinary talks."
    elif notes:
        notes[-1] += " You are taken to have one bid, with no chance to improve it."
    return notes


def _listing(deal: Deal) -> Talk | None:
    """Return their list price, from the talks or from `list_price`, if it only invites bids."""
    offers, issue = deal.transcript.offers, _main_amount(deal)
    later = [offer.terms for offer in deal.transcript.offers_by(THEM)]
    if offers and offers[0].seat == THEM:
        listing, terms = deal.talks[offers[0].turn], later.pop(0)
        if issue and deal.list_price not in (None, terms[issue.name]):
            return None
    elif deal.space.amount and deal.list_price is not None:
        terms = {deal.space.amount.name: deal.list_price}
        listing = Talk(THEM, terms)
    else:
        return None
    if not (deal.bidders or deal.kind == "house" or _claims_others(deal)):
        return None
    points = np.array([deal.space.encode(each) for each in (terms, *later)])
    gains = deal.their_gains(spread_quantiles(_FEW_WORLDS, len(deal.guesses)), points)
    if (gains[:, 1:].mean(axis=0) <= gains[:, 0].mean()).any():
        return None  # they have since offered as much themselves, so they meant it
    return listing if deal.bidders or (gains[:, 0] >= 0).mean() < _NEARLY_NEVER else None


def _claims_others(deal: Deal) -> bool:
    claims = (talk.claim for talk in deal.talks if talk.seat == THEM)
    return any(claim and claim.kind is ClaimKind.OUTSIDE_OFFER for claim in claims)


def _has_answered(deal: Deal, listing: Talk | None) -> bool:
    return any(
        talk.terms or talk.action in (Action.ACCEPT, Action.REJECT, Action.WALK_AWAY)
        for talk in deal.talks
        if talk.seat == THEM and talk is not listing
    )


def _main_amount(deal: Deal) -> NumericIssue | None:
    return deal.bidders.issue if deal.bidders else glossary_of(deal.space).main


def _wins(beliefs: Beliefs, points: Points) -> Points:
    return np.asarray((beliefs.gains(points) >= 0).mean(axis=0))


def _best_package(beliefs: Beliefs) -> Points:
    """Return the package with the best average gain. The table keeps its other terms."""
    deal, space = beliefs.deal, beliefs.deal.space
    is_small = space.size <= _PACKAGES
    points = space.grid() if is_small else space.sample(np.random.default_rng(0), _PACKAGES)
    gains = deal.my_gains(points)
    return np.asarray(points[np.lexsort((gains, _wins(beliefs, points) * gains.clip(0)))[-1]])


def _amounts(issue: NumericIssue) -> Points:
    return issue.at(np.linspace(0, issue.size - 1, _AMOUNTS).round().astype(np.int64))


def _around_limit(deal: Deal, issue: NumericIssue) -> Points:
    return deal.me.steps_around_limit(issue).ravel() if deal.space.amount else np.empty(0)


def _round(issue: NumericIssue, low: float, high: float) -> Points:
    """Return up to a dozen round amounts, each moved to the issue's nearest step."""
    least = max((high - low) / _ROWS, issue.step)
    power = 10.0 ** floor(log10(least))
    stride = next(power * m for m in (1, 2, 5, 10) if power * m >= least)
    amounts = stride * np.arange(np.ceil(low / stride - 1e-9), np.floor(high / stride + 1e-9) + 1)
    steps = np.rint((amounts - issue.low) / issue.step).clip(0, issue.size - 1)
    return issue.at(steps.astype(np.int64))
