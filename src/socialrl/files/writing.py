"""Writes that leave either the old file or the new one, never a part."""

import os
import secrets
from functools import partial
from pathlib import Path

from socialrl.files.errors import InputError


def write_atomically(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace `path` with `content` (text as UTF-8), creating its folder if need be.

    A `private` file is readable by its owner alone, from its first byte.
    """
    opener = partial(os.open, mode=0o600 if private else 0o666)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb", opener=opener) as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
