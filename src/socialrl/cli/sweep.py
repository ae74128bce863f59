"""`socialrl sweep`"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from rich.console import Console

from socialrl.cli import options
from socialrl.cli.output import console, print_json, say
from socialrl.cli.study_options import StudyOptions
from socialrl.cli.tables import cost_line, interval, new_table
from socialrl.files.errors import InputError

if TYPE_CHECKING:
    from socialrl.training import SweepResult

Value = TypeVar("Value")


def sweep(
    *,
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
    as_json: options.Json = False,
) -> None:
    """Train across α, β, γ and season length, and show what each reward teaches."""
    from socialrl import reports, training
    from socialrl.files import write_atomically
    from socialrl.runs import Meter

    given = options.given(
        alphas=_listed("--alpha", alpha, float, "numbers"),
        betas=_listed("--beta", beta, float, "numbers"),
        gammas=_listed("--gamma", gamma, float, "numbers"),
        seasons=_listed("--season", season, int, "whole numbers"),
    )
    settings = training.Sweep(seeds=seeds, **given, **study.settings())
    with run.start("sweep") as (out, move):
        result = training.run_sweep(
            settings, out, cluster=cluster, meter=Meter(run.watts), on_progress=move
        )
    page, screen = out / "sweep.html", console(stderr=as_json)
    write_atomically(page, reports.sweep_page(result))
    _show(screen, result)
    say(screen, f"Page: {page}")
    if as_json:
        print_json({"page": page.resolve(), **vars(result)})


def _listed(
    option: str, text: str | None, read: Callable[[str], Value], kind: str
) -> tuple[Value, ...] | None:
    try:
        return None if text is None else tuple(map(read, text.split(",")))
    except ValueError:
        raise InputError(f"{option} takes {kind} separated by commas, not {text!r}") from None


def _show(screen: Console, result: SweepResult) -> None:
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
