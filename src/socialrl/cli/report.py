"""`socialrl report`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli.output import Terminal, console, plain, say
from socialrl.cli.tables import interval, new_table
from socialrl.files import InputError, write_atomically

if TYPE_CHECKING:
    from socialrl.bench import Comparison


def report(
    screen: Terminal,
    runs: Annotated[list[Path], typer.Argument(help="Folders that bench or train wrote.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The page to write.")] = Path(
        "report.html"
    ),
    csv: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also write a row for each episode.")
    ] = None,
    jsonl: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also write each episode's whole log.")
    ] = None,
) -> None:
    """Compare runs on one self-contained page, with every transcript."""
    from socialrl import reports
    from socialrl.bench import compare_runs

    _check_targets([path for path in (out, csv, jsonl) if path], runs)
    comparison = compare_runs(runs)
    _show(screen, comparison)
    outputs = (
        ("Page", out, reports.comparison_page),
        ("CSV", csv, reports.episodes_csv),
        ("JSON Lines", jsonl, reports.episodes_jsonl),
    )
    for name, path, render in outputs:
        if path:
            write_atomically(path, render(comparison))
            say(screen, f"{name}: {path}")
    screen.json(reports.comparison_json(comparison) | {"page": out, "csv": csv, "jsonl": jsonl})


def _check_targets(targets: list[Path], runs: list[Path]) -> None:
    from socialrl.runs.store import FILE_NAME

    taken = {run.resolve() for run in runs}
    for target in targets:
        if target.name == FILE_NAME or target.resolve() in taken:
            raise InputError(f"{target}: would overwrite a run or another output. Name a new file.")
        taken.add(target.resolve())


def _show(screen: Terminal, comparison: Comparison) -> None:
    from socialrl.reports import run_names

    names = run_names(comparison.runs)
    table = new_table("Run", "Episodes", "Optimality", "Diligence")
    for name, run in zip(names, comparison.runs, strict=True):
        summary = run.summary
        table.add_row(
            plain(f"{name}, against {run.settings.counterpart}"),
            f"{summary.episodes:,}",
            *map(interval, (summary.outcome_optimality, summary.due_diligence)),
        )
    table.add_section()
    for pair in comparison.paired:
        table.add_row(
            plain(f"{names[pair.run]} − {names[pair.baseline]}: {pair.label}"),
            f"{pair.episodes:,}",
            *(interval(gap, signed=True) for gap in (pair.outcome_optimality, pair.due_diligence)),
        )
    screen.print(table)
    for apart in comparison.unpaired:
        both = f"{names[apart.run]} and {names[apart.baseline]}"
        say(screen, f"{both} cannot be paired: {apart.reason}.")
    for warning in comparison.warnings:
        say(console(stderr=True), f"warning: {warning}")
    for run in comparison.runs:
        if run.unplayed:
            say(
                console(stderr=True),
                f"warning: {run.path}: is unfinished, with {len(run.records):,} of "
                f"{run.settings.episodes:,} episodes played. The command that began it resumes it.",
            )
