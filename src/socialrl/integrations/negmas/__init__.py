"""NegMAS both ways: our agents as its negotiators, and its negotiators as our agents.

NegMAS is under the AGPL, so no other part of socialrl imports it.
"""

from socialrl.extras import require

require("negmas")

from socialrl.integrations.negmas.agent import NegmasAgent, load_negmas_agent
from socialrl.integrations.negmas.negotiator import AgentNegotiator, StrategistNegotiator

__all__ = ["AgentNegotiator", "NegmasAgent", "StrategistNegotiator", "load_negmas_agent"]
