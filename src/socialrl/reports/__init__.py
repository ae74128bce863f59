"""Self-contained HTML pages and exports, from result objects."""

from socialrl.reports.page import render_page
from socialrl.reports.svg import chart_svg

__all__ = ["chart_svg", "render_page"]
