"""A check for anyone's agent, on the move that it is about to send. See docs/agents/guard.md."""

from socialrl.guard.guard import Guard
from socialrl.guard.verdict import Decision, Objection, Verdict

__all__ = ["Decision", "Guard", "Objection", "Verdict"]
