"""`socialrl sweep` and `socialrl transfer`"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from socialrl.cli import options
from socialrl.cli.output import Terminal, say
from socialrl.cli.tables import cost_line, interval, new_table
from socialrl.files import InputError, write_atomically

if TYPE_CHECKING:
    from socialrl.training import SweepResult

Value = TypeVar("Value")


@dataclass(frozen=True)
class StudyOptions:
    domains: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", help="The domains to train on.", show_default="the paper's six"
        ),
    ] = None
    iterations: Annotated[
        int | None, typer.Option(min=1, help="PPO iterations for each policy.", show_default="50")
    ] = None
    scenarios: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, help="Scenarios for each training.", show_default="1200"),
    ] = None
    test_scenarios: Annotated[
        int | None,
        typer.Option(min=1, max=10_000, help="Unseen scenarios for each test.", show_default="600"),
    ] = None
    seed: options.Seed = 0

    def settings(self) -> dict[str, Any]:
        domains = options.listed_names(self.domains)
        for name in domains or ():
            # A study's workers draw their own scenarios, and may lack the user's module.
            if name.startswith("python:"):
                raise InputError(f"{name}: sweep and transfer take only built-in domains")
        return options.given(**vars(self) | {"domains": domains})


def transfer(
    screen: Terminal, study: StudyOptions, run: options.Run, cluster: options.Cluster = None
) -> None:
    """Train a strategist on each domain alone, and test it on all of them."""
    from socialrl import reports, training

    settings = training.Study(**study.settings())
    with run.start("transfer") as (out, meter, move):
        result = training.run_transfer(
            settings, out, cluster=cluster, meter=meter, on_progress=move
        )
    page = out / "transfer.html"
    write_atomically(page, reports.transfer_page(result))

    table = new_table("Trained on", *result.scores)
    for trained, scores in result.scores.items():
        # The margin goes under the mean, so that six columns fit in 80 characters.
        table.add_row(trained, *(interval(score).replace(" ", "\n") for score in scores.values()))
    screen.print(
        "\nOutcome Optimality on unseen scenarios, against scripted:mix, with 95% intervals:"
    )
    screen.print(table)
    say(screen, cost_line(result.cost))
    say(screen, f"Page: {page}")
    screen.json({"page": page.resolve(), **vars(result)})


def sweep(
    *,
    screen: Terminal,
    alpha: Annotated[
        str | None, typer.Option(metavar="X,Y", help="Values of α, at β = 1.", show_default="1,4")
    ] = None,
    beta: Annotated[
        str | None, typer.Option(metavar="X,Y", help="Values of β, at α = 1.", show_default="0,1,4")
    ] = None,
    gamma: Annotated[
        str | None,
        typer.Option(
            metavar="X,Y", help="Values of γ, at α = 1 and β = 0.", show_default="0,0.1,1"
        ),
    ] = None,
    season: Annotated[
        str | None,
        typer.Option(metavar="N,M", help="Season lengths, at γ = 0.", show_default="1,4,12"),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Trainings at each point.")] = 3,
    study: StudyOptions,
    run: options.Run,
    cluster: options.Cluster = None,
) -> None:
    """Train across α, β, γ and season length, and show what each reward teaches."""
    from socialrl import reports, training

    given = options.given(
        alphas=_listed("--alpha", alpha, float, "numbers"),
        betas=_listed("--beta", beta, float, "numbers"),
        gammas=_listed("--gamma", gamma, float, "numbers"),
        seasons=_listed("--season", season, int, "whole numbers"),
    )
    settings = training.Sweep(seeds=seeds, **given, **study.settings())
    with run.start("sweep") as (out, meter, move):
        result = training.run_sweep(settings, out, cluster=cluster, meter=meter, on_progress=move)
    page = out / "sweep.html"
    write_atomically(page, reports.sweep_page(result))
    _show(screen, result)
    say(screen, f"Page: {page}")
    screen.json({"page": page.resolve(), **vars(result)})


def _listed(
    option: str, text: str | None, read: Callable[[str], Value], kind: str
) -> tuple[Value, ...] | None:
    try:
        return None if text is None else tuple(map(read, text.split(",")))
    except ValueError:
        raise InputError(f"{option} takes {kind} separated by commas, not {text!r}") from None


def _show(screen: Terminal, result: SweepResult) -> None:
    from socialrl.reports import MEASURES

    table = new_table("", *MEASURES.values())
    for row in result.points:
        table.add_row(str(row.point), *(interval(getattr(row.performance, m)) for m in MEASURES))
    screen.print("\nOn unseen scenarios, against scripted:mix, with 95% intervals over seeds:")
    screen.print(table)
    for finding in result.findings:
        change = f"{MEASURES[finding.measure].lower()} {interval(finding.difference, signed=True)}"
        say(screen, f"{finding.claim}: {finding.verdict} ({change})")
    say(screen, cost_line(result.cost))
