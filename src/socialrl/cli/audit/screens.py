"""Prints the results of the collusion screens for prices and bids."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console

from socialrl.cli.output import plain
from socialrl.cli.tables import new_table

if TYPE_CHECKING:
    from socialrl.audit.screens import Screen


def show_screens(terminal: Console, screens: Sequence[Screen]) -> None:
    from socialrl.reports.audits import SCREEN_NAMES

    table = new_table("Screen", "Score", "Lead above", "")
    for screen in screens:
        score = "not run" if screen.score is None else f"{screen.score:.2f}"
        lead = "LEAD" if screen.lead else ""
        table.add_row(SCREEN_NAMES[screen.name], score, f"{screen.threshold:g}", lead)
    terminal.print(table)
    for screen in screens:
        if screen.lead:
            cause = f" It could also be {screen.innocent_cause}."
            terminal.print(plain(f"{SCREEN_NAMES[screen.name]}: {screen.finding}{cause}"))
    skipped = [screen for screen in screens if screen.score is None]
    for why in dict.fromkeys(screen.finding for screen in skipped):
        names = ", ".join(SCREEN_NAMES[screen.name] for screen in skipped if screen.finding == why)
        terminal.print(plain(f"- Not run: {names}. {why}"), style="dim")
