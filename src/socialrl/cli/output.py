"""The terminal: results, progress and errors. Text from files and models is shown as text."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def console(*, stderr: bool) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: object) -> str:
    """Replace the control characters that a terminal would obey."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(text))


def say(screen: Console, text: str) -> None:
    """Print one line without wrapping it, so that paths can be copied."""
    screen.print(plain(text), soft_wrap=True)


def print_json(document: object) -> None:
    print(json.dumps(document, default=_as_json, allow_nan=False))


@contextmanager
def progress_bars(
    out: Path | None, *, shown: bool = True
) -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function that moves the bar of a stage. On Ctrl-C, say how to resume `out`."""
    screen = console(stderr=True)
    screen.quiet = not shown
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
    bars: dict[str, TaskID] = {}

    def move(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            bars[stage] = progress.add_task(stage)
        progress.update(bars[stage], completed=done, total=total)

    progress = Progress(*columns, TimeRemainingColumn(elapsed_when_finished=True), console=screen)
    try:
        with progress:
            yield move
    except KeyboardInterrupt:
        resume = f" To resume, run the same command with --out {out}" if out else ""
        say(screen, f"Interrupted.{resume}")
        raise typer.Exit(130) from None


def _as_json(value: object) -> object:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)
