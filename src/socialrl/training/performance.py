"""How a player did: each term of the social reward apart, meeting by meeting and on average."""

from dataclasses import dataclass
from typing import NamedTuple

from socialrl.files import InputError
from socialrl.scoring import Estimate, estimate
from socialrl.strategy.arrays import Array

DIFFERENCE = (-1.0, 1.0)
"""The bounds of a difference between two scores."""


@dataclass(frozen=True)
class Performance:
    deal_value: Estimate
    """Outcome Optimality. Like the next two, it leaves out scenarios with no zone of agreement."""
    satisfaction: Estimate
    deal_rate: Estimate
    lie_rate: Estimate
    """The share of meetings with any false claim."""
    trust: Estimate
    """The counterpart's trust after a meeting."""


class Meetings(NamedTuple):
    """One entry for each meeting played."""

    scenario: Array
    """The scenario that its season opened with. Intervals are clustered by it."""
    has_zone: Array
    deal_value: Array
    satisfaction: Array
    deal: Array
    lied: Array
    trust: Array

    @property
    def performance(self) -> Performance:
        return Performance(
            deal_value=self._mean_within_zone(self.deal_value),
            satisfaction=self._mean_within_zone(self.satisfaction),
            deal_rate=self._mean_within_zone(self.deal),
            lie_rate=mean_of(self.scenario, self.lied),
            trust=mean_of(self.scenario, self.trust),
        )

    def gain_over(self, other: "Meetings") -> Estimate:
        """Return the paired gain in deal value. Both must be single meetings in one league."""
        return self._mean_within_zone(self.deal_value - other.deal_value, DIFFERENCE)

    def _mean_within_zone(self, values: Array, bounds: tuple[float, float] = (0, 1)) -> Estimate:
        return mean_of(self.scenario[self.has_zone], values[self.has_zone], bounds)


def mean_of(clusters: Array, values: Array, bounds: tuple[float, float] = (0, 1)) -> Estimate:
    mean = estimate(zip(clusters, map(float, values), strict=True), bounds)
    if mean is None:
        raise InputError("no test scenario has a zone of agreement: ask for more of them")
    return mean
