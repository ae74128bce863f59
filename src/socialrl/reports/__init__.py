"""Self-contained HTML pages and exports, from result objects."""

from socialrl.reports.brief import CAVEAT, brief_page, headlines
from socialrl.reports.experiments import MEASURES, sweep_page, transfer_page
from socialrl.reports.exports import comparison_json, episodes_csv, episodes_jsonl
from socialrl.reports.page import render_page
from socialrl.reports.run_report import comparison_page, run_letter, run_names
from socialrl.reports.svg import chart_svg

__all__ = [
    "CAVEAT",
    "MEASURES",
    "brief_page",
    "chart_svg",
    "comparison_json",
    "comparison_page",
    "episodes_csv",
    "episodes_jsonl",
    "headlines",
    "render_page",
    "run_letter",
    "run_names",
    "sweep_page",
    "transfer_page",
]
