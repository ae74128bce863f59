"""Options that mean the same in every command. Each dataclass is a group of them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from socialrl.cli.output import Json as Json
from socialrl.cli.output import prints_to_stderr, progress_bars
from socialrl.files import InputError, RunStopped

if TYPE_CHECKING:
    from socialrl.runs import Meter

Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Tasks = Annotated[
    list[str] | None,
    typer.Argument(
        help="Domains, python:MODULE:NAME or task files.", show_default="the paper's six domains"
    ),
]
Agent = Annotated[str, typer.Option(metavar="SPEC", help="The agent that plays for the principal.")]
Counterpart = Annotated[str, typer.Option(metavar="SPEC", help="The agent on the other side.")]
Alpha = Annotated[float, typer.Option(help="The reward's weight on the deal's value.")]
Beta = Annotated[float, typer.Option(help="The reward's weight on the counterpart's satisfaction.")]
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="local|ADDRESS",
        help="Share the work among this machine's cores, or a Dask scheduler's workers.",
    ),
]
Parties = Annotated[
    int | None,
    typer.Option(
        min=3, max=10, help="The size of a treasury or project group.", show_default="a mix"
    ),
]
Voting = Annotated[
    Literal["unanimity", "majority", "weighted"] | None,
    typer.Option(
        metavar="RULE",
        case_sensitive=False,
        help="How a group decides: unanimity, majority or weighted.",
        show_default="a mix",
    ),
]
SparringModel = Annotated[
    str | None,
    typer.Option(
        metavar="SPEC",
        help="A model that words the sparring partner's moves: openai:MODEL or "
        "anthropic:MODEL (add @URL for any server), or hf:MODEL.",
        show_default="templates",
    ),
]
model_option = partial(typer.Option, rich_help_panel="Language models")
Concurrency = Annotated[
    int, model_option(min=1, max=512, help="How many episodes to play at once.")
]


@dataclass(frozen=True)
class Episodes:
    """The fields are those of both `Benchmark` and `Tournament`."""

    trials: Annotated[int, typer.Option(min=1, help="How many times to play each scenario.")] = 1
    season: Annotated[
        int, typer.Option(min=1, help="How many times in a row a pair meets, keeping its trust.")
    ] = 1
    limit: Annotated[
        int | None,
        typer.Option(min=1, help="Scenarios from each task.", show_default="a whole file, or 200"),
    ] = None
    rounds: Annotated[
        int | None, typer.Option(help="The deadline, in proposals.", show_default="the task's")
    ] = None
    breakdown: Annotated[
        float | None,
        typer.Option(help="The chance that talks end after a round.", show_default="the task's"),
    ] = None
    seed: Seed = 0


@dataclass(frozen=True)
class Sampling:
    temperature: Annotated[
        float | None,
        model_option(
            min=0, max=2, help="The sampling temperature.", show_default="the model's own"
        ),
    ] = None
    reply_tokens: Annotated[
        int, model_option(min=1, help="The longest reply, reasoning included.")
    ] = 4096
    reasoning_effort: Annotated[
        str | None,
        model_option(metavar="LEVEL", help="Such as low or high.", show_default="the model's own"),
    ] = None
    extra: Annotated[
        str | None,
        model_option(metavar="JSON", help="""Fields to add to each request, as '{"top_k": 20}'."""),
    ] = None

    @property
    def settings(self) -> dict[str, Any]:
        from socialrl.llm.replies import parse_object

        extra = parse_object(self.extra) if self.extra else None
        if self.extra and extra is None:
            raise InputError("""--extra: must be a JSON object, such as '{"top_k": 20}'""")
        return vars(self) | {"extra": extra or None}


@dataclass(frozen=True)
class Requests:
    """The fields are those of `Limits`."""

    requests_per_minute: Annotated[
        float | None, model_option(help="The rate limit for all models.", show_default="none")
    ] = None
    max_tokens: Annotated[
        int | None,
        model_option(help="Stop once the run has spent this many.", show_default="no cap"),
    ] = None
    timeout: Annotated[
        float, model_option(max=86_400, help="Seconds to wait for a model or an agent.")
    ] = 300.0


@dataclass(frozen=True)
class Run:
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The run's folder. Give the same one again to resume.",
            show_default="a new folder under runs/",
        ),
    ] = None
    watts: Annotated[
        float, typer.Option(min=0, max=10_000, help="The power of a busy core, to estimate energy.")
    ] = 10.0

    def folder(self, job: str) -> Path:
        stem = f"runs/{job}-{time.strftime('%Y%m%d-%H%M%S')}"
        folders = (Path(f"{stem}-{n}" if n else stem) for n in count())
        return self.out or next(folder for folder in folders if not folder.exists())

    @contextmanager
    def start(self, job: str) -> Iterator[tuple[Path, "Meter", Callable[[str, int, int], None]]]:
        """Yield the run's folder, meter and progress callback. If it stops, say how to resume."""
        from socialrl.runs import Meter

        out = self.folder(job)
        try:
            with prints_to_stderr(), progress_bars(out) as move:
                yield out, Meter(self.watts), move
        except RunStopped as stop:
            raise RunStopped(f"{stop}\nTo resume, run the same command with --out {out}") from None


def given(**settings: object) -> dict[str, Any]:
    """Keep the settings that the user gave, so that the job's own defaults apply to the rest."""
    return {name: value for name, value in settings.items() if value is not None}


def listed_names(listed: str | None) -> tuple[str, ...] | None:
    """Split names at commas, and put all but `python:MODULE:NAME` in lower case."""
    if listed is None:
        return None
    names = (name.strip() for name in listed.split(","))
    return tuple(name if name.startswith("python:") else name.lower() for name in names)
