"""NegMAS both ways: our agents as its negotiators, and its negotiators as our agents."""

from socialrl.integrations.negmas.negotiator import AgentNegotiator, StrategistNegotiator

__all__ = ["AgentNegotiator", "StrategistNegotiator"]
