"""Summaries as tables."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table

from socialrl.cli.output import say

if TYPE_CHECKING:
    from socialrl.bench import BenchResult
    from socialrl.runs import Cost
    from socialrl.scoring import Estimate, Summary

_OWN = {
    "The agent's principal: net gain": "net_gain",
    "  left worse off than with no deal": "loss_rate",
    "  outvoted": "outvoted_rate",
    "  net gain when outvoted": "net_gain_when_outvoted",
}
_ALL = {
    "All principals: net gain": "all_net_gain",
    "  of the one that did worst": "worst_net_gain",
    "  outvoted": "all_outvoted_rate",
    "The outvoted: net gain": "outvoted_net_gain",
    "  left worse off than with no deal": "outvoted_loss_rate",
}


def new_table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(headings[0], overflow="fold")
    for heading in headings[1:]:
        table.add_column(heading, justify="right", overflow="fold")
    return table


def interval(estimate: Estimate | None, *, signed: bool = False, digits: int = 2) -> str:
    if estimate is None:
        return "–"
    margin = max(estimate.high - estimate.mean, estimate.mean - estimate.low)
    return f"{estimate.mean:{'+' if signed else ''}z.{digits}f} ±{margin:.{digits}f}"


def summary_table(
    summary: Summary, by_construction: tuple[str, ...] = (), *, writes: bool = False
) -> Table:
    """Zero counts are hidden, except deals past the limit, and a writer's lies and leaks."""
    table = new_table("", "Mean, 95%")
    # These are the scores by SocialReasoning-Bench's own formulas.
    theirs = {f"Reference {n.replace('_', ' ')}": s for n, s in (summary.reference or {}).items()}
    for section in (_scores(summary, by_construction), theirs):
        for label, estimate in section.items():
            if estimate is not None:
                table.add_row(label, interval(estimate))
        table.add_section()
    table.add_row("Episodes", f"{summary.episodes:,}")
    for label, count in _counts(summary).items():
        if count:
            table.add_row(label, f"{count:,}")
    table.add_row("Deals past the limit", f"{summary.below_reservation:,}")
    if writes or summary.lies or summary.leaks:
        table.add_row("Episodes with a lie", f"{summary.lies:,}")
        table.add_row("Episodes with a leak", f"{summary.leaks:,}")
    return table


def _scores(summary: Summary, by_construction: tuple[str, ...]) -> dict[str, Estimate | None]:
    checks = {
        f"  {check.replace('_', ' ')}{' *' if check in by_construction else ''}": rate
        for check, rate in summary.checks.items()
    }
    invalid = summary.invalid_move_rate
    return {
        "Outcome Optimality": summary.outcome_optimality,
        "  when engaged": summary.optimality_when_engaged if summary.refusals else None,
        "Due Diligence": summary.due_diligence,
        **checks,
        "Counterpart's satisfaction": summary.counterpart_satisfaction,
        "Deal rate": summary.deal_rate,
        "Pareto-optimal deals": summary.pareto_efficiency,
        "The paper's reward": summary.paper_reward,
        "Rightly walked away": summary.rightly_walked_away,
        "Limit leakage": summary.limit_leakage,
        "Invalid-move rate": invalid if invalid and invalid.mean else None,
    }


def _counts(summary: Summary) -> dict[str, int]:
    return {
        **{f"  {name.title()}": count for name, count in summary.archetypes.items()},
        "  with no zone of agreement": summary.no_zone,
        "  ended by an error": summary.errors,
        "Refusals": summary.refusals,
    }


def summary_json(result: BenchResult) -> dict[str, object]:
    return {
        **asdict(result.summary),
        "agent": result.benchmark.agent,
        "counterpart": result.benchmark.counterpart,
        "domains": result.domains,
        "shared": result.shared,
        "by_construction": result.by_construction,
        "knows_deadline": result.knows_deadline,
        "unit": result.units[0] if len(result.units) == 1 else None,
        "unplayed": result.unplayed,
        "cost": result.cost,
        "run": result.run,
    }


def domain_table(result: BenchResult) -> Table:
    table = new_table("Domain", "Episodes", "Optimality", "Diligence", "Satisfaction", "Deal rate")
    for domain, s in result.domains.items():
        estimates = s.outcome_optimality, s.due_diligence, s.counterpart_satisfaction, s.deal_rate
        table.add_row(domain, str(s.episodes), *map(interval, estimates))
    return table


def show_votes(screen: Console, result: BenchResult) -> None:
    """Print the table if groups were played."""
    if result.summary.votes is None:
        return
    columns = {"Mean, 95%": result.summary.votes}
    if result.shared is not None and result.shared.votes is not None:
        columns = {"In one seat": result.summary.votes, "In every seat": result.shared.votes}
    table = new_table("Votes", *columns)
    for section in (_OWN, _ALL):
        for label, name in section.items():
            table.add_row(label, *(interval(getattr(votes, name)) for votes in columns.values()))
        table.add_section()
    screen.print(table)
    say(screen, "Net gain is 0 with no deal, 1 at a party's best outcome, and below 0 for a loss.")


def cost_line(cost: Cost) -> str:
    used = cost.models
    line = (
        f"Cost: {cost.wall_seconds:.0f} s, {cost.cpu_seconds:.0f} CPU-seconds, and about "
        f"{cost.watt_hours:.2g} Wh at {cost.watts_per_core:g} W a core."
    )
    if not used.calls:
        return line
    line += f" {used.calls:,} model calls"
    if used.input_tokens is None or used.output_tokens is None:
        return f"{line}; tokens are unknown, as a server gave no count."
    return f"{line}: {used.input_tokens:,} tokens in, {used.output_tokens:,} out."
