"""Format a plan's numbers for one deal: as prices if it is a lone price, and else as gains."""

import math
from dataclasses import dataclass

import numpy as np

from socialrl.deal import NumericIssue, Outcome, Value
from socialrl.dealfile import Deal, GroupDeal
from socialrl.dealfile.guess_words import guess_words
from socialrl.language.packages import amount, package_words, roughly, term_words
from socialrl.language.vocabulary import date_words
from socialrl.planner.results import Package, Plan, Shift

_MY_LIMIT = "my walk-away point"
_CENTS_MATTER_BELOW = 200


@dataclass(frozen=True)
class PriceLine:
    """A lone amount whose gain is a straight line, so that every gain is also a price."""

    issue: NumericIssue
    break_even: float
    slope: float
    limit: float
    """The break-even price, unless a must-have stops me sooner."""

    @property
    def buying(self) -> bool:
        return self.slope < 0

    def at(self, gain: float) -> float:
        return self.break_even + gain / self.slope


@dataclass(frozen=True)
class Term:
    issue: str
    value: str
    changed: bool


class Formatter:
    """Formats gains and packages, for two sides or for a group."""

    def __init__(self, deal: Deal | GroupDeal, largest_gain: float) -> None:
        self._space, self._unit = deal.space, deal.unit
        self._whole = largest_gain >= _CENTS_MATTER_BELOW
        self._is_meeting = isinstance(deal, Deal) and deal.meeting is not None
        self.single = len(deal.space.issues) == 1

    def gain(self, value: float) -> str:
        return amount(value, self._unit)

    def figure(self, value: float) -> str:
        """Format a gain without its unit, for use under a heading that gives the unit."""
        return amount(round(value) if self._whole else value, "")

    def about(self, value: float, *, unit: bool = True) -> str:
        """Format a simulated gain, to no more digits than it can bear."""
        return self.gain(roughly(value)) if unit else self.figure(roughly(value))

    def against_no_deal(self, gain: float) -> str:
        if not math.isfinite(gain):
            return "you are not free" if self._is_meeting else "breaks a must-have"
        size = self.figure(abs(gain))
        better = "better" if gain > 0 else "worse"
        return "as good as no deal" if size == "0" else f"{size} {better} than no deal"

    def package(self, terms: Outcome) -> str:
        return package_words(terms, self._space, self._unit)

    def value(self, issue: str, value: Value) -> str:
        space = self._space
        return term_words(space.issues[space.names.index(issue)], value, self._unit)

    def terms(self, terms: Outcome, since: Outcome | None = None) -> list[Term]:
        return [
            Term(name, self.value(name, terms[name]), bool(since and since[name] != terms[name]))
            for name in self._space.names
        ]


class PlanFormatter(Formatter):
    def __init__(self, deal: Deal, plan: Plan) -> None:
        super().__init__(deal, largest_gain=max(map(abs, plan.their_limit)))
        self._deal = deal
        self._guesses = {guess.name: guess_words(deal, guess) for guess in deal.guesses}
        self.line = _price_line(deal, plan)
        self.noun = deal.space.names[0] if self.line else "package"

    def prices(self, *gains: float) -> list[str]:
        """Format the prices that give these gains, to the nearest step and lowest first."""
        assert self.line
        issue = self.line.issue
        steps = np.rint([(self.line.at(gain) - issue.low) / issue.step for gain in gains])
        prices = issue.at(np.sort(steps).astype(np.int64))
        return [self.value(issue.name, price) for price in prices.tolist()]

    def limit(self) -> str:
        assert self.line
        return self.value(self.line.issue.name, self.line.limit)

    def guess(self, name: str) -> str:
        return self._guesses[name].subject

    def guessed(self, name: str, value: float | str) -> str:
        """Format an estimate of a guess, which may be a price, a count, a rate or a date."""
        if isinstance(value, str):
            return date_words(value)
        return self._guesses[name].value(float(f"{value:.3g}"))

    def or_better(self, least: Package) -> str:
        if self.single and not self._deal.meeting:
            return f"{self.package(least.terms)} or better"
        return f"anything as good as {self.package(least.terms)}"

    def within_my_limit(self, terms: Outcome) -> bool:
        me = self._deal.me
        return bool(me.tolerates(me.utility(self._deal.space.encode(terms))))

    def change(self, shift: Shift) -> str:
        """Describe what would close a gap, as a clause that follows "if"."""
        if shift.guess != _MY_LIMIT:
            before, after = self.shift(shift)
            return f"{self.guess(shift.guess)} were {after} instead of {before}"
        given_up = float(shift.before) - float(shift.after)
        if self.line:
            return (
                f"your walk-away point were {self.prices(-given_up)[0]} instead of {self.limit()}"
            )
        return f"your best alternative were worth {self.gain(given_up)} less"

    def shift(self, shift: Shift) -> tuple[str, str]:
        """Format the values before and after, with enough digits to show the change."""
        before, after = shift.before, shift.after
        if isinstance(before, str) or isinstance(after, str) or before == after:
            return self.guessed(shift.guess, before), self.guessed(shift.guess, after)
        places = 1 - math.floor(math.log10(abs(after - before)))
        words = self._guesses[shift.guess].value
        return words(round(before, places)), words(round(after, places))


def _price_line(deal: Deal, plan: Plan) -> PriceLine | None:
    issue = deal.space.amount
    if issue is None or issue.low == issue.high:
        return None
    prices = np.linspace(issue.low, issue.high, 65)
    gains = deal.my_gains(prices[:, None])
    prices, gains = prices[np.isfinite(gains)], gains[np.isfinite(gains)]
    if len(prices) < 3 or gains[0] == gains[-1]:
        return None
    slope = float(f"{(gains[-1] - gains[0]) / (prices[-1] - prices[0]):.9g}")
    if not np.allclose(np.diff(gains) / np.diff(prices), slope, rtol=1e-4, atol=0):
        return None
    places = max(2, -math.floor(math.log10(issue.step)))
    break_even = limit = round(float(prices[0] - gains[0] / slope), places)
    if plan.walk_away and not np.isfinite(deal.my_gains(np.array([[break_even]]))[0]):
        limit = float(plan.walk_away[0].terms[issue.name])
    return PriceLine(issue, break_even, slope, limit)
