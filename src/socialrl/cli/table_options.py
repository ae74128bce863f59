"""What the commands that examine a user's table or run share: column names, and notes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from socialrl.cli.output import plain
from socialrl.files.errors import InputError

Table = Annotated[Path, typer.Argument(help="CSV, TSV or xlsx, long or wide.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=HEADING",
        help="Name a column, as in price='Shelf price'. ROLE=none ignores one. May be repeated.",
    ),
]


def chosen_columns(pairs: Sequence[str] | None) -> dict[str, str]:
    chosen = {}
    for pair in pairs or ():
        role, _, heading = map(str.strip, pair.partition("="))
        if not heading:
            raise InputError(f"--column {pair}: should be ROLE=HEADING, such as price=Amount")
        chosen[role.casefold()] = heading
    return chosen


def show_notes(screen: Console, notes: Sequence[str]) -> None:
    for note in notes:
        screen.print(plain(f"- {note}"), style="dim")
