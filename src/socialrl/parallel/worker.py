"""A worker's side of a job, and what passes between it and the process that leads the job.

Only bytes travel, so a scheduler needs no socialrl, and a worker compares versions before it
unpickles anything whose shape may have changed.
"""

import os
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from socialrl.files import InputError
from socialrl.llm import RunStopped
from socialrl.parallel.versions import VERSIONS, check_versions
from socialrl.runs.cost import Cost, Meter

TOPIC = "socialrl-cost"
_REPORT_EVERY_SECONDS = 1.0
_SETTING_UP = threading.Lock()


@dataclass(frozen=True)
class Job:
    name: str
    set_up: bytes
    own_processes: bool
    """Whether the workers were started for this job, which then pays for their start."""
    on_dask: bool

    @classmethod
    def of(cls, set_up: object, *, own_processes: bool, on_dask: bool = False) -> Self:
        return cls(uuid.uuid4().hex, pickle.dumps(set_up), own_processes, on_dask)

    def call(self, piece: object) -> tuple[Callable[[bytes], bytes], bytes]:
        """A function of the standard library, and the argument with which it does the piece."""
        return pickle.loads, pickle.dumps(_Serving(pickle.dumps((self, piece))))


@dataclass(frozen=True)
class _Serving:
    order: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return serve, (VERSIONS, self.order)


def opened(reply: bytes, meter: Meter) -> Any:
    """The result in a worker's reply. What the worker spent is counted even if it failed."""
    spent, result = pickle.loads(reply)
    meter.count(*spent)
    if isinstance(result, InputError):
        raise type(result)(f"on a worker: {result}")
    return result


def serve(versions: dict[str, str], order: bytes) -> bytes:
    check_versions("a worker", VERSIONS, versions)
    os.environ.setdefault("PJRT_NPROC", "1")  # as the command line does
    job, piece = pickle.loads(order)
    with _SETTING_UP:
        sitting = _sitting(job)
    with _reporting(job, sitting):
        try:
            result = sitting.do(piece)
        except InputError as error:
            result = (RunStopped if isinstance(error, RunStopped) else InputError)(str(error))
    return pickle.dumps((sitting.spent(), result))


class _Sitting:
    """One process's part in one job. Its threads share one meter, so nothing counts twice."""

    def __init__(self, job: Job) -> None:
        self._job, self._name, self._meter = job, uuid.uuid4().hex, Meter()
        self._start = time.process_time() if job.own_processes else 0.0
        self._do: Callable[[Any], Any] | None = None

    def do(self, piece: object) -> Any:
        with _SETTING_UP:
            self._do = self._do or pickle.loads(self._job.set_up)(self._meter)
        return self._do(piece)

    def spent(self) -> tuple[str, Cost]:
        cost = self._meter.read()
        return self._name, replace(cost, cpu_seconds=cost.cpu_seconds + self._start)


_sitting = lru_cache(maxsize=2)(_Sitting)


@contextmanager
def _reporting(job: Job, sitting: _Sitting) -> Iterator[None]:
    """A worker that is killed never replies, so it says what it has spent as it goes."""
    ended = threading.Event()

    def report(worker: Any) -> None:
        while not ended.wait(_REPORT_EVERY_SECONDS):
            worker.log_event(TOPIC, [job.name, pickle.dumps(sitting.spent())])

    if job.on_dask:
        from distributed import get_worker

        threading.Thread(target=report, args=[get_worker()], daemon=True).start()
    try:
        yield
    finally:
        ended.set()
