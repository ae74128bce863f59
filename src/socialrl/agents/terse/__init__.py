"""The terse text protocol: a line in and a line out, in place of tool schemas."""

from socialrl.agents.terse.agent import TextAgent
from socialrl.agents.terse.dialogue import Dialogue
from socialrl.agents.terse.protocol import TextProtocol

__all__ = ["Dialogue", "TextAgent", "TextProtocol"]
