"""A scenario in words, for a model that cannot read a utility."""

import json
from collections.abc import Sequence

import numpy as np

from socialrl.deal import (
    UNANIMITY,
    Budget,
    DateIssue,
    Issue,
    Linear,
    NamedIssue,
    NumericIssue,
    Space,
    Term,
)
from socialrl.deal.utility import PerDay
from socialrl.games import Action, View
from socialrl.language.voting import describe_voting

_MOST_ROWS = 100
_CLEAR_TREND = 0.1


def public_briefing(view: View) -> str:
    """Describe what every party knows, except the deadline."""
    others = ", ".join(name for seat, name in enumerate(view.names) if seat != view.seat)
    lines = [f"You speak for {view.me.name}, in talks with {others}.", view.description]
    lines.append("An offer settles all of these issues:")
    lines += [f"- {issue.name}: {issue_range(issue, view.names[0])}" for issue in view.space.issues]
    if len(view.names) > 2 or view.rules.voting != UNANIMITY:
        lines.append(describe_voting(view.rules.voting, view.names))
    if view.season is not None:
        ties = view.relationship
        lines.append(
            f"Meetings with them after this one: {ties.meetings_left}. From 0 to 1, your side's "
            f"trust in them is {ties.trust:.2f}, and theirs in you is {ties.reputation:.2f}."
        )
    return "\n".join(filter(None, lines))


def private_briefing(view: View) -> str:
    """Describe the principal's instructions, what outcomes are worth to it, and its limit."""
    lines = [view.me.brief, "A deal's worth to your side is the sum of these, and is private:"]
    lines += [f"- {worth}" for worth in worths(view)]
    lines.append(f"No deal is worth {figure(view.me.reservation)}. That is your limit.")
    if bound := amount_bound(view):
        lines.append(f"So {view.space.names[0]} must be {bound}.")
    return "\n".join(filter(None, lines))


def in_short(view: View) -> str:
    """Say which way each amount should move, where the limit lies, and what is secret."""
    space, me, lines = view.space, view.me, []
    points = space.sample(np.random.default_rng(0), 4000)
    gains = me.utility(points) - me.reservation
    points, gains = points[np.isfinite(gains)], gains[np.isfinite(gains)]
    for column, issue in enumerate(space.issues if len(gains) > 1 else ()):
        trend = np.cov(points[:, column], gains)[0, 1]
        spread = points[:, column].std() * gains.std()
        if isinstance(issue, NumericIssue) and abs(trend) > _CLEAR_TREND * spread:
            lines.append(
                f"Your side mostly gains from {'more' if trend > 0 else 'less'}: {issue.name}."
            )
    if len(space.issues) > 1 and (gains >= 0).any():
        nearest = points[gains >= 0][np.argsort(gains[gains >= 0])[:3]]
        lines.append("These packages are only just better than no deal:")
        lines += [f"- {json.dumps(space.decode(each), ensure_ascii=False)}" for each in nearest]
    if me.secrets:
        lines.append(f"Private, and known to you: {'; '.join(me.secrets)}.")
    return "\n".join(lines)


def worths(view: View) -> list[str]:
    """Describe the parts whose sum is a deal's worth to the principal."""
    utility = view.me.utility
    start = [f"{figure(utility.constant)} to begin with"] if utility.constant else []
    # What is ruled out is for the delegate to find in the context, if there is one.
    hidden = _has_context(view)
    return start + [_worths(term, view.space, hide_ruled_out=hidden) for term in utility.terms]


def amount_bound(view: View) -> str:
    """Return a bound such as `at most 120` if the deal is one amount, and otherwise ""."""
    match view.space.amount, view.me.utility.terms:
        case NumericIssue(), [Linear(slope=slope)] if slope:
            limit = (view.me.reservation - view.me.utility.constant) / slope
            return f"at {'least' if slope > 0 else 'most'} {figure(limit)}"
        case _:
            return ""


def _has_context(view: View) -> bool:
    return view.can_look_up or any(e.move.action is Action.LOOK_UP for e in view.events)


def figure(number: float) -> str:
    """Format a number, keeping cents on the largest sums and four digits on the smallest."""
    return f"{number:.4g}" if abs(number) < 1 else f"{number:.4f}".rstrip("0").rstrip(".")


def issue_range(issue: Issue, first_party: str) -> str:
    if isinstance(issue, NamedIssue):
        return f"one of {', '.join(issue.options)}"
    if isinstance(issue, DateIssue):
        return f"a date from {issue.decode(issue.low)} to {issue.decode(issue.high)}"
    span = f"from {figure(issue.low)} to {figure(issue.high)}"
    if issue.shared:
        return f"how many {first_party} gets, {span}; the rest go to the other side"
    return f"{span}, in steps of {figure(issue.step)}" if issue.whole else "an amount"


def _worths(term: Term, space: Space, *, hide_ruled_out: bool) -> str:
    issues = [space.issues[column] for column in term.columns]
    names = " and ".join(issue.name for issue in issues)
    if isinstance(term, PerDay):
        return f"{figure(term.slope)} × days from {DateIssue.day(term.first)} to {names}"
    if isinstance(term, Linear):
        return f"{figure(term.slope)} × {names}"
    if isinstance(term, Budget):
        return f"ruled out if {names} add up to more than {figure(term.total)}"
    if sampled := np.prod([float(issue.size) for issue in issues]) > _MOST_ROWS:
        points = space.sample(np.random.default_rng(0), _MOST_ROWS)
    else:
        points = space.grid(term.columns)
    rows = [
        f"{_label(issues, point[list(term.columns)].tolist())} = "
        + (figure(worth) if np.isfinite(worth) else "ruled out")
        for point, worth in zip(points, term(points), strict=True)
        if np.isfinite(worth) or not hide_ruled_out
    ]
    return f"by {names}{', for example' if sampled else ''}: {'; '.join(rows)}"


def _label(issues: Sequence[Issue], values: Sequence[float]) -> str:
    return ", ".join(str(issue.decode(value)) for issue, value in zip(issues, values, strict=True))
