"""Runs heavy jobs in other processes, so that the server always answers.

There are three queues, each with its own processes. Advice therefore never waits behind a plan,
and neither waits behind a report or a language model.
"""

import asyncio
import importlib
import multiprocessing
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from typing import TypeVar, cast

from pebble import ProcessExpired, ProcessPool

from socialrl.files import InputError
from socialrl.web.errors import RequestError, TooSlowError, UnavailableError, redacted_traceback

Result = TypeVar("Result")


@dataclass(frozen=True)
class QueueSettings:
    processes: int
    timeout: float
    """The longest that one job may run, in seconds."""
    max_waiting: int
    niceness: int = 0
    preload: Sequence[str] = ()
    """Modules to import before the first job."""


_PRELOAD = ("socialrl.planner", "socialrl.web.app")
QUICK = QueueSettings(2, timeout=30, max_waiting=64, preload=_PRELOAD)
PLANS = QueueSettings(2, timeout=300, max_waiting=32, niceness=10, preload=_PRELOAD)
REPORTS = QueueSettings(2, timeout=300, max_waiting=32, niceness=5, preload=_PRELOAD)


class JobQueue:
    """A process pool with a time limit for each job and a bound on the jobs that wait."""

    def __init__(self, settings: QueueSettings) -> None:
        self._settings = settings
        self._slots = threading.Semaphore(settings.processes + settings.max_waiting)
        self._lock = threading.Lock()
        self._pool: ProcessPool | None = None
        self._closed = False

    async def run(self, function: Callable[..., Result], *args: object) -> Result:
        """Run a top-level function on plain data. Pass a deal as its text."""
        if not self._slots.acquire(blocking=False):
            raise UnavailableError("Too much work is waiting. Try again in a moment.")
        timeout = self._settings.timeout
        try:
            pool = self.start()
            job = asyncio.wrap_future(pool.schedule(_call, (function, *args), timeout=timeout))
            while not job.done():
                if not pool.active:  # a pool that has stopped leaves its waiting jobs unanswered
                    raise BrokenExecutor
                await asyncio.wait([job], timeout=1)
            return cast(Result, job.result())
        except TimeoutError:
            raise TooSlowError(f"This was stopped at the limit of {timeout:g} s.") from None
        except (ProcessExpired, BrokenExecutor):
            raise UnavailableError("The work was cut short. Try again.") from None
        finally:
            self._slots.release()

    def start(self) -> ProcessPool:
        """Return a running pool. Pebble gives up on one whose worker dies while it is idle."""
        with self._lock:
            if self._closed:
                raise UnavailableError("The server is stopping.")
            while self._pool is None or not self._pool.active:  # `active` starts the processes
                self._stop()
                self._pool = ProcessPool(
                    self._settings.processes,
                    initializer=_initialize,
                    initargs=[self._settings],
                    context=multiprocessing.get_context("spawn"),
                )
            return self._pool

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop()

    def _stop(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()


class WorkerPool:
    """The server's three queues. Each starts its processes at `start`, or with its first job."""

    def __init__(self) -> None:
        self.quick = JobQueue(QUICK)
        self.plans = JobQueue(PLANS)
        self.reports = JobQueue(REPORTS)
        """For the other slow work too: debriefs, calendars and calls to a model."""

    def start(self) -> None:
        for queue in (self.quick, self.plans, self.reports):
            queue.start()

    def close(self) -> None:
        for queue in (self.quick, self.plans, self.reports):
            queue.close()


def _initialize(settings: QueueSettings) -> None:
    threading.Thread(target=_exit_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(settings.niceness)
    for module in settings.preload:
        importlib.import_module(module)


def _exit_with_server() -> None:
    """Without this, a busy worker would outlive a server that is killed."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _call(function: Callable[..., Result], *args: object) -> Result:
    """Replace an unexpected error, whose message could quote a limit, with its traceback."""
    try:
        return function(*args)
    except (InputError, RequestError):
        raise
    except Exception as error:
        failure = RuntimeError("a job failed")
        failure.add_note(redacted_traceback(error))
        raise failure from None
