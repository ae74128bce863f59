"""`socialrl serve`"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from socialrl.cli import options
from socialrl.cli.output import Terminal, say


def serve(
    screen: Terminal,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Beyond loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65_535, help="The port. 0 takes a free one.")
    ] = 8000,
    data: Annotated[
        Path | None,
        typer.Option(
            file_okay=False, help="Where deals are saved.", show_default="your user data folder"
        ),
    ] = None,
    runs: Annotated[
        Path, typer.Option(file_okay=False, help="The folder of benchmark runs to browse.")
    ] = Path("runs"),
    model: options.SparringModel = None,
    token_file: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A file with a token that every request needs.",
            show_default="$SOCIALRL_TOKEN",
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name of the server. May be repeated."),
    ] = None,
) -> None:
    """Open the web app and the JSON API."""
    from socialrl.files import read_text
    from socialrl.llm import load_model
    from socialrl.web.access import Access
    from socialrl.web.app import create_app
    from socialrl.web.disk import default_data_folder
    from socialrl.web.server import address_of, listen, run

    token = read_text(token_file).strip() if token_file else os.getenv("SOCIALRL_TOKEN") or None
    access = Access(host, tuple(allow_host or ()), token)
    if model:
        load_model(model)  # so that a mistake shows now, and not in the middle of a chat
    data = data.expanduser() if data else default_data_folder()
    app = create_app(data, runs=runs.expanduser(), access=access, model=model)
    with listen(host, port) as listener:
        url = address_of(listener)
        say(screen, f"socialrl is at {url}" + (", behind your token" if token else ""))
        say(screen, f"Deals are saved in {data}. Press Ctrl-C to stop.")
        screen.json({"url": url, "data": data, "runs": runs})
        sys.stdout.flush()
        run(app, listener)
