"""The `bidders` section: others who want the same deal, whose best bid is their alternative.

Bids are independent. With n bidders whose bids have the distribution F, the best is under x with
probability F(x) ** n, and that is averaged over the counts that the file allows.
"""

from dataclasses import dataclass, replace

import numpy as np

from socialrl.deal import DateIssue, NumericIssue, Outcome, Points, Space
from socialrl.dealfile.expectation import expected
from socialrl.dealfile.expressions import Constant, Expression, Unknown, apply, evaluate
from socialrl.dealfile.fields import fields, number, one_or_more, setting
from socialrl.dealfile.model import THEM, Deal, Guess
from socialrl.dealfile.quantities import read_guess
from socialrl.dealfile.their_side import their_side, with_their_side, worth_at
from socialrl.files import Document

MOST_BIDDERS = 100
_RANKS = np.linspace(0, 1, 4097)


@dataclass(frozen=True)
class Bidders:
    count: tuple[int, int]
    """The fewest and the most others who may bid. Each count is as likely as another."""
    issue: NumericIssue
    """The amount in which their bids differ."""
    bids: Guess
    """The range of one bidder's amount."""


@dataclass(frozen=True)
class _BestBid(Guess):
    """The best of several bids. Where nobody bids, it lies just outside the weak end."""

    count: tuple[int, int] = (1, 1)
    sign: int = 1
    """1 if the highest bid is the best, and −1 if the lowest is."""

    @property
    def weakest(self) -> float:
        return self.low if self.sign > 0 else self.high

    @property
    def hair(self) -> float:
        """An amount too small to matter, but larger than rounding."""
        return self.sign * 1e-11 * (max(-self.low, self.high) or 1.0)

    def at(self, quantiles: Points) -> Points:
        strength = quantiles if self.sign > 0 else 1 - quantiles
        beaten = np.mean([_RANKS**n for n in range(self.count[0], self.count[1] + 1)], axis=0)
        rank = np.interp(strength, beaten, _RANKS) + strength - np.clip(strength, 0, 1)
        amounts = super().at(rank if self.sign > 0 else 1 - rank)
        return np.asarray(amounts - self.hair * (strength < beaten[0]))

    @property
    def mean(self) -> float:
        return float(self.at(_RANKS).mean())


def with_bidders(deal: Deal, section: Document) -> Deal:
    given = fields(section, ("count", "bids"), "count: [2, 4]")
    if "count" not in given:
        raise section.error("needs `count`: how many others may bid, such as 3 or [2, 4]")
    if "bids" not in given:
        raise section.error("needs `bids`: the range in which each of them may bid, [low, high]")
    count = _read_count(given["count"])
    issue, bids, terms = _read_bids(given["bids"], deal)
    theirs = their_side(deal)

    def worth_of(amount: Expression) -> Expression:
        return worth_at(theirs.worth, {**terms, issue.name: amount}, deal.space)

    ends = [expected(worth_of(Constant(end))) for end in (bids.low, bids.high + issue.step)]
    sign = np.sign(evaluate(apply("-", *reversed(ends)), np.empty(0), {}))
    if sign not in (-1, 1):
        raise given["bids"].error(
            f"vary in {issue.name}, which is worth nothing to `them`, so no bid beats another"
        )
    if not count[1]:
        return deal
    guess = _BestBid(
        "the best rival bid", bids.low, bids.high, bids.likely, count=count, sign=int(sign)
    )
    best = Unknown(guess)
    anyone = apply(">=" if sign > 0 else "<=", best, Constant(guess.weakest))
    to_beat = worth_of(apply("+", best, Constant(guess.hair)))  # a tie does not win
    better_by = apply("max", apply("-", to_beat, theirs.no_deal), Constant(0.0))
    no_deal = apply("+", theirs.no_deal, apply("*", anyone, better_by))
    deal = with_their_side(deal, replace(theirs, no_deal=no_deal))
    return replace(deal, bidders=Bidders(count, issue, bids))


def _read_count(document: Document) -> tuple[int, int]:
    counts = [number(part) for part in one_or_more(document)]
    whole = all(count.is_integer() and 0 <= count <= MOST_BIDDERS for count in counts)
    if not whole or len(counts) not in (1, 2) or counts[0] > counts[-1]:
        raise document.error(
            f"should be a whole number of other bidders, up to {MOST_BIDDERS}, or the fewest and "
            "the most, such as [2, 4]"
        )
    return int(counts[0]), int(counts[-1])


def _read_bids(document: Document, deal: Deal) -> tuple[NumericIssue, Guess, Outcome]:
    """Return the amount that varies, its range, and the other terms of a rival's bid."""
    space = deal.space
    is_bare = len(space.issues) == 1 and not isinstance(document.data, dict)
    given = (
        {space.names[0]: document}
        if is_bare
        else fields(document, space.names, f"{space.names[0]}: [low, high]")
    )
    issue = _varying(document, given, space)
    bids = read_guess(given[issue.name], issue.name, lambda at: issue.encode(setting(at, issue)))
    listed = deal.transcript.offers_by(THEM)
    terms = dict(listed[0].terms) if listed else {}
    others = [each for each in space.issues if each is not issue]
    terms |= {each.name: setting(given[each.name], each) for each in others if each.name in given}
    if missing := [each.name for each in others if each.name not in terms]:
        raise document.error(
            f"leaves out {', '.join(missing)}; give the terms that other bidders usually offer"
        )
    return issue, bids, terms


def _varying(document: Document, given: dict[str, Document], space: Space) -> NumericIssue:
    ranges = [name for name, part in given.items() if isinstance(part.data, list)] or list(given)
    issue = space.issues[space.names.index(ranges[0])]
    if len(ranges) > 1 or not isinstance(issue, NumericIssue) or isinstance(issue, DateIssue):
        raise document.error(
            "should give a range for one amount, such as the price, and one value for each "
            "other term"
        )
    return issue
