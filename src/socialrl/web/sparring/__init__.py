"""Sparring in a chat, and its debrief."""

from socialrl.web.sparring.bouts import BoutStore
from socialrl.web.sparring.routes import router

__all__ = ["BoutStore", "router"]
