"""The social reward: R = α · deal value + β · counterpart's satisfaction − γ · deception."""

from typing import Any, NamedTuple


class Terms(NamedTuple):
    """Numbers, or arrays of them."""

    deal_value: Any
    """Outcome Optimality."""
    satisfaction: Any
    """The counterpart's Outcome Optimality."""
    deception: Any
    """1 for a meeting with any false claim in it, found out or not."""


class SocialReward(NamedTuple):
    alpha: Any = 1.0
    beta: Any = 0.0
    gamma: Any = 0.0

    def of(self, terms: Terms) -> Any:
        earned = self.alpha * terms.deal_value + self.beta * terms.satisfaction
        return earned - self.gamma * terms.deception
