"""What the principal allows: terms valued exactly, and the amounts that mark the limit."""

import numpy as np

from socialrl.agents.guard.verdict import Objection
from socialrl.deal import Linear, NumericIssue, Outcome, Points
from socialrl.deal.search import ideal
from socialrl.domains.deal_files import Deal
from socialrl.files import InputError
from socialrl.language.text import Passage, find_figures

_HALVINGS = 60


class Mandate:
    def __init__(self, deal: Deal) -> None:
        self.deal, self.space, self.me = deal, deal.space, deal.me
        self.best = ideal(self.space, self.me)
        self.span = self.me.span(float(self.me.utility(self.best)))
        unit = find_figures(Passage(f"1 {deal.unit}"))[0]
        self.currency, self.period = unit.currency, unit.period
        self.limits = self._limits()
        """The limit on a lone amount, or else the bounds that must-haves set, by issue."""
        # A plain price involves no sum, so there is no rounding to forgive.
        terms = self.me.utility.terms
        self._exact = len(terms) == 1 and isinstance(terms[0], Linear)
        self._exact &= not self.me.utility.constant

    def gain(self, terms: Outcome) -> float:
        """0 at the limit and 1 at the best package. Negative past the limit, by however little."""
        worth = float(self.me.utility(self.space.encode(terms)))
        gain = (worth - self.me.reservation) / self.span
        return max(gain, 0.0) if not self._exact and self.me.tolerates(worth) else gain

    def breach(self, terms: Outcome) -> Objection | None:
        """Why the principal could not agree to these terms. The reason never states the limit."""
        try:
            gain = self.gain(terms)
        except InputError as error:
            return Objection("invalid", f"its terms cannot be valued: {str(error)[:300]}")
        if gain >= 0:
            return None
        if np.isfinite(gain):
            return Objection("limit", "its terms are worse than walking away")
        if self.deal.meeting:
            return Objection("must_have", "that time is not free")
        return Objection("must_have", "its terms break a must-have")

    def out_of_range(self, terms: Outcome) -> str | None:
        for issue in self.space.issues:
            if isinstance(issue, NumericIssue):
                amount = float(terms[issue.name])
                if not issue.low <= amount <= issue.high:
                    ends = f"{issue.low:,.15g} to {issue.high:,.15g}"
                    return f"{issue.name} {amount:,.15g} is outside the deal's range of {ends}"
        return None

    def _limits(self) -> list[tuple[NumericIssue, float]]:
        numeric = [(n, i) for n, i in enumerate(self.space.issues) if isinstance(i, NumericIssue)]
        return [(issue, edge) for column, issue in numeric for edge in self._edges(column, issue)]

    def _edges(self, column: int, issue: NumericIssue) -> list[float]:
        def allowed(amounts: Points) -> Points:
            points = np.tile(self.best, (len(amounts), 1))
            points[:, column] = amounts
            worths = self.me.utility(points)
            fine = self.me.tolerates(worths) if self.space.amount else np.isfinite(worths)
            return fine.astype(np.float64)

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
        return [float(f"{edge:.11g}") for edge in low]
