"""`socialrl market`"""

from collections.abc import Callable

import typer

from socialrl.cli.market import collude, play, respond
from socialrl.cli.output import explain_errors

app = typer.Typer(
    name="market", help="Simulate sellers that set prices, again and again.", no_args_is_help=True
)
_COMMANDS: list[Callable[..., None]] = [collude.collude, play.play, respond.respond]
for command in _COMMANDS:
    app.command()(explain_errors(command))
