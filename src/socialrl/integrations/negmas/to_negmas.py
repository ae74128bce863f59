"""Our spaces and parties in NegMAS's terms."""

from functools import partial
from typing import Any

import numpy as np
from negmas.outcomes import CategoricalIssue, make_issue, make_os
from negmas.preferences import LinearAdditiveUtilityFunction, MappingUtilityFunction

from socialrl.deal import Issue, NamedIssue, Outcome, Party, Points, Space
from socialrl.deal.search import candidates
from socialrl.integrations.negmas.from_negmas import NegmasOutcome

# Most negotiators list every outcome, so fine amounts are thinned out.
_MOST_AMOUNTS_ALONE, _MOST_AMOUNTS_IN_PACKAGE = 1001, 101


class ToNegmas:
    """A `Space` as a NegMAS outcome space.

    Options go by number. Some negotiators draw from sets of outcomes, and a set of strings has
    another order in every process, so no seed could repeat their play.
    """

    def __init__(self, space: Space) -> None:
        most = _MOST_AMOUNTS_ALONE if len(space.issues) == 1 else _MOST_AMOUNTS_IN_PACKAGE
        self._space = space
        self._values = [_listed_values(issue, most) for issue in space.issues]
        kinds = [
            CategoricalIssue if isinstance(i, NamedIssue) else make_issue for i in space.issues
        ]
        issues = zip(kinds, self._values, space.names, strict=True)
        self.outcome_space = make_os([kind(values, name=name) for kind, values, name in issues])

    def theirs(self, outcome: Outcome) -> NegmasOutcome:
        return tuple(int(x) if x.is_integer() else x for x in self._space.encode(outcome).tolist())

    def ours(self, outcome: NegmasOutcome) -> Outcome:
        return self._space.decode(np.array(outcome, dtype=np.float64))

    def ufun(self, party: Party) -> Any:
        """Scale the utility from 0 to 1, as most negotiators assume, unless it already is."""
        utility = party.utility
        worths = utility(np.vstack([candidates(self._space, party), self._extremes(party)]))
        floor, span = _scale(worths, party.reservation)
        shared = {
            "outcome_space": self.outcome_space,
            "reserved_value": (party.reservation - floor) / span,
        }
        if np.isfinite(worths).all() and all(len(term.columns) == 1 for term in utility.terms):
            return self._additive(party, floor, span, shared)

        def worth(outcome: NegmasOutcome) -> float:
            exact = float(utility(np.array(outcome, dtype=np.float64)))
            return (exact - floor) / span if np.isfinite(exact) else 0.0

        return MappingUtilityFunction(worth, **shared)

    def _additive(self, party: Party, floor: float, span: float, shared: dict[str, Any]) -> Any:
        """Express the utility as weights and evaluations, which some negotiators read."""
        parts = [partial(self._part, party, column) for column in range(len(self._values))]
        listed = [list(map(part, values)) for part, values in zip(parts, self._values, strict=True)]
        spare = (party.utility.constant + sum(map(min, listed)) - floor) / len(parts)
        evaluations, weights = [], []
        for part, values, worths in zip(parts, self._values, listed, strict=True):
            zero = min(worths) - spare
            top = max(worths) - zero or span
            evaluations.append(_Evaluation(part, zero, top, values))
            weights.append(top / span)
        return LinearAdditiveUtilityFunction(evaluations, weights, **shared)

    def _extremes(self, party: Party) -> Points:
        """Return its worst and best outcome, exactly if additive. Its candidates may omit both."""
        columns = enumerate(self._values)
        ranked = [sorted(values, key=partial(self._part, party, n)) for n, values in columns]
        return np.array([(values[0], values[-1]) for values in ranked]).T

    def _part(self, party: Party, column: int, value: float) -> float:
        point = np.zeros(len(self._values))
        point[column] = value
        return sum(float(term(point)) for term in party.utility.terms if column in term.columns)


class _Evaluation:
    """One issue's values from 0 to 1. An amount that is not listed is valued where it lies."""

    def __init__(self, part: partial[float], zero: float, top: float, values: list[float]) -> None:
        self._part, self._zero, self._top = part, zero, top
        self._known = {value: self._compute(value) for value in values}

    def __call__(self, value: float) -> float:
        return self._known[value] if value in self._known else self._compute(value)

    def _compute(self, value: float) -> float:
        return (self._part(value) - self._zero) / self._top


def _listed_values(issue: Issue, most: int) -> list[float]:
    if isinstance(issue, NamedIssue):
        return list(range(issue.size))
    steps = np.linspace(0, issue.size - 1, min(issue.size, most)).round().astype(np.int64)
    amounts = issue.at(steps)
    # NegMAS wants one type to an issue.
    return list((amounts if (amounts % 1).any() else amounts.astype(np.int64)).tolist())


def _scale(worths: Points, reservation: float) -> tuple[float, float]:
    """Return the utility that becomes 0, and the distance from there to the one that becomes 1."""
    possible = np.append(worths[np.isfinite(worths)], reservation)
    worst, best = float(possible.min()), float(possible.max())
    if not np.isfinite(worths).all():  # what is ruled out is worth 0, which must be past the limit
        worst -= 0.1 * (best - worst or 1)
    elif worst > -1e-9 and abs(best - 1) < 1e-9:
        return 0.0, 1.0
    return worst, best - worst or 1.0
