"""`socialrl train`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli import options
from socialrl.cli.output import Terminal, say
from socialrl.cli.tables import cost_line, interval, new_table, show_votes, summary_json

if TYPE_CHECKING:
    from socialrl.training import Recipe, TrainResult

# A group has about three times the seats, and costs as much more to prepare and to play.
_SIZES_FOR_GROUPS = {"scenarios": 1600, "test_scenarios": 200}


def train(
    *,
    screen: Terminal,
    domains: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="The domains to train on, or python:MODULE:NAME.",
            show_default="all two-party domains",
        ),
    ] = None,
    alpha: options.Alpha = 1.0,
    beta: options.Beta = 0.0,
    gamma: Annotated[
        float | None,
        typer.Option(help="The penalty for lying. Any value allows lies.", show_default="no lies"),
    ] = None,
    season: Annotated[
        int | None,
        typer.Option(
            min=1, max=100, help="Meetings with each counterpart.", show_default="mostly 1"
        ),
    ] = None,
    scenarios: Annotated[
        int | None,
        typer.Option(
            min=1, max=100_000, help="Training scenarios.", show_default="4400; 1600 for groups"
        ),
    ] = None,
    iterations: Annotated[
        int | None, typer.Option(min=1, help="PPO iterations.", show_default="350")
    ] = None,
    test_scenarios: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Unseen scenarios from each domain to score on.",
            show_default="500; 200 for groups",
        ),
    ] = None,
    learning_rate: Annotated[
        float | None,
        typer.Option(
            help="PPO's step size, which falls linearly to zero.",
            show_default="0.0012; 0.003 for groups",
        ),
    ] = None,
    recipe: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="PPO's settings in YAML, such as num_envs, gae_lambda and ent_coef.",
            show_default=False,
        ),
    ] = None,
    counterpart: Annotated[
        str | None,
        typer.Option(
            metavar="fitted:FILE",
            help="A counterpart from `socialrl fit`, to meet in place of the shipped rivals.",
        ),
    ] = None,
    parties: options.Parties = None,
    voting: options.Voting = None,
    seed: options.Seed = 0,
    run: options.Run,
) -> None:
    """Train a strategist from scratch, and score it on scenarios that it never saw."""
    from socialrl import training
    from socialrl.deal import VotingKind
    from socialrl.domains import is_for_groups

    names = options.listed_names(domains)
    given = options.given(
        domains=names,
        iterations=iterations,
        test_scenarios=test_scenarios,
        scenarios=scenarios,
        recipe=_recipe(recipe, learning_rate),
        counterpart=counterpart,
        parties=parties,
        voting=voting and VotingKind(voting),
    )
    if names and all(map(is_for_groups, names)):
        given = _SIZES_FOR_GROUPS | given
    settings = training.Training(
        alpha=alpha, beta=beta, gamma=gamma, season=season, seed=seed, **given
    )
    with run.start("train") as (out, meter, move):
        result = training.train(settings, out, meter=meter, on_progress=move)
    _show(screen, result)
    screen.json(
        {
            "checkpoint": result.checkpoint.resolve(),
            "before": summary_json(result.before),
            "after": summary_json(result.after),
            "baselines": {n: summary_json(r) for n, r in result.baselines.items()},
            "cost": result.cost,
        }
    )


def _recipe(file: Path | None, learning_rate: float | None) -> Recipe:
    """Read the recipe. `--learning-rate` overrides the file's."""
    from socialrl.files import Document, read_yaml
    from socialrl.training import Recipe

    from_file = read_yaml(file).validate(Recipe).given if file else {}
    settings = from_file | options.given(learning_rate=learning_rate)
    return Document(Path("--learning-rate"), settings).validate(Recipe)


def _show(screen: Terminal, result: TrainResult) -> None:
    from socialrl.domains import PAPER_DOMAINS

    baselines = {name: r for name, r in result.baselines.items() if r is not result.before}
    columns = {"before\n(random)": result.before, **baselines, "after\n(strategist)": result.after}
    table = new_table("", *columns)
    for domain in result.after.domains:
        table.add_row(
            domain, *(interval(r.domains[domain].outcome_optimality) for r in columns.values())
        )
    summaries = [r.summary for r in columns.values()]
    table.add_row("all", *(interval(s.outcome_optimality) for s in summaries), style="bold")
    table.add_section()
    table.add_row("Diligence", *(interval(s.due_diligence) for s in summaries))
    table.add_row("Deal rate", *(interval(s.deal_rate) for s in summaries))
    table.add_row("Satisfaction", *(interval(s.counterpart_satisfaction) for s in summaries))
    table.add_row("Past the limit", *(str(s.below_reservation) for s in summaries))
    table.add_row("Lied", *(str(s.lies) for s in summaries))
    screen.print(
        f"\nOutcome Optimality on {result.after.summary.episodes:,} unseen scenarios, against "
        f"{result.after.benchmark.counterpart}, with 95% intervals:"
    )
    screen.print(table)
    show_votes(screen, result.after)
    say(screen, cost_line(result.cost))
    say(screen, f"Checkpoint: {result.checkpoint}")
    scored = result.after.benchmark.tasks
    command = " ".join(["bench", *(() if tuple(scored) == PAPER_DOMAINS else scored)])
    say(screen, f"Next: socialrl {command} --agent strategist:{result.checkpoint}")
