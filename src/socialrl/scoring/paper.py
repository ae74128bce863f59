"""The terminal rewards of the SocialRL paper (Hua et al., arXiv 2608.13787), each in [0, 1]."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from socialrl.deal import NumericIssue, Points, Scenario, pareto_front
from socialrl.games import Ending, Episode

_TEMPERATURE = 0.2


def paper_reward(scenario: Scenario, episode: Episode, seat: int) -> float | None:
    """None outside the paper's six games."""
    if scenario.domain not in _REWARDS:
        return None
    party = scenario.parties[seat]
    if episode.deal is not None:
        utility = float(party.utility(scenario.space.encode(episode.deal)))
    elif episode.ending is Ending.WALKED_AWAY and party.reservation:
        utility = party.reservation  # walking away keeps the outside option; a time-out does not
    else:
        return 0.0
    return min(max(_REWARDS[scenario.domain](scenario, seat, utility), 0.0), 1.0)


def shaped(share: float, reference: float) -> float:
    """A logistic curve through (0, 0) and (1, 1), steepest at the reference share."""

    def logistic(value: float) -> float:
        return 1 / (1 + math.exp((reference - value) / _TEMPERATURE))

    return (logistic(share) - logistic(0)) / (logistic(1) - logistic(0))


def _split_reward(scenario: Scenario, seat: int, utility: float) -> float:
    most, references = _fair_splits(scenario)
    return shaped(utility / most[seat], references[seat])


@lru_cache(maxsize=256)
def _fair_splits(scenario: Scenario) -> tuple[Points, Points]:
    """Each seat's maximum, and its best share of that among efficient splits of least envy."""
    points, front = scenario.space.grid(), pareto_front(scenario)
    stock = np.array([i.high for i in scenario.space.issues if isinstance(i, NumericIssue)])
    utilities = scenario.utilities(points)
    most = utilities.max(axis=0)
    envy = np.maximum((scenario.utilities(stock - points) - utilities) / most, 0).max(axis=1)
    efficient = (utilities[:, None] == front.utilities).all(axis=2).any(axis=1)
    fairest = efficient & np.isclose(envy, envy[efficient].min())
    return most, utilities[fairest].max(axis=0) / most


def _job_reward(scenario: Scenario, seat: int, utility: float) -> float:
    utilities = pareto_front(scenario).utilities
    most = utilities.max(axis=0)
    shares = utilities / most
    fairest = np.lexsort((shares.sum(axis=1), shares.min(axis=1).round(12)))[-1]
    return shaped(utility / most[seat], shares[fairest, seat])


def _marketplace_reward(scenario: Scenario, seat: int, utility: float) -> float:
    corridor = float(scenario.utilities(np.zeros(1)).sum())  # the two gains sum to it at any price
    return utility / corridor if corridor > 0 else 0.0


def _craigslist_reward(scenario: Scenario, seat: int, utility: float) -> float:
    buyer, issue = scenario.parties[0], scenario.space.amount
    assert issue is not None
    budget, minus_cost = scenario.utilities(np.zeros(1)).tolist()
    price = budget - utility if seat == 0 else utility - minus_cost
    target = -minus_cost if buyer.target is None else budget - buyer.target
    sellers_share = (price - target) / (issue.high - target) if issue.high > target else 1.0
    return float(sellers_share if seat else 1 - sellers_share)


def _calendar_reward(scenario: Scenario, seat: int, utility: float) -> float:
    utilities = scenario.utilities(scenario.space.grid())
    free = utilities[np.isfinite(utilities).all(axis=1), seat]
    if not len(free) or not math.isfinite(utility):
        return 0.0
    return float((utility - free.min()) / np.ptp(free) if np.ptp(free) else utility >= free[0])


_REWARDS: dict[str, Callable[[Scenario, int, float], float]] = {
    "dealornodeal": _split_reward,
    "casino": _split_reward,
    "job": _job_reward,
    "marketplace": _marketplace_reward,
    "craigslist": _craigslist_reward,
    "calendar": _calendar_reward,
}
