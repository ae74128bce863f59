"""Import a user's own Python, named as `MODULE:NAME`, and describe its errors."""

import hashlib
import importlib
import os
import sys
import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from socialrl.files import InputError
from socialrl.llm import redact

_INTERNAL_FILES = (f"{Path(__file__).parent}{os.sep}", importlib.__file__, "<")  # as in <string>


class Imported(NamedTuple):
    found: Callable[..., Any]
    digest: str
    """A hash of the module's file, so that a run is not resumed once the file has changed."""


def import_callable(target: str) -> Imported:
    """Import `MODULE:NAME`, searching the working directory first."""
    module_name, _, name = target.rpartition(":")
    if not module_name or not name:
        raise InputError(f"python:{target}: must be python:MODULE:NAME, as in python:my_file:name")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        cause = describe_error(error)
        if module_name.endswith(".py") or "/" in module_name:
            cause = "name the module as `import` does: folder.my_file for folder/my_file.py"
        raise InputError(f"python:{target}: cannot be imported: {cause}") from error
    found = getattr(module, name, None)
    if not callable(found):
        raise InputError(f"python:{target}: {module_name} has no function or class {name!r}")
    file = Path(getattr(module, "__file__", None) or "")
    source = file.read_bytes() if file.is_file() else b""
    return Imported(found, hashlib.sha256(source).hexdigest()[:16])


def describe_error(error: BaseException) -> str:
    """Describe an error, with the last line of the user's code (or else a library's) in it."""
    libraries = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
    frames = traceback.extract_tb(error.__traceback__)
    frames_outside = [f for f in frames if not f.filename.startswith(_INTERNAL_FILES)]
    own = [f for f in frames_outside if not f.filename.startswith(libraries)] or frames_outside
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return redact(f"{type(error).__name__}: {error}{place}")
