"""Players, and the specs that name them."""

from socialrl.agents.players import Scripted, Strategist
from socialrl.agents.specs import AgentOptions, load_agent

__all__ = ["AgentOptions", "Scripted", "Strategist", "load_agent"]
