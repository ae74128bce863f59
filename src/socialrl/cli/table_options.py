"""What the commands that examine a user's table or run share: column names, and the page."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from socialrl.cli.output import plain, say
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
Page = Annotated[
    Path | None,
    typer.Option(
        dir_okay=False, help="The page.", show_default="named after the input; none with --json"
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


def page_path(out: Path | None, inputs: Sequence[Path], job: str, *, as_json: bool) -> Path | None:
    page = out or (None if as_json else Path(f"{inputs[0].resolve().stem}-{job}.html"))
    if page and (page.suffix == ".sqlite" or page.resolve() in map(Path.resolve, inputs)):
        raise InputError(f"{page}: the page would overwrite this file. Give another name to --out.")
    return page


def write_page(screen: Console, page: Path | None, render: Callable[[], str]) -> None:
    from socialrl.files import write_atomically

    if page:
        write_atomically(page, render())
        say(screen, f"Page: {page}")


def show_notes(screen: Console, notes: Sequence[str]) -> None:
    for note in notes:
        screen.print(plain(f"- {note}"), style="dim")
