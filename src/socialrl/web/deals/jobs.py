"""What the deal pages ask of the workers, and the briefs that are worth keeping."""

from collections import OrderedDict
from dataclasses import dataclass

from markupsafe import Markup

from socialrl.deal import Outcome
from socialrl.dealfile import parse_deal
from socialrl.planner import Advice
from socialrl.reports.brief import brief_body, brief_page, walk_away_point
from socialrl.service import jobs
from socialrl.web.store import SavedDeal
from socialrl.web.workers import WorkerPool

_MOST_KEPT = 32


@dataclass(frozen=True)
class Brief:
    advice: Advice
    walk_away: tuple[Outcome, ...]
    body: Markup
    page: str
    """The body, as a file that stands alone."""


_briefs: OrderedDict[str, Brief] = OrderedDict()
"""By the deal's revision, which alone decides its brief."""


async def brief(saved: SavedDeal, workers: WorkerPool) -> Brief:
    found = _briefs.pop(saved.revision, None) or await workers.plans.run(_brief, saved.text)
    _briefs[saved.revision] = found
    if len(_briefs) > _MOST_KEPT:
        _briefs.popitem(last=False)
    return found


async def advice(saved: SavedDeal, workers: WorkerPool) -> tuple[Advice, bool]:
    """And whether it is the quick kind. A brief searched longer, so its advice comes first."""
    if found := _briefs.get(saved.revision):
        return found.advice, False
    return await workers.quick.run(_advice, saved.text), True


def _advice(text: str) -> Advice:
    return jobs.advise(parse_deal(text))


def _brief(text: str) -> Brief:
    deal = parse_deal(text)
    plan = jobs.plan(deal)
    body = brief_body(deal, plan)
    return Brief(plan.advice, walk_away_point(deal, plan), body, brief_page(deal, plan, body))
