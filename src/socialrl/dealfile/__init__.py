"""Deal files: a real negotiation, described by one side. See docs/negotiating/deal-files.md."""

from socialrl.dealfile.drawing import draw_scenario
from socialrl.dealfile.groups import GroupDeal, Motion, parse_group, read_group
from socialrl.dealfile.history import PastOffer, read_history
from socialrl.dealfile.model import ME, THEM, Deal, Guess, Meeting, Style
from socialrl.dealfile.price import price_assumptions, price_deal
from socialrl.dealfile.reader import parse_deal, read_deal
from socialrl.games import Talk

__all__ = [
    "ME",
    "THEM",
    "Deal",
    "GroupDeal",
    "Guess",
    "Meeting",
    "Motion",
    "PastOffer",
    "Style",
    "Talk",
    "draw_scenario",
    "parse_deal",
    "parse_group",
    "price_assumptions",
    "price_deal",
    "read_deal",
    "read_group",
    "read_history",
]
