"""Train, benchmark and coach AI agents that negotiate for people."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from socialrl.games import Action, Claim, ClaimKind, Move, ToolCall, View

__all__ = ["Action", "Claim", "ClaimKind", "Move", "ToolCall", "View"]


def __getattr__(name: str) -> object:
    """What a user's own agent needs. It brings NumPy along, which `--help` should not wait for."""
    if name not in __all__:
        raise AttributeError(f"module 'socialrl' has no attribute {name!r}")
    return getattr(import_module("socialrl.games"), name)
