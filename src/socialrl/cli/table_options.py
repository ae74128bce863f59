"""What the commands that examine a user's table or run share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from socialrl.cli import options, pages
from socialrl.cli.output import Terminal, console, plain
from socialrl.files.errors import InputError
from socialrl.files.reading import Reading

Table = Annotated[Path, typer.Argument(help="A CSV, TSV or xlsx table, in long or wide form.")]


@dataclass(frozen=True)
class TableOptions:
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=HEADING",
            help="Name a column, as in price='Shelf price'. May be repeated. "
            "HEADING=none leaves a column out, and HEADING=keep keeps one in.",
        ),
    ] = None
    out: pages.Page = None
    as_json: options.Json = False

    def columns(self) -> dict[str, str]:
        chosen = {}
        for pair in self.column or ():
            role, _, heading = map(str.strip, pair.partition("="))
            if not heading:
                raise InputError(f"--column {pair}: should be ROLE=HEADING, such as price=Amount")
            chosen[role.casefold()] = heading
        return chosen

    def start(self, usual_name: str, *inputs: Path | None) -> tuple[Console, Path | None]:
        """Return the console for the results, and the path of the page."""
        page = pages.page_path(self.out, usual_name, inputs, as_json=self.as_json)
        return console(stderr=self.as_json), page

    def finish(
        self, page: Path | None, render: Callable[[], str], result: dict[str, object]
    ) -> None:
        screen = Terminal(self.as_json)
        pages.write_page(screen, page, render)
        screen.json(result | {"page": page})


def show_reading(screen: Console, source: object, reading: Reading | None) -> None:
    if reading:
        screen.print(plain(f"How {source} was read"))
        show_notes(screen, list(reading.sentences()))
        screen.print()


def show_notes(screen: Console, notes: Sequence[str]) -> None:
    for note in notes:
        screen.print(plain(f"- {note}"), style="dim")
