"""The runs under one folder. A request names a run by a digest, and never by its path."""

import hashlib
import os
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from socialrl.bench.stored import RunSettings
from socialrl.files import InputError
from socialrl.runs import Run
from socialrl.runs.store import FILE_NAME
from socialrl.scoring import Summary, summarize

MOST_DEPTH = 4


@dataclass(frozen=True)
class Listing:
    id: str
    name: str
    modified: datetime
    settings: RunSettings
    summary: Summary


def find_runs(root: Path) -> dict[str, Path]:
    """Return each run's folder by its id. Links are not followed, so all lie under `root`."""
    found = {}
    for parent, folders, files in os.walk(root):
        folder = Path(parent)
        place = folder.relative_to(root)
        deeper = len(place.parts) < MOST_DEPTH
        folders[:] = sorted(name for name in folders if deeper and not name.startswith("."))
        if FILE_NAME in files and not (folder / FILE_NAME).is_symlink():
            found[hashlib.sha256(os.fsencode(place)).hexdigest()[:12]] = folder
    return found


def list_runs(root: Path) -> tuple[list[Listing], list[str]]:
    """Return the benchmarks, latest first, and the reason why each other run is left out."""
    listings, problems = [], []
    for id, folder in find_runs(root).items():
        try:
            modified = last_played(folder)
            if scored := _scored(folder, modified):
                name = folder.resolve().name if folder == root else str(folder.relative_to(root))
                listings.append(Listing(id, name, datetime.fromtimestamp(modified), *scored))
        except InputError as error:
            problems.append(str(error))
        except (OSError, ValueError, TypeError, KeyError):
            problems.append(f"{folder}: is damaged: its settings or episodes cannot be read")
    return sorted(listings, key=lambda listing: listing.modified, reverse=True), problems


def last_played(folder: Path) -> float:
    """A run in progress writes to SQLite's write-ahead log, and not to the database."""
    files = (folder / FILE_NAME, folder / f"{FILE_NAME}-wal")
    return max(file.stat().st_mtime for file in files if file.exists())


@lru_cache(maxsize=4096)
def _scored(folder: Path, modified: float) -> tuple[RunSettings, Summary] | None:
    with Run.read(folder) as run:
        job = run.settings["job"]
        if job == "train":  # its benchmarks are in subfolders, and are listed on their own
            return None
        if job != "bench":
            raise InputError(f"{folder}: holds a {job} run, not a benchmark")
        if not (scores := run.scores()):
            raise InputError(f"{folder}: has no episodes yet")
        return RunSettings.model_validate(run.settings), summarize(scores)
