"""What the deal pages ask of the workers."""

from dataclasses import dataclass

from markupsafe import Markup

from socialrl.deal import Outcome
from socialrl.domains.deal_files import parse_deal
from socialrl.planner import Advice
from socialrl.reports.brief import brief_body, brief_page, walk_away_point
from socialrl.service import jobs


@dataclass(frozen=True)
class Brief:
    body: Markup
    page: str
    """The same, as a file that stands alone."""
    walk_away: tuple[Outcome, ...]


def advise(text: str) -> Advice:
    return jobs.advise(parse_deal(text))


def brief(text: str) -> Brief:
    deal = parse_deal(text)
    plan = jobs.plan(deal)
    body = brief_body(deal, plan)
    return Brief(body, brief_page(deal, plan, body), walk_away_point(deal, plan))
