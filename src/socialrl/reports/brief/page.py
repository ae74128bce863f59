from markupsafe import Markup

from socialrl.dealfile import Deal, GroupDeal
from socialrl.planner.groups import GroupPlan
from socialrl.planner.results import Plan
from socialrl.reports.brief.formatter import PlanFormatter
from socialrl.reports.brief.group_formatter import GroupFormatter
from socialrl.reports.brief.headlines import headlines
from socialrl.reports.brief.package_map import package_map
from socialrl.reports.page import environment, render_page

CAVEAT = (
    "These odds are a model’s, and rest on your guesses about the other side. "
    "The decision is yours."
)
GROUP_CAVEAT = CAVEAT.replace("the other side", "the others")


def group_brief_page(group: GroupDeal, plan: GroupPlan) -> str:
    return render_page(
        "brief/group/page.html",
        title=group.title,
        deal=group,
        plan=plan,
        fmt=GroupFormatter(group, plan),
        caveat=GROUP_CAVEAT,
    )


def brief_page(deal: Deal, plan: Plan, body: Markup | None = None) -> str:
    """Render the brief as a page, reusing `body` if it is already rendered."""
    body = body or brief_body(deal, plan)
    return render_page("brief/page.html", title=deal.title, script="brief/explore.js", body=body)


def brief_body(deal: Deal, plan: Plan) -> Markup:
    """Render the body for a page that has `brief/style.css` and `brief/explore.js`."""
    fmt = PlanFormatter(deal, plan)
    mapped = bool(plan.packages) and plan.gap is None
    template = environment().get_template("brief/body.html")
    body = template.render(
        deal=deal,
        plan=plan,
        fmt=fmt,
        headlines=headlines(deal, plan),
        chart=package_map(plan, fmt, deal.unit) if mapped else None,
        caveat=CAVEAT,
    )
    return Markup(body)
