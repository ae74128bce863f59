"""The terminal: results, progress and errors. Text from files and models is shown as text."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict, dataclass, is_dataclass
from functools import cache
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


Json = Annotated[
    bool, typer.Option("--json", help="Print one JSON object, and all else to stderr.")
]


@dataclass(eq=False)
class Terminal(Console):
    """Where a command shows its result. As a command's parameter, it adds `--json`."""

    as_json: Json = False

    def __post_init__(self) -> None:
        super().__init__(stderr=self.as_json, markup=False, emoji=False, highlight=False)

    def json(self, document: object) -> None:
        """Print the result for scripts, if `--json` asks for it."""
        if self.as_json and not self.quiet:
            print_json(document)


def console(*, stderr: bool) -> Console:
    return Terminal(as_json=stderr)


def plain(text: object) -> str:
    """Replace the control characters that a terminal would obey."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(text))


def say(screen: Console, text: str) -> None:
    """Print one line without wrapping it, so that paths can be copied."""
    screen.print(plain(text), soft_wrap=True)


def print_json(document: object) -> None:
    def encode(value: object) -> object:
        if is_dataclass(value) and not isinstance(value, type):
            return asdict(value)
        return value.tolist() if hasattr(value, "tolist") else str(value)  # NumPy's values have it

    print(json.dumps(document, default=encode, allow_nan=False))


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Keep a user's code, and the processes that it starts, off the result's stream."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


@contextmanager
def progress_bars(
    out: Path | None, *, shown: bool = True
) -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function that moves the bar of a stage. On Ctrl-C, say how to resume `out`."""
    screen = console(stderr=True)
    screen.quiet = not shown
    columns = "{task.description}", BarColumn(), TaskProgressColumn()
    progress = Progress(*columns, TimeRemainingColumn(elapsed_when_finished=True), console=screen)
    bar_of = cache(progress.add_task)

    def move(stage: str, done: int, total: int) -> None:
        progress.update(bar_of(stage), completed=done, total=total)

    try:
        with progress:
            yield move
    except KeyboardInterrupt:
        resume = f" To resume, run the same command with --out {out}" if out else ""
        say(screen, f"Interrupted.{resume}")
        raise typer.Exit(130) from None
