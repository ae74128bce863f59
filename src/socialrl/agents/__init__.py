"""Players, and the specs that name them."""

from socialrl.agents.players import Scripted, Strategist
from socialrl.agents.specs import load_agent

__all__ = ["Scripted", "Strategist", "load_agent"]
