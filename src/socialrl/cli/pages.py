"""The `--out PAGE.html` option of the commands that write a page."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from socialrl.cli.output import say
from socialrl.files import InputError, write_atomically

Page = Annotated[
    Path | None,
    typer.Option(
        metavar="PAGE.html",
        dir_okay=False,
        help="Where to write the results as a web page.",
        show_default="in this folder; none with --json",
    ),
]


def page_path(
    out: Path | None, usual_name: str, inputs: Iterable[Path | None] = (), *, as_json: bool
) -> Path | None:
    """Check the page's name. Call this before the work, so that a bad name costs no time."""
    if out is None and as_json:
        return None
    named = out or Path(f"{usual_name}.html")
    page = named if named.suffix else Path(f"{named}.html")
    if page.resolve() in {path.resolve() for path in inputs if path}:
        raise InputError(f"{page}: the page would overwrite this file. Give another name to --out.")
    if page.suffix.casefold() not in (".html", ".htm"):
        raise InputError(
            f"--out {page}: the page is HTML, so name it {page.with_suffix('.html')}. "
            "For a PDF, print it from your browser."
        )
    return page


def write_page(screen: Console, page: Path | None, render: Callable[[], str]) -> None:
    if page:
        write_atomically(page, render())
        say(screen, f"Page: {page}")
