"""Deal files: a real negotiation, described by one side. docs/deal-files.md has the format."""

from socialrl.domains.deal_files.drawing import draw_scenario
from socialrl.domains.deal_files.groups import GroupDeal, Motion, parse_group, read_group
from socialrl.domains.deal_files.history import read_history
from socialrl.domains.deal_files.model import ME, THEM, Deal, Guess, Meeting, PastOffer, Style, Talk
from socialrl.domains.deal_files.price import price_assumptions, price_deal
from socialrl.domains.deal_files.reader import parse_deal, read_deal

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
