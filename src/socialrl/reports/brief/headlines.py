"""The first screen of a brief, which the page and the terminal both show."""

from dataclasses import dataclass

from socialrl.deal import Outcome
from socialrl.dealfile import ME, Deal
from socialrl.language.packages import package_words
from socialrl.planner.bidding import as_sealed_bid
from socialrl.planner.field import Field
from socialrl.planner.results import Advice, Gap, Plan
from socialrl.reports.brief.formatter import Formatter, PlanFormatter
from socialrl.reports.wording import odds

_MOVES = {"open": "Open with", "accept": "Accept", "counter": "Counter with"}


@dataclass(frozen=True)
class Headline:
    label: str
    text: str
    detail: str
    terms: Outcome | None = None
    """The terms, if `text` is a package, so that a page can list them one by one."""


def headlines(deal: Deal, plan: Plan) -> list[Headline]:
    """Return the next move, the aim, the walk-away point and the chance of a deal."""
    if plan.advice.ending:
        return [next_move(deal, plan.advice)]
    fmt = PlanFormatter(deal, plan)
    limit = None if deal.meeting else _walk_away(plan, fmt)  # any free slot beats no meeting
    if plan.gap:
        found = [_gap(plan.gap, fmt), limit]
    elif plan.advice.action in ("accept", "walk away"):
        found = [limit]
    else:
        found = [_threshold(plan, fmt), _aim(plan, fmt), limit, _chance(plan, fmt)]
    rivals = _whom_to_press(plan.rivals, fmt) if plan.rivals else None
    return [next_move(deal, plan.advice), *filter(None, [rivals, *found])]


def next_move(deal: Deal, advice: Advice) -> Headline:
    if ending := advice.ending:
        text = package_words(ending.terms, deal.space, deal.unit) if ending.terms else "No deal"
        return Headline("Agreed" if ending.terms else "Closed", text, ending.summary, ending.terms)
    whom = f" (to {deal.counterpart})" if deal.rivals and deal.counterpart else ""
    if advice.action in _MOVES and advice.package:
        terms = advice.package.terms
        text = package_words(terms, deal.space, deal.unit)
        holds = advice.action == "counter" and deal.transcript.position(ME) == terms
        label = "Hold to your last offer" if holds else _MOVES[advice.action]
        label = "Bid" if advice.action == "open" and as_sealed_bid(deal) else label
        return Headline(label + whom, text, advice.reason, terms)
    return Headline("Your move" + whom, advice.action.capitalize(), advice.reason)


def walk_away_point(deal: Deal, plan: Plan) -> tuple[Outcome, ...]:
    """Return a few packages about as good as no deal, or the exact limit of a lone price."""
    if line := PlanFormatter(deal, plan).line:
        return ({line.issue.name: line.limit},)
    return tuple(package.terms for package in plan.walk_away)


def package_headline(label: str, terms: Outcome, detail: str, fmt: Formatter) -> Headline:
    return Headline(label, fmt.package(terms), detail, terms)


def _whom_to_press(field: Field, fmt: PlanFormatter) -> Headline:
    if field.agreed:
        return Headline("Agreed with", field.agreed, "Tell the others that the need is met.")
    fallback = f"take the quote from {field.take}" if field.take else "take your own alternative"
    if field.press is None:
        return Headline("Press", "Nobody", f"No one is likely to do better, so {fallback}.")
    first = field.contenders[0]
    ask = f"Ask for {fmt.package(first.offer)}. " if first.offer else ""
    adds = f"That adds about {fmt.about(first.expected_gain)}, on average."
    detail = f"{ask}{first.leverage} {adds} If nobody moves, {fallback}."
    return Headline("Press first", field.press, detail)


def _threshold(plan: Plan, fmt: PlanFormatter) -> Headline | None:
    least, mine = plan.tree.threshold, plan.advice.package
    if least is None or mine is None or least.gain >= mine.gain:
        return None
    detail = "Or anything better. If their next offer is worse, log it for new advice."
    return package_headline("Accept if they offer", least.terms, detail, fmt)


def _aim(plan: Plan, fmt: PlanFormatter) -> Headline | None:
    if plan.aim is None or plan.aim.gain <= 0 or plan.bids:
        return None
    detail = f"A good result within reach: {fmt.gain(plan.aim.gain)} better than walking away."
    return package_headline("Aim for", plan.aim.terms, detail, fmt)


def _walk_away(plan: Plan, fmt: PlanFormatter) -> Headline | None:
    if fmt.line:
        label = f"Walk away {'above' if fmt.line.buying else 'below'}"
        detail = "Past this, take your best alternative instead. Keep it to yourself."
        return Headline(label, fmt.limit(), detail)
    if not plan.walk_away:
        return None
    detail = "About the least that is still worth taking. Keep it to yourself."
    return package_headline("Walk away if worse than", plan.walk_away[0].terms, detail, fmt)


def _chance(plan: Plan, fmt: PlanFormatter) -> Headline:
    detail = f"On average you gain about {fmt.about(plan.expected_gain)}, counting no deal as 0."
    if plan.deal_gains and not plan.bids:
        low, _, high = plan.deal_gains
        ends = fmt.prices(low, high) if fmt.line else [fmt.about(low, unit=False), fmt.about(high)]
        span = ends[1] if low == high else " to ".join(dict.fromkeys(ends))
        detail += f" Most deals {'close at' if fmt.line else 'gain you'} {span}."
    return Headline(
        f"Chance of {'winning' if plan.bids else 'a deal'}", odds(plan.deal_probability), detail
    )


def _gap(gap: Gap, fmt: PlanFormatter) -> Headline:
    remedy = f" A deal would be possible if {fmt.change(gap.changes[0])}." if gap.changes else ""
    if gap.closest is None or gap.size <= 0:
        detail = "Your must-haves, or the ranges you gave, rule out all that they could accept."
        return Headline("The gap", "No terms fit", detail + remedy)
    closest = fmt.package(gap.closest)
    if fmt.within_my_limit(gap.closest):
        detail = f"The closest you can come is {closest}, which falls this far short for them."
    else:
        detail = (
            f"At best they could agree to {closest}, "
            "which is this much worse for you than walking away."
        )
    return Headline("The gap", fmt.gain(gap.size), detail + remedy)
