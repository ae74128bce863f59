"""Read the episodes of a stored run, with their scenarios if those can still be loaded."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from socialrl.bench.tasks import load_scenarios, task_digests, with_rules
from socialrl.deal import Scenario
from socialrl.domains import Group, Split
from socialrl.files import InputError
from socialrl.runs import Record, Run
from socialrl.runs.store import FILE_NAME


@dataclass(frozen=True)
class Stored:
    path: Path
    records: list[Record]
    scenarios: Mapping[tuple[str, str], Scenario]
    """The scenarios by domain and id. It is empty if the task files have moved or changed."""
    both_seats: bool
    """A tournament holds each episode twice, once for each seat."""


def is_run(path: Path) -> bool:
    holds_runs = (path / FILE_NAME).exists() or (path / "scorecard").is_dir()
    return holds_runs or path.suffix == Path(FILE_NAME).suffix


def read_stored(path: Path) -> list[Stored]:
    """Read a run, or all the scorecard runs of a training folder."""
    scorecard = sorted(path.glob(f"scorecard/*/{FILE_NAME}"))
    return [_read(each) for each in [file.parent for file in scorecard] or [path]]


def _read(path: Path) -> Stored:
    with Run.read(path) as run:
        settings = run.settings
        try:
            records = list(run.records())
        except ValueError as error:
            raise InputError(f"{path}: is damaged: its episodes cannot be read") from error
    if not records or settings.get("job") not in ("bench", "tournament"):
        raise InputError(f"{path}: has no episodes. Name a run that bench or tournament wrote.")
    return Stored(path, records, _scenarios(settings), settings["job"] == "tournament")


def _scenarios(settings: Mapping[str, Any]) -> dict[tuple[str, str], Scenario]:
    tasks, split = settings["tasks"], Split(settings.get("split", Split.TEST))
    group = Group(settings.get("parties"), settings.get("voting"))
    try:
        if task_digests(tasks) != settings["task_digests"]:
            return {}
        found = load_scenarios(tasks, split, settings["limit"], settings["seed"], group)
    except (InputError, OSError):
        return {}
    rules = settings.get("rounds"), settings.get("breakdown")
    return {(each.domain, each.id): with_rules(each, *rules) for each in found}
