"""`socialrl audit`"""

from collections.abc import Callable

import typer

from socialrl.cli.audit import bids, prices, pricing, talks, votes
from socialrl.cli.output import explain_errors

app = typer.Typer(name="audit", help="Look for lies, pressure and collusion.", no_args_is_help=True)
_COMMANDS: list[Callable[..., None]] = [
    talks.talks,
    votes.votes,
    pricing.pricing,
    prices.prices,
    bids.bids,
]
for command in _COMMANDS:
    app.command()(explain_errors(command))
