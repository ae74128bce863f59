"""A released import path of `socialrl.dealfile`."""

from socialrl.dealfile import *  # noqa: F403
from socialrl.dealfile import __all__ as __all__
