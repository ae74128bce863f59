"""The `socialrl` command. Each subcommand imports its job only when run, so help is quick."""

import gc
import io
import os
import sys
from collections.abc import Callable

import typer

from socialrl.cli import (
    analyze,
    audit,
    bench,
    calendar,
    delegate,
    examples,
    export,
    finetune,
    fit,
    market,
    mcp,
    plan,
    receipt,
    report,
    score,
    serve,
    spar,
    studies,
    tournament,
    train,
)
from socialrl.cli.commands import add_command, new_app

app = new_app(
    "socialrl",
    "Train, benchmark and coach AI agents that negotiate for people.",
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, and with them secrets
)
_PANELS: dict[str, list[Callable[..., None] | typer.Typer]] = {
    "Prepare a negotiation": [plan.plan, spar.spar, serve.serve, examples.examples, calendar.app],
    "Test and fix an agent": [
        *(bench.bench, report.report, score.score, tournament.tournament),
        *(delegate.app, finetune.finetune, export.export, mcp.mcp),
    ],
    "Research and audit": [
        *(train.train, fit.fit, studies.sweep, studies.transfer, analyze.analyze),
        *(market.app, audit.app, receipt.app),
    ],
}
for panel, listed in _PANELS.items():
    for command in listed:
        if isinstance(command, typer.Typer):
            app.add_typer(command, rich_help_panel=panel)
        else:
            add_command(app, command, panel)


def main() -> None:
    # Our batches are small, and XLA's extra threads would spend a second core to gain nothing.
    os.environ.setdefault("PJRT_NPROC", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Imports make many lasting objects, which the collector would go over again and again.
    gc.set_threshold(50_000)
    app()
