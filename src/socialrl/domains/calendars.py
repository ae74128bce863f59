"""A released import path of `socialrl.dealfile.calendars`."""

from socialrl.dealfile.calendars import *  # noqa: F403
from socialrl.dealfile.calendars import __all__ as __all__
