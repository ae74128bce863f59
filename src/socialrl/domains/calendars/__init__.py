"""A deal from a real calendar, and the agreed slot as an invitation. See docs/calendars.md."""

from socialrl.domains.calendars.invitations import invitation
from socialrl.domains.calendars.meeting import meeting_deal

__all__ = ["invitation", "meeting_deal"]
