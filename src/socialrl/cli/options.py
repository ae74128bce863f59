"""Options that mean the same in every command."""

import time
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from socialrl.files.errors import InputError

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
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="local|ADDRESS",
        help="Share the work among this machine's cores, or a Dask scheduler's workers.",
        show_default=False,
    ),
]
Season = Annotated[int, typer.Option(min=1, help="Meetings in a row, with trust carried along.")]
Limit = Annotated[
    int | None,
    typer.Option(min=1, help="Scenarios from each task.", show_default="a whole file, or 200"),
]
Rounds = Annotated[
    int | None, typer.Option(help="The deadline, in proposals.", show_default="the task's")
]
Breakdown = Annotated[
    float | None,
    typer.Option(help="The chance that talks end after a round.", show_default="the task's"),
]
Parties = Annotated[
    int | None,
    typer.Option(min=3, max=10, help="In treasury and project.", show_default="a mix"),
]
Voting = Annotated[
    Literal["unanimity", "majority", "weighted"] | None,
    typer.Option(case_sensitive=False, help="How a group decides.", show_default="a mix"),
]
Watts = Annotated[
    float, typer.Option(min=0, max=10_000, help="Watts a busy core, for the energy estimate.")
]
Voice = Annotated[
    str | None,
    typer.Option(
        metavar="SPEC",
        help="A model to voice sparring: openai:MODEL[@URL], anthropic:MODEL or hf:MODEL.",
        show_default="templates",
    ),
]

StudyDomains = Annotated[
    str | None, typer.Option(help="Domains, separated by commas.", show_default="the paper's six")
]
StudyIterations = Annotated[
    int | None, typer.Option(min=1, help="How long each policy learns.", show_default="50")
]
StudyScenarios = Annotated[
    int | None,
    typer.Option(min=1, max=100_000, help="Scenarios for each training.", show_default="1200"),
]
StudyTestScenarios = Annotated[
    int | None,
    typer.Option(min=1, max=10_000, help="Unseen scenarios for each test.", show_default="600"),
]

_model_option = partial(typer.Option, rich_help_panel="Language models")
Prompt = Annotated[
    str,
    _model_option(metavar="basic|defensive|FILE", help="The system prompt of the agent's model."),
]
Temperature = Annotated[
    float | None, _model_option(min=0, max=2, help="For sampling.", show_default="the model's own")
]
ReplyTokens = Annotated[int, _model_option(min=1, help="The longest reply, reasoning included.")]
Concurrency = Annotated[int, _model_option(min=1, max=512, help="Episodes played at once.")]
RequestsPerMinute = Annotated[
    float | None, _model_option(help="The fastest pace, over both sides.", show_default="no limit")
]
MaxTokens = Annotated[
    int | None,
    _model_option(help="Stop once the whole run has spent this many.", show_default="no cap"),
]
Timeout = Annotated[float, _model_option(max=86_400, help="Seconds to wait for one reply.")]


def given(**settings: object) -> dict[str, Any]:
    """The settings that the user gave; the job's own defaults stand for the rest."""
    return {name: value for name, value in settings.items() if value is not None}


def listed_names(listed: str | None) -> tuple[str, ...] | None:
    """In lower case, but for `python:MODULE:NAME`."""
    if listed is None:
        return None
    names = (name.strip() for name in listed.split(","))
    return tuple(name if name.startswith("python:") else name.lower() for name in names)


def study_domains(listed: str | None) -> tuple[str, ...] | None:
    """A study's workers draw their own scenarios, and may lack the user's module."""
    names = listed_names(listed)
    for name in names or ():
        if name.startswith("python:"):
            raise InputError(f"{name}: sweep and transfer take only built-in domains")
    return names


def new_run_folder(job: str) -> Path:
    stem = f"runs/{job}-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (Path(f"{stem}-{n}" if n else stem) for n in count())
    return next(folder for folder in folders if not folder.exists())
