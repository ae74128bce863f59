"""Runs heavy jobs in other processes, so that the server always answers.

There are three lanes, so that advice never waits behind a plan, nor either of them behind a report
or a model. Each worker is one process on one pipe: stopping it harms no other job.
"""

import asyncio
import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import LifoQueue
from typing import Any, TypeVar, cast

from socialrl.files import InputError
from socialrl.web.errors import RequestError, TooSlowError, UnavailableError, places_of

Result = TypeVar("Result")
Job = tuple[Callable[..., object], tuple[object, ...]]


@dataclass(frozen=True)
class Lane:
    processes: int
    seconds: float
    """The longest that one job may run."""
    waiting: int
    """The most jobs that may wait for a process."""
    niceness: int = 0
    imports: Sequence[str] = ()
    """Modules to load before the first job."""


QUICK = Lane(2, seconds=30, waiting=64, imports=("socialrl.planner", "socialrl.web.app"))
LONG = Lane(2, seconds=300, waiting=32, niceness=10, imports=QUICK.imports)
ASIDE = Lane(2, seconds=300, waiting=32, niceness=5, imports=QUICK.imports)


class WorkerPool:
    def __init__(self, *, quick: Lane = QUICK, long: Lane = LONG, aside: Lane = ASIDE) -> None:
        self._quick, self._long, self._aside = _Queue(quick), _Queue(long), _Queue(aside)

    async def run(
        self, function: Callable[..., Result], *args: object, quick: bool = False
    ) -> Result:
        """`function` is top-level, and takes and returns plain data: a deal goes as its text."""
        return cast(Result, await (self._quick if quick else self._long).run((function, args)))

    async def run_aside(self, function: Callable[..., Result], *args: object) -> Result:
        """For slow work other than plans: reports, debriefs and calls to a model."""
        return cast(Result, await self._aside.run((function, args)))

    def warm(self) -> None:
        """Start the processes that are wanted first. Any other starts with its first job."""
        for worker in (*self._quick.workers, self._long.workers[-1], self._aside.workers[-1]):
            worker.start()

    def close(self) -> None:
        for queue in (self._quick, self._long, self._aside):
            queue.close()


class _Queue:
    def __init__(self, lane: Lane) -> None:
        self.workers = [_Worker(lane) for _ in range(lane.processes)]
        # The last worker used is the likeliest to have its caches warm.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self.workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(lane.processes)
        self._places = threading.Semaphore(lane.processes + lane.waiting)

    async def run(self, job: Job) -> object:
        if not self._places.acquire(blocking=False):
            raise UnavailableError("Too much work is waiting. Try again in a moment.")
        future = self._threads.submit(self._call, job)
        future.add_done_callback(lambda _: self._places.release())
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self.workers:
            worker.close()

    def _call(self, job: Job) -> object:
        worker = self._idle.get()
        try:
            return worker.call(job)
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._lock = threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None
        self._closed = False

    def start(self) -> Connection:
        with self._lock:
            if self._closed:
                raise UnavailableError("The server is stopping.")
            if self._running is None or not self._running[0].is_alive():
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_work, args=(theirs, self._lane), daemon=True)
                process.start()
                theirs.close()
                self._running = process, ours
            return self._running[1]

    def call(self, job: Job) -> object:
        pipe = self.start()
        try:
            pipe.send(job)
            if not pipe.poll(self._lane.seconds):
                self._restart()
                raise TooSlowError(f"This was stopped at the limit of {self._lane.seconds:g} s.")
            result, error = pipe.recv()
        except (EOFError, OSError):
            self._restart()
            raise UnavailableError("The work was cut short. Try again.") from None
        if error:
            raise error
        return result

    def close(self) -> None:
        self._closed = True
        self._kill()

    def _restart(self) -> None:
        self._kill()
        self.start()

    def _kill(self) -> None:
        with self._lock:
            if self._running:
                self._running[0].kill()
                self._running[0].join()
                self._running = None


def _work(pipe: Connection, lane: Lane) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    threading.Thread(target=_die_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(lane.niceness)
    for module in lane.imports:
        importlib.import_module(module)
    try:
        while True:
            pipe.send(_attempt(*pipe.recv()))
    except (EOFError, ConnectionError):
        return


def _attempt(function: Callable[..., object], args: Any) -> tuple[object, Exception | None]:
    try:
        return function(*args), None
    except (InputError, RequestError) as error:
        return None, error
    except Exception as error:
        failure = RuntimeError("a job failed")
        failure.add_note(places_of(error))
        return None, failure


def _die_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
