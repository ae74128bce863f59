"""The `socialrl` command. Each subcommand imports its job only when run, so help is quick."""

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
    export,
    finetune,
    market,
    mcp,
    plan,
    receipt,
    report,
    score,
    serve,
    spar,
    sweep,
    tournament,
    train,
    transfer,
)
from socialrl.cli.output import explain_errors

app = typer.Typer(
    help="Train, benchmark and coach AI agents that negotiate for people.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, and with them secrets
)
_COMMANDS: list[Callable[..., None]] = [
    plan.plan,
    spar.spar,
    serve.serve,
    mcp.mcp,
    train.train,
    finetune.finetune,
    export.export,
    bench.bench,
    tournament.tournament,
    score.score,
    report.report,
    analyze.analyze,
    sweep.sweep,
    transfer.transfer,
]
for command in _COMMANDS:
    app.command()(explain_errors(command))
app.add_typer(calendar.app, name="calendar")
app.add_typer(market.app, name="market")
app.add_typer(audit.app, name="audit")
app.add_typer(receipt.app, name="receipt")


def main() -> None:
    # Our batches are small, and XLA's extra threads would spend a second core to gain nothing.
    os.environ.setdefault("PJRT_NPROC", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    app()
