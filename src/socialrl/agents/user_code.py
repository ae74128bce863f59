"""A user's own Python, named as `MODULE:NAME`: a function or a class, sync or async."""

import asyncio
import inspect
import signal
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from functools import cache, partial
from typing import Any

from socialrl.llm import EpisodeError, RunStopped
from socialrl.user_modules import describe_error, import_callable

_STARTING = threading.Lock()


class _TimeIsUp(BaseException):
    """An agent that catches every `Exception` must not catch this."""


class UserCode:
    def __init__(self, target: str, timeout: float | None = None) -> None:
        self.name, self._timeout = f"python:{target}", timeout
        self.found, self.digest = import_callable(target)

    def answer(self, view: object, notes: dict[str, Any]) -> Any:
        """A class is instantiated once for each `notes`, which keep the instance."""
        try:
            return _within(self._timeout, partial(self._call, view, notes))
        except RunStopped:
            raise
        except _TimeIsUp:
            raise EpisodeError(f"{self.name} gave no answer in {self._timeout:g} s") from None
        except (Exception, SystemExit) as error:
            raise EpisodeError(f"{self.name} raised {describe_error(error)}") from error

    def _call(self, view: object, notes: dict[str, Any]) -> Any:
        if inspect.isclass(self.found) and self.name not in notes:
            notes[self.name] = self.found()
        answer = notes.get(self.name, self.found)(view)
        if inspect.isawaitable(answer):
            return asyncio.run_coroutine_threadsafe(_awaited(answer), _loop()).result()
        return answer


def _within(seconds: float | None, call: Callable[[], Any]) -> Any:
    """Only the main thread can be interrupted. Elsewhere, a call that hangs is left behind."""
    if seconds is None:
        return call()
    if threading.current_thread() is threading.main_thread() and hasattr(signal, "setitimer"):
        before = signal.signal(signal.SIGALRM, _interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            return call()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)
    result: Future[Any] = Future()

    def run() -> None:
        try:
            result.set_result(call())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    if wait([result], seconds).not_done:
        raise _TimeIsUp
    return result.result()


def _interrupt(*_: object) -> None:
    raise _TimeIsUp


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
