"""Store a fine-tuning run on disk. docs/agents/finetune.md describes the format.

`finetune.json` holds the settings, and what each finished stage cost and scored. A stage under way
is one snapshot, which is replaced whole, so a run that is killed loses only its latest steps.
"""

from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from socialrl.files import InputError, read_json, write_atomically
from socialrl.finetune.cost import ResourceUsage
from socialrl.finetune.network import Weights
from socialrl.finetune.results import EpisodeScores
from socialrl.runs.folder import check_settings

FORMAT_VERSION = 1
_MANIFEST = "finetune.json"


class StageRecord(BaseModel):
    settings: dict[str, Any]
    finished: bool = False
    spending: ResourceUsage = ResourceUsage()
    metrics: dict[str, float | None] = {}


class ScoreRecord(BaseModel):
    settings: dict[str, Any]
    episodes: list[EpisodeScores]
    spending: ResourceUsage


class Manifest(BaseModel):
    version: int = FORMAT_VERSION
    settings: dict[str, Any]
    stages: dict[str, StageRecord] = {}
    scores: dict[str, ScoreRecord] = {}


class Progress(BaseModel):
    version: int = FORMAT_VERSION
    steps: int = 0
    spending: ResourceUsage = ResourceUsage()
    memory: dict[str, Any] = {}
    metrics: dict[str, float | None] = {}


class Snapshot(NamedTuple):
    progress: Progress
    state: Weights


class RunFolder:
    def __init__(self, path: Path, settings: dict[str, Any], *, writes: bool) -> None:
        self.path, self._writes = path, writes
        self.manifest = Manifest(settings=settings)
        if (path / _MANIFEST).exists():
            self.manifest = read_json(path / _MANIFEST).validate(Manifest)
            _check_version(self.manifest.version, path / _MANIFEST)
            check_settings(path, self.manifest.settings, settings)
        elif any(not entry.name.startswith(".") for entry in path.iterdir()):
            raise InputError(f"{path}: holds other files, and no run. Choose another --out.")

    def adapter(self, stage: str) -> Path:
        return self.path / "stages" / stage

    def is_finished(self, stage: str) -> bool:
        return stage in self.manifest.stages and self.manifest.stages[stage].finished

    def expect(self, stage: str, settings: dict[str, Any]) -> None:
        """Record a stage's settings, or check that they are unchanged if it has made progress."""
        if self.is_finished(stage) or self._snapshot_path(stage).exists():
            check_settings(self.adapter(stage), self.manifest.stages[stage].settings, settings)
        else:
            self.manifest.stages[stage] = StageRecord(settings=settings)

    def finish(self, stage: str, progress: Progress) -> None:
        record = self.manifest.stages[stage]
        record.finished, record.spending, record.metrics = True, progress.spending, progress.metrics
        self.save_manifest()
        if self._writes:
            self._snapshot_path(stage).unlink(missing_ok=True)

    def save_manifest(self) -> None:
        if self._writes:
            write_atomically(self.path / _MANIFEST, self.manifest.model_dump_json())

    def save_snapshot(self, stage: str, snapshot: Snapshot) -> None:
        if self._writes:
            content = save(snapshot.state, {"progress": snapshot.progress.model_dump_json()})
            write_atomically(self._snapshot_path(stage), content)

    def snapshot(self, stage: str) -> Snapshot | None:
        path = self._snapshot_path(stage)
        if not path.exists():
            return None
        try:
            with safe_open(path, "pt") as file:
                progress = Progress.model_validate_json(file.metadata()["progress"])
                state = {name: file.get_tensor(name).clone() for name in list(file.keys())}
        except (SafetensorError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: is damaged. Delete it to start the stage again") from error
        _check_version(progress.version, path)
        return Snapshot(progress, state)

    def _snapshot_path(self, stage: str) -> Path:
        return self.path / "stages" / f"{stage}.snapshot.safetensors"


def _check_version(version: int, path: Path) -> None:
    if version != FORMAT_VERSION:
        raise InputError(f"{path}: has format {version}, which needs a newer socialrl")
