"""`socialrl market`"""

import typer

from socialrl.cli.market import collude, play, respond
from socialrl.cli.output import explain_errors

app = typer.Typer(
    name="market", help="Simulate sellers that set prices, again and again.", no_args_is_help=True
)
for command in (collude.collude, play.play, respond.respond):
    app.command()(explain_errors(command))
