"""A live delegate: a message comes in, and a checked reply comes out. It sends nothing itself."""

from socialrl.delegate.folder import Delegate
from socialrl.delegate.state import Turn

__all__ = ["Delegate", "Turn"]
