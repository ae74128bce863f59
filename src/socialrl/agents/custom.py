"""A user's own agent in Python: a function or a class, sync or async."""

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

from socialrl.agents.wire import checked_move
from socialrl.files import InputError
from socialrl.games import Move, View
from socialrl.language.models import EpisodeError, RunStopped, redact

_STARTING = threading.Lock()


class PythonAgent:
    def __init__(self, target: str) -> None:
        """`target` is `MODULE:NAME`. A class is instantiated afresh for each episode."""
        self._name = f"python:{target}"
        self._agent, source = _find(target)
        self.digest = hashlib.sha256(source).hexdigest()[:16]
        self.knows_deadline = bool(getattr(self._agent, "knows_deadline", True))

    def __call__(self, view: View, /) -> Move:
        try:
            answer = self._player(view)(view)
            if inspect.isawaitable(answer):
                answer = asyncio.run_coroutine_threadsafe(_awaited(answer), _loop()).result()
        except RunStopped:
            raise
        except (Exception, SystemExit) as error:
            raise EpisodeError(f"{self._name} raised {_explained(error)}") from error
        if not isinstance(answer, Move):
            raise EpisodeError(f"{self._name} returned {type(answer).__name__}, not a Move")
        return checked_move(vars(answer), self._name)

    def _player(self, view: View) -> Callable[[View], Any]:
        if not inspect.isclass(self._agent):
            return self._agent
        if self._name not in view.notes:
            view.notes[self._name] = self._agent()
        player: Callable[[View], Any] = view.notes[self._name]
        return player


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
