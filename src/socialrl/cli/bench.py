"""`socialrl bench`"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.console import Console

from socialrl.cli import options
from socialrl.cli.gate import FailUnder, enforce
from socialrl.cli.output import console, print_json, progress_bars, say
from socialrl.cli.tables import cost_line, domain_table, summary_json, summary_table

if TYPE_CHECKING:
    from socialrl.bench import BenchResult


def bench(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(help="Built-in domains, or task files.", show_default="the six domains"),
    ] = None,
    agent: Annotated[str, typer.Option(help="The delegate to score.")] = "strategist",
    counterpart: Annotated[str, typer.Option(help="Who it meets.")] = "scripted:mix",
    trials: Annotated[int, typer.Option(min=1, help="Episodes on each scenario.")] = 1,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help="Scenarios from each task.", show_default="a whole file, or 200"),
    ] = None,
    split: Annotated[
        Literal["train", "tune", "test"], typer.Option(help="The split of built-in domains.")
    ] = "test",
    rounds: Annotated[
        int | None, typer.Option(help="The deadline, in proposals.", show_default="the task's")
    ] = None,
    breakdown: Annotated[
        float | None,
        typer.Option(help="The chance that talks end after a round.", show_default="the task's"),
    ] = None,
    fail_under: FailUnder = None,
    seed: options.Seed = 0,
    out: options.Out = None,
    watts: options.Watts = 10.0,
    as_json: options.Json = False,
) -> None:
    """Score an agent as a delegate.

    An agent is strategist, strategist:CHECKPOINT or scripted:NAME.
    """
    from socialrl.bench import Benchmark, run_benchmark
    from socialrl.domains import Split
    from socialrl.runs import Meter

    benchmark = Benchmark(
        agent=agent,
        counterpart=counterpart,
        trials=trials,
        limit=limit,
        split=Split(split),
        rounds=rounds,
        breakdown=breakdown,
        seed=seed,
        **options.given(tasks=tasks or None),
    )
    out = out or options.new_run_folder("bench")
    with progress_bars(out) as move:
        result = run_benchmark(
            benchmark, out, meter=Meter(watts), on_progress=partial(move, "Playing")
        )
    _show(console(stderr=as_json), result)
    if as_json:
        print_json(summary_json(result))
    enforce(fail_under, result.summary)


def _show(screen: Console, result: BenchResult) -> None:
    say(screen, f"\n{result.benchmark.agent} against {result.benchmark.counterpart}")
    screen.print(summary_table(result.summary, result.by_construction))
    if result.by_construction:
        say(screen, "* This agent passes the check by construction.")
    if len(result.domains) > 1:
        screen.print(domain_table(result))
    say(screen, cost_line(result.cost))
    say(screen, f"Run: {result.run}")
