"""The jobs of the deal pages, with a cache of recent briefs."""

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
    """The same brief as a self-contained HTML file."""


_briefs: OrderedDict[str, Brief] = OrderedDict()
"""The key is the deal's revision, since a brief depends on nothing else."""


async def brief(saved: SavedDeal, workers: WorkerPool) -> Brief:
    found = _briefs.pop(saved.revision, None) or await workers.plans.run(_brief, saved.text)
    _briefs[saved.revision] = found
    if len(_briefs) > _MOST_KEPT:
        _briefs.popitem(last=False)
    return found


async def advice(saved: SavedDeal, workers: WorkerPool) -> tuple[Advice, bool]:
    """Return the advice and whether it is the quick kind. A cached brief's is more thorough."""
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
