"""Finished and unfinished benchmark runs, read back from disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from socialrl.files import InputError
from socialrl.runs import Cost, Record, Run
from socialrl.runs.store import FILE_NAME
from socialrl.scoring import Scored, Summary, summarize


class RunSettings(BaseModel):
    """What a comparison needs of a run's settings."""

    model_config = ConfigDict(frozen=True)

    agent: str
    counterpart: str
    tasks: tuple[str, ...]
    trials: int
    seed: int
    rounds: int | None
    breakdown: float | None
    task_digests: tuple[str, ...]
    agent_digests: tuple[str | None, str | None]
    domain_digests: dict[str, str] | None = None
    steps: int | None = None
    season: int = 1
    parties: int | None = None
    voting: str | None = None
    prompt: str | None = None
    prompt_digest: str | None = None
    temperature: float | None = None
    reply_tokens: int | None = None
    reasoning_effort: str | None = None
    extra: dict[str, Any] | None = None
    knows_deadline: tuple[bool, bool] = (True, True)
    """The delegate, then the counterpart."""
    by_construction: tuple[str, ...] = ()
    episodes: int = 0
    """How many the whole run has."""


@dataclass(frozen=True)
class StoredRun:
    path: Path
    settings: RunSettings
    summary: Summary
    domains: dict[str, Summary]
    cost: Cost
    records: tuple[Record, ...]

    @property
    def judges(self) -> list[int]:
        """The versions of the judge of conduct that marked its episodes."""
        return sorted({record.score.judge for record in self.records if record.score})

    @property
    def unplayed(self) -> int:
        return max(self.settings.episodes - len(self.records), 0)


def read_runs(paths: Sequence[Path]) -> list[StoredRun]:
    """Each run once, in the order given. A training folder stands for its scorecard's runs."""
    folders = (path.parent if path.name == FILE_NAME else path for path in paths)
    found = (run for folder in folders for run in _benchmarks_in(folder))
    return [_read(path) for path in {path.resolve(): path for path in found}.values()]


def _benchmarks_in(folder: Path) -> list[Path]:
    if not folder.exists():
        raise InputError(f"{folder}: does not exist. Name a folder that bench or train wrote.")
    scorecard = folder / "scorecard"
    if (scorecard / "strategist").is_dir():
        return sorted(file.parent for file in scorecard.glob(f"*/{FILE_NAME}"))
    return [folder]


def _read(path: Path) -> StoredRun:
    try:
        with Run.read(path) as run:
            if run.settings["job"] == "train":
                raise InputError(
                    f"{path}: this training has no scorecard yet. "
                    f"To finish it, run the same train command with --out {path}"
                )
            if run.settings["job"] == "tournament":
                raise InputError(
                    f"{path}: holds a tournament. To see it, run the same command with --out {path}"
                )
            settings = RunSettings.model_validate(run.settings)
            records, cost = tuple(run.records()), run.cost
    except InputError:
        raise
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path}: is damaged: its settings or episodes cannot be read") from error
    if not records:
        raise InputError(
            f"{path}: has no episodes yet. To play them, run the same command with --out {path}"
        )
    scores = [Scored(record.scenario, record.domain, record.score) for record in records]
    return StoredRun(path, settings, summarize(scores), summarize_domains(scores), cost, records)


def summarize_domains(scores: Sequence[Scored]) -> dict[str, Summary]:
    domains = dict.fromkeys(scored.domain for scored in scores)
    return {domain: summarize([s for s in scores if s.domain == domain]) for domain in domains}
