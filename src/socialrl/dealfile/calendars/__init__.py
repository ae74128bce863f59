"""Deals from real calendars, and invitations to agreed slots. See docs/negotiating/calendars.md."""

from socialrl.dealfile.calendars.invitations import invitation
from socialrl.dealfile.calendars.meeting import meeting_deal

__all__ = ["invitation", "meeting_deal"]
