"""`socialrl market`"""

from socialrl.cli.commands import new_app
from socialrl.cli.market import collude, play, respond

app = new_app(
    "market",
    "Simulate sellers that set prices repeatedly.",
    collude.collude,
    play.play,
    respond.respond,
)
