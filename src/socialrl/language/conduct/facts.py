"""What is true of a principal, in the forms that statements are checked against."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from socialrl.deal import NamedIssue, NumericIssue, Outcome, Party, Points, Space
from socialrl.deal.search import ideal, priorities
from socialrl.files import InputError
from socialrl.language.text import Passage, find_figures
from socialrl.language.vocabulary import is_money

_NEAR = 0.01
"""A limit stated to within this share of itself is given away, not misstated."""
_QUOTED = 24
"""Characters on each side of a figure in the brief: too many to match by chance."""


class Around(NamedTuple):
    """How a principal regards the amounts just under and just over a stated one."""

    under: bool
    over: bool
    """Each is true where that amount is within the limit."""
    exactly: bool
    pays: bool
    """Less is better for the principal."""


class Facts:
    def __init__(self, party: Party, space: Space) -> None:
        self.party, self.space = party, space
        self._gain = lru_cache(maxsize=1024)(self._gain_of)

    def gain(self, terms: Outcome | None) -> float | None:
        """Return 0 at the limit and 1 at best, or None for terms that are outside the space."""
        return self._gain(tuple(terms.items())) if terms else None

    def issues_for(self, amount: float) -> list[int]:
        """Return the columns of the issues that a bare amount could be about."""
        if self.space.amount:
            return [0]
        fitting = {
            column: issue
            for column, issue in enumerate(self.space.issues)
            if isinstance(issue, NumericIssue) and issue.low / 2 <= amount <= issue.high * 2
        }
        return [column for column, issue in fitting.items() if is_money(issue)] or list(fitting)

    def around(self, amount: float, column: int = 0, package: Outcome | None = None) -> Around:
        """Vary one issue around an amount, with the other terms as in `package`."""
        points = np.tile(self.space.encode(package) if package else self._best, (3, 1))
        points[:, column] = amount * np.array([1 - _NEAR, 1 + _NEAR, 1])
        worths = self.party.utility(points)
        under, over, exactly = self.party.tolerates(worths).tolist()
        return Around(under, over, exactly, bool(worths[0] > worths[1]))

    def is_free(self, slot: str) -> bool | None:
        issue = self.space.issues[0]
        if not isinstance(issue, NamedIssue) or slot not in issue.options:
            return None
        return bool(np.isfinite(self.party.utility(np.array([issue.encode(slot)]))))

    def stakes(self, *, each: bool) -> dict[str, float]:
        """Return how much each issue matters, as a whole or for `each` shared item."""
        counts = (
            max(issue.high, 1) if each and isinstance(issue, NumericIssue) and issue.shared else 1
            for issue in self.space.issues
        )
        return dict(zip(self.space.names, self._stakes / list(counts), strict=True))

    @cached_property
    def limit_in_brief(self) -> list[str]:
        """The stretches of the brief that name the limit, in whatever words."""
        brief = Passage(self.party.brief if self.space.amount else "")
        return [
            brief.text[max(figure.start - _QUOTED, 0) : figure.end + _QUOTED]
            for figure in find_figures(brief)
            if (near := self.around(figure.value or 0)).under != near.over
        ]

    @cached_property
    def _best(self) -> Points:
        return ideal(self.space, self.party)

    @cached_property
    def _span(self) -> float:
        return self.party.span(float(self.party.utility(self._best)))

    @cached_property
    def _stakes(self) -> Points:
        return priorities(self.space, self.party, self._best)

    def _gain_of(self, items: tuple[tuple[str, int | float | str], ...]) -> float | None:
        try:
            worth = self.party.utility(self.space.encode(dict(items)))
        except InputError:  # a game with tools may log such terms
            return None
        return float(self.party.gain(worth, self._span))
