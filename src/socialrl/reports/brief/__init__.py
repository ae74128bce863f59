"""A plan as a brief, for someone who negotiates tomorrow."""

from socialrl.reports.brief.headlines import headlines, next_move, walk_away_point
from socialrl.reports.brief.page import CAVEAT, brief_body, brief_page

__all__ = ["CAVEAT", "brief_body", "brief_page", "headlines", "next_move", "walk_away_point"]
