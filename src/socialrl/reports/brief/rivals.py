"""Headlines about rival counterparts and rival bidders."""

from socialrl.dealfile import Deal
from socialrl.planner.results import Plan


def rival_lines(deal: Deal, plan: Plan) -> list[tuple[str, str, str]]:
    """Return a label, a short answer and its detail for each headline."""
    return []
