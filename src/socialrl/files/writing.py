"""Write a file so that a crash leaves either the old content or the new."""

import os
import secrets
from functools import partial
from pathlib import Path

from socialrl.files.errors import InputError


def write_atomically(
    path: Path, content: str | bytes, *, private: bool = False, replace: bool = True
) -> None:
    """Replace `path` with `content` (text as UTF-8), creating its folder if need be.

    A `private` file is readable by its owner alone, from its first byte. Without `replace`, a
    file that is already there is an error, even if it appeared during the write.
    """
    opener = partial(os.open, mode=0o600 if private else 0o666)
    draft = path.parent / f".{path.name[:32]}.{secrets.token_hex(4)}.tmp"
    try:
        if path.exists() and not path.is_file():  # a rename would replace a device too
            raise OSError(None, "Is a directory" if path.is_dir() else "Is a device or a pipe")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb", opener=opener) as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            if replace:
                draft.replace(path)
            else:
                path.hardlink_to(draft)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if isinstance(error, FileExistsError) and not replace and os.path.lexists(path):
            raise InputError(
                f"{path}: is there, and is never replaced. Choose another name."
            ) from None
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
