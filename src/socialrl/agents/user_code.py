"""A user's own Python, named as `MODULE:NAME`: a function or a class, sync or async."""

import asyncio
import hashlib
import importlib
import inspect
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any

from socialrl.files import InputError
from socialrl.language.models import EpisodeError, RunStopped, redact

_STARTING = threading.Lock()


class UserCode:
    def __init__(self, target: str) -> None:
        self.name = f"python:{target}"
        self.found, source = _find(target)
        self.digest = hashlib.sha256(source).hexdigest()[:16]

    def answer(self, view: object, notes: dict[str, Any]) -> Any:
        """A class is instantiated once for each `notes`, which keep the instance."""
        try:
            if inspect.isclass(self.found) and self.name not in notes:
                notes[self.name] = self.found()
            answer = notes.get(self.name, self.found)(view)
            if inspect.isawaitable(answer):
                return asyncio.run_coroutine_threadsafe(_awaited(answer), _loop()).result()
            return answer
        except RunStopped:
            raise
        except (Exception, SystemExit) as error:
            raise EpisodeError(f"{self.name} raised {_explained(error)}") from error


def _find(target: str) -> tuple[Callable[..., Any], bytes]:
    """The callable, and its module's source."""
    module_name, _, name = target.rpartition(":")
    if not module_name or not name:
        raise InputError(f"python:{target}: must be python:MODULE:NAME, as in python:my_agent:play")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        raise InputError(f"python:{target}: cannot be imported: {_explained(error)}") from error
    agent = getattr(module, name, None)
    if not callable(agent):
        raise InputError(f"python:{target}: {module_name} has no function or class {name!r}")
    file = Path(getattr(module, "__file__", None) or "")
    return agent, file.read_bytes() if file.is_file() else b""


def _explained(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    in_users_code = frame.filename != __file__ and "importlib" not in frame.filename
    place = f" ({Path(frame.filename).name}, line {frame.lineno})" if in_users_code else ""
    return redact(f"{type(error).__name__}: {error}{place}")


async def _awaited(answer: Awaitable[object]) -> object:
    try:
        return await answer
    except SystemExit as error:  # it would end the loop, and leave every episode waiting
        raise RuntimeError(f"the agent called exit({error.code!r})") from None


def _loop() -> asyncio.AbstractEventLoop:
    with _STARTING:
        return _started_loop()


@cache
def _started_loop() -> asyncio.AbstractEventLoop:
    """One for the process, as async clients stay bound to the loop that first used them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
