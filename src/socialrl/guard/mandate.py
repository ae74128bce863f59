"""What the principal allows: terms valued exactly, and the amounts that mark the limit."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from socialrl.deal import Linear, NumericIssue, Outcome, Points, Value
from socialrl.deal.search import ideal
from socialrl.dealfile import Deal
from socialrl.dealfile.slots import slot_meant, with_slot
from socialrl.guard.verdict import Objection, doubt
from socialrl.language.packages import term_words
from socialrl.language.text import Passage, find_figures

_HALVINGS = 60
_FAR_OFF = 5
"""An amount this many times beyond its range has probably lost or gained a digit."""


class Mandate:
    def __init__(self, deal: Deal) -> None:
        self.deal, self.space, self.me = deal, deal.space, deal.me
        self.best = ideal(self.space, self.me)
        self.span = self.me.span(float(self.me.utility(self.best)))
        unit = find_figures(Passage(f"1 {deal.unit}"))[0]
        self.currency, self.period = unit.currency, unit.period
        self.limits = self._limits()
        """The limit on a lone amount, or else the bounds that must-haves set."""
        # A plain price involves no sum, so there is no rounding to forgive.
        terms = self.me.utility.terms
        self._exact = len(terms) == 1 and isinstance(terms[0], Linear)
        self._exact &= not self.me.utility.constant
        self._worth = lru_cache(maxsize=1024)(self._worth_of)
        self._settled = lru_cache(maxsize=4096)(self._settled_of)
        self._slot = lru_cache(maxsize=256)(lambda typed: slot_meant(typed, self.space))

    def settled(self, terms: Outcome) -> Outcome:
        """The terms, with a meeting's time by its proper name. Raises `InputError` if invalid."""
        return self._settled(*[(name, repr(value), value) for name, value in terms.items()])

    def _settled_of(self, *items: tuple[str, str, Value]) -> Outcome:
        """Each value comes with its `repr`, so that the cache does not take `True` for 1."""
        name, terms = self.space.names[0], {name: value for name, _, value in items}
        if self.deal.meeting and set(terms) == {name} and isinstance(typed := terms[name], str):
            return {name: self._slot(typed)}
        return self.space.decode(self.space.encode(terms))

    def gain(self, terms: Outcome) -> float:
        """Of settled terms: 0 at the limit, 1 at best, and negative past it by however little."""
        worth = self._worth(tuple(terms.items()))
        gain = (worth - self.me.reservation) / self.span
        return max(gain, 0.0) if not self._exact and self.me.tolerates(worth) else gain

    def objections(self, terms: Outcome) -> Iterator[Objection]:
        """Why the principal might not agree to these terms. No reason states the limit."""
        gain = self.gain(terms)
        if not np.isfinite(gain):
            busy = self.deal.meeting
            yield Objection(
                "must_have", "the time is not free" if busy else "a must-have is broken"
            )
        elif gain < 0:
            yield Objection("limit", "the terms are worse than walking away")
        elif stray := self._out_of_range(terms):
            yield doubt(stray)

    def _worth_of(self, items: tuple[tuple[str, int | float | str], ...]) -> float:
        deal = with_slot(self.deal, str(items[0][1])) if self.deal.meeting else self.deal
        return float(deal.me.utility(deal.space.encode(dict(items))))

    def _out_of_range(self, terms: Outcome) -> str | None:
        """A formula may mislead outside its ranges. A lone amount does so only far outside."""
        slack = _FAR_OFF if self.space.amount else 1
        for issue in self.space.issues:
            if isinstance(issue, NumericIssue):
                amount = issue.encode(terms[issue.name])
                low = min(issue.low / slack, issue.low * slack)
                high = max(issue.high / slack, issue.high * slack)
                if not low <= amount <= high:
                    value, *ends = (
                        term_words(issue, issue.decode(float(x)))
                        for x in (amount, issue.low, issue.high)
                    )
                    return (
                        f"{issue.name} {value} is outside the deal's range of {' to '.join(ends)}"
                    )
        return None

    def _limits(self) -> list[float]:
        numeric = [(n, i) for n, i in enumerate(self.space.issues) if isinstance(i, NumericIssue)]
        return [edge for column, issue in numeric for edge in self._edges(column, issue)]

    def _edges(self, column: int, issue: NumericIssue) -> list[float]:
        alone = len(self.space.issues) == 1

        def allowed(amounts: Points) -> Points:
            points = np.tile(self.best, (len(amounts), 1))
            points[:, column] = amounts
            worths = self.me.utility(points)
            return (self.me.tolerates(worths) if alone else np.isfinite(worths)).astype(np.float64)

        # A buyer's limit may lie above the asking price, and so outside the range.
        reach = 50 * max(abs(issue.low), abs(issue.high)) if self.space.amount else 0.0
        inside = np.linspace(issue.low, issue.high, 65)
        amounts = np.concatenate([[issue.low - reach], inside, [issue.high + reach]])
        crossings = np.flatnonzero(np.diff(allowed(amounts)))
        if not len(crossings):
            return []
        low, high = amounts[crossings], amounts[crossings + 1]
        at_low = allowed(low)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            same = allowed(middle) == at_low
            low, high = np.where(same, middle, low), np.where(same, high, middle)
        return [float(f"{edge:.10g}") for edge in low]
