"""`socialrl examples`"""

from pathlib import Path
from typing import Annotated

import typer

from socialrl.cli.output import Terminal, say
from socialrl.files import write_atomically

_PACKAGE = Path(__file__).parents[1]
_PLACES = _PACKAGE / "examples", _PACKAGE.parents[1] / "examples"  # in a wheel, and in a clone


def examples(
    screen: Terminal,
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to fill.")] = Path(
        "examples"
    ),
) -> None:
    """Copy the example deals, tables and agents to a folder. No file is overwritten."""
    source = next(place for place in _PLACES if place.is_dir())
    bundled = (path for path in source.rglob("*.*") if "__pycache__" not in path.parts)
    missing = {
        copy: path for path in bundled if not (copy := out / path.relative_to(source)).exists()
    }
    for copy, path in missing.items():
        write_atomically(copy, path.read_bytes())
    say(screen, f"Copied {len(missing)} files to {out}.")
    say(screen, f"Next: socialrl plan {out / 'deals' / 'job-offer.yaml'}")
    screen.json({"copied": sorted(missing)})
