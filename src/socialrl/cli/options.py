"""Options that mean the same in every command."""

import time
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

Json = Annotated[
    bool, typer.Option("--json", help="Print one JSON object, and the rest to stderr.")
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Out = Annotated[
    Path | None,
    typer.Option(
        help="The run's folder. Give the same one again to resume.",
        show_default="a new folder under runs/",
    ),
]
Watts = Annotated[float, typer.Option(min=0, help="Watts a busy core, for the energy estimate.")]


def given(**settings: object) -> dict[str, Any]:
    """The settings that the user gave; the job's own defaults stand for the rest."""
    return {name: value for name, value in settings.items() if value is not None}


def new_run_folder(job: str) -> Path:
    stem = f"runs/{job}-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (Path(f"{stem}-{n}" if n else stem) for n in count())
    return next(folder for folder in folders if not folder.exists())
