"""Checks that make a run safe to resume: it has one writer, and its settings are unchanged."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from socialrl.files import InputError


@contextmanager
def exclusive_lock(folder: Path) -> Iterator[None]:
    """Keep a second process from paying for the same episodes. A killed one frees its lock."""
    try:
        held = FileLock(folder / ".lock", blocking=False).acquire()
    except Timeout:
        raise InputError(f"{folder}: is in use by another process") from None
    with held:
        yield


def check_settings(folder: Path, stored: dict[str, Any], wanted: dict[str, Any]) -> None:
    if stored.get("job") != wanted.get("job"):
        raise InputError(f"{folder}: holds a {stored.get('job')} run. Choose another --out.")
    changes = [
        f"{name} was {stored.get(name)!r}, and is now {wanted.get(name)!r}"
        for name in sorted(stored | wanted)
        if stored.get(name) != wanted.get(name)
    ]
    if changes:
        raise InputError(
            f"{folder}: holds a run with other settings ({'; '.join(changes)}). "
            "Choose another --out, or use the same settings to resume."
        )
