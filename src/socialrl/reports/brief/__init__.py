"""A plan as a brief, for someone who negotiates tomorrow."""

from socialrl.reports.brief.group_formatter import GroupFormatter
from socialrl.reports.brief.headlines import headlines, next_move, walk_away_point
from socialrl.reports.brief.page import (
    CAVEAT,
    GROUP_CAVEAT,
    brief_body,
    brief_page,
    group_brief_page,
)
