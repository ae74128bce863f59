"""Where my next move stands beside the offers so far, and its terms in words."""

from functools import cached_property

import numpy as np

from socialrl.deal import NumericIssue, Outcome, Value
from socialrl.deal.search import ideal
from socialrl.dealfile import ME, THEM, Deal
from socialrl.dealfile.kinds import Kind
from socialrl.dealfile.slots import with_slots
from socialrl.language.packages import amount, split_currency, term_words
from socialrl.language.reading.glossary import glossary_of
from socialrl.language.text import Passage, find_figures
from socialrl.language.vocabulary import WEEKDAYS, date_words, slot_start
from socialrl.planner.script.voices import MEETING, Voice, voice_of

_KIND_OF_PRICE: dict[str | None, Kind] = {"salary": "job", "rent": "rent"}


class Position:
    def __init__(self, deal: Deal, terms: Outcome | None) -> None:
        self.deal, self.terms = with_slots(deal, [terms]), terms
        self.mine, self.theirs = (
            [offer.terms for offer in deal.transcript.offers_by(seat)] for seat in (ME, THEM)
        )
        self.price = glossary_of(deal.space).main
        self.alone = len(deal.space.issues) == 1

    @cached_property
    def voice(self) -> Voice:
        if self.deal.meeting:
            return MEETING
        if not self.price:
            return voice_of(None, None)
        implied = _KIND_OF_PRICE.get(glossary_of(self.deal.space).term(self.price))
        kind = self.deal.kind or implied
        return voice_of(kind, self.paying if kind or self._is_money else None)

    @property
    def paying(self) -> bool:
        return self._slope < 0

    @property
    def is_advertised(self) -> bool:
        """Whether I am selling at an asking price that nobody has answered yet."""
        sale = self.deal.kind in ("listing", "car", "house") and not self.paying
        return sale and len(self.deal.talks) == len(self.mine) == 1

    @property
    def holds(self) -> bool:
        return self.mine[-1:] == [self.terms]

    @property
    def they_moved(self) -> bool:
        """Whether their latest offer is better for me than the one before."""
        return len(self.theirs) > 1 and self.gain(self.theirs[-1]) > self.gain(self.theirs[-2])

    @property
    def they_held(self) -> bool:
        return len(self.theirs) > 1 and not self.they_moved

    def gain(self, terms: Outcome) -> float:
        return float(self.deal.my_gains(self.deal.space.encode(terms)))

    def changes_from(self, other: Outcome) -> dict[str, float]:
        """Return what my terms gain me over `other` on each issue that differs, the most first."""
        terms = self.terms or other
        changes = {
            name: self.gain(terms) - self.gain({**terms, name: other[name]})
            for name in terms
            if terms[name] != other[name]
        }
        return dict(sorted(changes.items(), key=lambda change: -change[1]))

    def money(self, figure: float) -> str:
        """Write a figure as the deal's price is written."""
        unit = self.deal.unit
        if not self.price:
            return amount(figure, split_currency(unit)[0], exact=True)
        if not self._is_money or self.price.unit:
            return term_words(self.price, figure, unit)
        # A lone rent is in the deal's own unit, as in `USD a month`. A price for each seat is not.
        recurs = self.alone and find_figures(Passage(f"1 {unit}"))[0].period
        whole = recurs and np.isclose(abs(self._slope), 1)
        return amount(figure, unit if whole else split_currency(unit)[0], exact=True)

    def value(self, name: str, value: Value) -> str:
        issue = self.deal.space.issues[self.deal.space.names.index(name)]
        if issue == self.price:
            return self.money(float(value))
        if start := slot_start(str(value)):
            return f"{WEEKDAYS[start.weekday()].title()} {date_words(start)} at {start:%H:%M}"
        return term_words(issue, value, self.deal.unit)

    def stated(self, terms: Outcome) -> str:
        """Write a lone term as a phrase, or a package as a list with a line for each term."""
        if not self.alone:
            return "\n".join(f"- {capitalized(n)}: {self.value(n, v)}" for n, v in terms.items())
        ((name, value),) = terms.items()
        speaks_for_itself = self.deal.meeting or self._is_money or (self.price and self.price.unit)
        return self.value(name, value) + ("" if speaks_for_itself else f" for the {name}")

    @cached_property
    def _slope(self) -> float:
        """What one more of the price is worth to me."""
        if not isinstance(self.price, NumericIssue):
            return 0.0
        space = self.deal.space
        point = space.encode(self.terms) if self.terms else ideal(space, self.deal.me)
        points, column = np.tile(point, (3, 1)), space.names.index(self.price.name)
        points[:, column] += self.price.step * np.array([-1, 0, 1])
        worths = self.deal.me.utility(points)
        with np.errstate(invalid="ignore"):  # a must-have may rule out either side
            slopes = np.diff(worths) / self.price.step
        return float(next(iter(slopes[np.isfinite(slopes)]), 0.0))

    @property
    def _is_money(self) -> bool:
        return self.price is not None and glossary_of(self.deal.space).is_money(self.price)


def capitalized(words: str) -> str:
    return words[:1].upper() + words[1:]


def listed(parts: list[str], last: str = "and") -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} {last} {parts[-1]}"
