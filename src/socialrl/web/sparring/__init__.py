"""Sparring in a chat, and its debrief."""

from socialrl.web.sparring.practices import PracticeStore
from socialrl.web.sparring.routes import router

__all__ = ["PracticeStore", "router"]
