"""A deal from a real calendar, and the agreed slot as an invitation. See docs/calendars.md."""

from socialrl.dealfile.calendars.invitations import invitation
from socialrl.dealfile.calendars.meeting import meeting_deal

__all__ = ["invitation", "meeting_deal"]
