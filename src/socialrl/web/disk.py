"""The data folder: private, versioned, and safe from a crash at any moment."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock
from platformdirs import user_data_path

from socialrl.files import InputError, read_json, write_atomically

FORMAT_VERSION = 1
_MARKER = "store.json"
_SECONDS_UNTIL_ABANDONED = 3600


def default_data_folder() -> Path:
    """Return the system's folder for user data, unless the first release's folder is in use."""
    legacy = Path.home() / ".local" / "share" / "socialrl"
    return legacy if (legacy / _MARKER).exists() else user_data_path("socialrl", appauthor=False)


def open_data_folder(folder: Path) -> None:
    marker = folder / _MARKER
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot hold deals: {error.strerror}") from error
    if not marker.exists():
        save(marker, json.dumps({"format_version": FORMAT_VERSION}) + "\n")
    read_versioned(marker)


def read_versioned(path: Path) -> dict[str, object]:
    """Check a JSON object's format version, and return its other fields."""
    data = read_json(path).data
    version = data.get("format_version") if isinstance(data, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{path}: is damaged, or was not written by socialrl")
    if version != FORMAT_VERSION:
        raise InputError(f"{path}: has format {version}, which needs a newer socialrl")
    return {name: value for name, value in data.items() if name != "format_version"}


def make_private(folder: Path) -> None:
    """Create a folder that only its owner can read, and clear old temporary files from it."""
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise InputError(f"{folder}: cannot hold deals: {error.strerror}") from error
    for draft in folder.glob(".*.tmp"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _SECONDS_UNTIL_ABANDONED:
                draft.unlink()


def save(path: Path, text: str) -> None:
    """Once this returns, the file and its name are both on the disk."""
    write_atomically(path, text, private=True)
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def lock(folder: Path, name: str) -> BaseFileLock:
    """Return a lock across threads and processes. The system frees it if its holder dies."""
    return FileLock(folder / ".locks" / name, poll_interval=0.005)
