"""The jobs of the deal pages, with a cache of recent briefs."""

from collections import OrderedDict
from dataclasses import dataclass, replace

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


async def advice(saved: SavedDeal, workers: WorkerPool) -> Advice:
    found = _briefs.get(saved.revision)
    return found.advice if found else await workers.quick.run(_advice, saved.text)


def _advice(text: str) -> Advice:
    return jobs.advise(parse_deal(text))


def _brief(text: str) -> Brief:
    deal = parse_deal(text)
    plan = jobs.plan(deal)
    body = brief_body(deal, plan)
    # A closed deal has no plan, but its walk-away point can still be looked at.
    before = replace(deal, talks=())
    limit = walk_away_point(before, jobs.plan(before) if plan.advice.ending else plan)
    return Brief(plan.advice, limit, body, brief_page(deal, plan, body))
