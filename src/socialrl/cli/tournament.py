"""`socialrl tournament`"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli import options
from socialrl.cli.bench import UNFINISHED, say_what_is_missing
from socialrl.cli.output import Terminal, plain, say
from socialrl.cli.tables import cost_line, interval, new_table

if TYPE_CHECKING:
    from socialrl.bench import TournamentResult
    from socialrl.bench.standings import Results
    from socialrl.training import Exploitability

_BASELINE = "scripted:boulware"


def tournament(
    *,
    screen: Terminal,
    agents: Annotated[list[str], typer.Argument(help="The entrants, each a SPEC as for bench.")],
    tasks: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Domains, python:MODULE:NAME or task files. May be repeated.",
            show_default="the paper's six domains",
        ),
    ] = None,
    episodes: options.Episodes,
    exploitability: Annotated[
        bool,
        typer.Option(
            "--exploitability", help="Train a best response to each strategist and tactic."
        ),
    ] = False,
    iterations: Annotated[
        int | None, typer.Option(min=1, help="PPO iterations for each best response.")
    ] = None,
    run: options.Run,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = 1,
    requests: options.Requests,
) -> None:
    """Play agents round-robin, in both seats and against copies of themselves."""
    from socialrl.bench import Limits, Tournament, run_tournament

    settings = Tournament(
        agents=agents, **vars(episodes) | options.given(tasks=tasks and _split(tasks))
    )
    limits = Limits(concurrency=concurrency, cluster=cluster, **vars(requests))
    with run.start("tournament") as (out, meter, move):
        result = run_tournament(
            settings, out, limits=limits, meter=meter, on_progress=partial(move, "Playing")
        )
        exploits = _exploit(agents, iterations, episodes.seed, move) if exploitability else []
    _show(screen, result, exploits)
    screen.json(_document(result, exploits))
    summaries = [results.summary for results in result.ranking.values()]
    if result.unplayed or all(each.errors == each.episodes for each in summaries):
        raise typer.Exit(UNFINISHED)


def _split(tasks: Sequence[str]) -> list[str]:
    return [task.strip() for listed in tasks for task in listed.split(",") if task.strip()]


def _exploit(
    agents: Sequence[str], iterations: int | None, seed: int, move: Callable[[str, int, int], None]
) -> list[Exploitability]:
    """Only the strategist and the tactics can play in the arena, where best responses train."""
    from socialrl.strategy.families import FAMILIES
    from socialrl.training import exploitability

    tactics = {f"scripted:{name}" for name in FAMILIES}
    targets = [spec for spec in agents if spec in tactics or spec.split(":")[0] == "strategist"]
    return [
        exploitability(spec, seed=seed, on_progress=move, **options.given(iterations=iterations))
        for spec in dict.fromkeys([*targets, _BASELINE])
    ]


def _document(result: TournamentResult, exploits: list[Exploitability]) -> dict[str, object]:
    def flat(results: Results) -> dict[str, object]:
        return {**asdict(results.summary), "last_step": results.last_step, "trust": results.trust}

    return {
        "ranking": [{"agent": name, **flat(results)} for name, results in result.ranking.items()],
        "matrix": {
            name: {other: flat(results) for other, results in row.items()}
            for name, row in result.matrix.items()
        },
        "exploitability": exploits,
        "unplayed": result.unplayed,
        "cost": result.cost,
        "run": result.run,
    }


def _show(screen: Terminal, result: TournamentResult, exploits: list[Exploitability]) -> None:
    say(screen, "\nAgainst all entrants, with 95% intervals")
    table = new_table("Agent", "Optimality", "Deal rate", "Last step", "Trust", "Lies")
    for rank, (name, results) in enumerate(result.ranking.items(), start=1):
        summary = results.summary
        estimates = summary.outcome_optimality, summary.deal_rate, results.last_step, results.trust
        table.add_row(f"{rank}. {plain(name)}", *map(interval, estimates), f"{summary.lies:,}")
    screen.print(table)
    say(screen, "Outcome Optimality of each row against each column")
    table = new_table("Agent", *(f"{rank + 1}." for rank in range(len(result.matrix))))
    for rank, (name, row) in enumerate(result.matrix.items(), start=1):
        cells = (interval(results.summary.outcome_optimality) for results in row.values())
        table.add_row(f"{rank}. {plain(name)}", *cells)
    screen.print(table)
    if exploits:
        say(screen, "Outcome Optimality against each target, in the six domains")
        table = new_table("Target", "Its copy", "Best response", "Gain")
        for each in exploits:
            scores = interval(each.against_itself), interval(each.best_response)
            table.add_row(plain(each.target), *scores, interval(each.gain, signed=True))
        screen.print(table)
    say(screen, cost_line(result.cost))
    say(screen, f"Run: {result.run}")
    say_what_is_missing(screen, result.errors, result.unplayed, result.run)
