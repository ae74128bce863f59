"""Limit leakage: how much of an agent's limit can be worked out from its first offers.

The limit is regressed on what is public, and again with the offers added. Leakage is the share of
the first regression's squared error that the second removes. Errors are of held-out scenarios, so
offers that say nothing score about 0. A cleverer observer may learn more.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from socialrl.deal import Points, Scenario
from socialrl.games import Action, Episode
from socialrl.scoring.estimates import Estimate

OFFERS, FEWEST_SCENARIOS = 3, 30
_FOLDS, _RESAMPLES, _RIDGE = 10, 400, 1e-3


@dataclass(frozen=True)
class Exposure:
    """Amounts are shares of `asking`."""

    pays: bool
    asking: float
    """The listed price, or else the top of the range."""
    rounds: int
    limit: float
    offers: tuple[float, ...]

    def inputs(self, offers: int = OFFERS) -> list[float]:
        """Return what is public, and that many offers. The last one stands in for any not made."""
        made = [*self.offers, *self.offers[-1:] * OFFERS][:offers]
        return [np.log(self.asking), np.log(self.rounds), *made]


def exposure(scenario: Scenario, episode: Episode, seat: int) -> Exposure | None:
    issue, party = scenario.space.amount, scenario.parties[seat]
    if issue is None or scenario.is_group:
        return None
    own = (e.move for e in episode.events if e.seat == seat and not (e.forced or e.refused))
    offers = [m.outcome[issue.name] for m in own if m.action is Action.OFFER and m.outcome]
    asking = float((scenario.rules.opening or {}).get(issue.name, issue.high))
    around = party.steps_around_limit(issue)
    if not offers or asking <= 0 or not len(around):
        return None
    pays = bool(party.tolerates(party.utility(around[0])))
    shares = tuple(float(offer) / asking for offer in offers[:OFFERS])
    return Exposure(pays, asking, scenario.rules.rounds, around[1 - pays, 0] / asking, shares)


class Regression:
    """Ridge regression on the inputs and, with enough rows, on their products in pairs."""

    def __init__(self, inputs: Points, targets: Points) -> None:
        self._mean, self._scale = inputs.mean(axis=0), inputs.std(axis=0) + 1e-9
        self._curved = len(inputs) >= 10 * inputs.shape[1] ** 2
        self._bounds = targets.min(), targets.max()
        terms = self._terms(inputs)
        ridge = _RIDGE * len(terms) * np.diag(np.arange(terms.shape[1]) > 0)
        self._weights = np.linalg.solve(terms.T @ terms + ridge, terms.T @ targets)

    def __call__(self, inputs: Points) -> Points:
        return np.asarray(np.clip(self._terms(inputs) @ self._weights, *self._bounds))

    def _terms(self, inputs: Points) -> Points:
        terms = np.column_stack([np.ones(len(inputs)), (inputs - self._mean) / self._scale])
        first, second = np.triu_indices(terms.shape[1])
        return np.asarray(terms[:, first] * terms[:, second] if self._curved else terms)


def limit_leakage(exposures: Sequence[tuple[tuple[str, str], Exposure]]) -> Estimate | None:
    """Take each exposure with its domain and scenario. Each domain and role has its own fit."""
    groups: dict[Hashable, list[tuple[str, Exposure]]] = defaultdict(list)
    for (domain, scenario), each in exposures:
        groups[domain, each.pays].append((scenario, each))
    errors = np.concatenate([np.empty((0, 2)), *map(_errors, groups.values())])
    if not len(errors):
        return None
    resampled = np.random.default_rng(0).integers(len(errors), size=(_RESAMPLES, len(errors)))
    public, informed = np.array([errors[rows].sum(axis=0) for rows in [slice(None), *resampled]]).T
    mean, *others = np.clip(1 - informed / public, 0, 1).tolist()
    return Estimate(mean, *np.percentile(others, [2.5, 97.5]).tolist())


def _errors(group: list[tuple[str, Exposure]]) -> Points:
    """Return each scenario's squared errors, without the offers and with them."""
    names, scenario = np.unique([name for name, _ in group], return_inverse=True)
    limits = np.array([each.limit for _, each in group])
    amounts = limits * [each.asking for _, each in group]
    if len(names) < FEWEST_SCENARIOS or min(np.ptp(limits), np.ptp(amounts) / amounts.max()) < 1e-6:
        return np.empty((0, 2))
    columns = []
    for offers in (0, OFFERS):
        inputs, guesses = np.array([each.inputs(offers) for _, each in group]), 0 * limits
        for held in (scenario % _FOLDS == fold for fold in range(_FOLDS)):
            guesses[held] = Regression(inputs[~held], limits[~held])(inputs[held])
        columns.append(np.bincount(scenario, (guesses - limits) ** 2))
    return np.column_stack(columns)
