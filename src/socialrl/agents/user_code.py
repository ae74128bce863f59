"""A user's own Python, named as `MODULE:NAME`: a function or a class, sync or async."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable
from functools import cache
from typing import Any

from socialrl.llm import EpisodeError, RunStopped
from socialrl.user_modules import describe_error, import_callable

_STARTING = threading.Lock()


class UserCode:
    def __init__(self, target: str) -> None:
        self.name = f"python:{target}"
        self.found, self.digest = import_callable(target)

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
            raise EpisodeError(f"{self.name} raised {describe_error(error)}") from error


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
    """Start one loop for the process, as async clients stay bound to the first that used them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
