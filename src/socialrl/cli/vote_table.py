"""How a group's votes treated the principals, as a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.console import Console

from socialrl.cli.output import say
from socialrl.cli.tables import interval, new_table

if TYPE_CHECKING:
    from socialrl.bench import BenchResult

_OWN = {
    "The agent's principal: net gain": "net_gain",
    "  left worse off than with no deal": "loss_rate",
    "  outvoted": "outvoted_rate",
    "  net gain when outvoted": "net_gain_when_outvoted",
}
_ALL = {
    "All principals: net gain": "all_net_gain",
    "  of the one that did worst": "worst_net_gain",
    "  outvoted": "all_outvoted_rate",
    "The outvoted: net gain": "outvoted_net_gain",
    "  left worse off than with no deal": "outvoted_loss_rate",
}


def show_votes(screen: Console, result: BenchResult) -> None:
    """Print the table if groups were played."""
    if result.summary.votes is None:
        return
    columns = {"Mean, 95%": result.summary.votes}
    if result.shared is not None and result.shared.votes is not None:
        columns = {"In one seat": result.summary.votes, "In every seat": result.shared.votes}
    table = new_table("Votes", *columns)
    for section in (_OWN, _ALL):
        for label, name in section.items():
            table.add_row(label, *(interval(getattr(votes, name)) for votes in columns.values()))
        table.add_section()
    screen.print(table)
    say(screen, "Net gain is 0 with no deal, 1 at a party's best outcome, and below 0 for a loss.")
