"""The code that runs on a worker, and the messages that it exchanges with the main process.

Messages are plain bytes. So the scheduler does not need socialrl, and a worker can compare versions
before it unpickles a class that may have changed.
"""

import os
import pickle
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from socialrl.files import InputError, RunStopped
from socialrl.parallel.meter import Meter
from socialrl.parallel.versions import VERSIONS, check_versions

TOPIC = "socialrl-cost"
_REPORT_EVERY_SECONDS = 1.0
_SETUP_LOCK = threading.Lock()


@dataclass(frozen=True)
class Job:
    name: str
    set_up: bytes
    meter_type: type[Meter]
    own_processes: bool
    """Whether the workers were started for this job, so that their start-up counts as its cost."""
    on_dask: bool

    @classmethod
    def of(
        cls, set_up: object, meter: Meter, *, own_processes: bool, on_dask: bool = False
    ) -> Self:
        return cls(uuid.uuid4().hex, pickle.dumps(set_up), type(meter), own_processes, on_dask)

    def call(self, task: object) -> tuple[Callable[[bytes], bytes], bytes]:
        """Return a function and an argument that run the task. Neither needs socialrl to load."""
        return pickle.loads, pickle.dumps(_RemoteCall(pickle.dumps((self, task))))


@dataclass(frozen=True)
class _RemoteCall:
    payload: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return serve, (VERSIONS, self.payload)


def unpack_reply(reply: bytes, meter: Meter) -> Any:
    """Record the worker's cost, then return its result or raise its error."""
    spent, result = pickle.loads(reply)
    meter.record_worker(*spent)
    if isinstance(result, InputError):
        raise type(result)(f"on a worker: {result}")
    return result


def serve(versions: dict[str, str], payload: bytes) -> bytes:
    check_versions("a worker", VERSIONS, versions)
    os.environ.setdefault("PJRT_NPROC", "1")  # as the command line does
    job, task = pickle.loads(payload)
    with _SETUP_LOCK:
        state = _worker_state(job)
    with _reporting(job, state):
        try:
            result = state.run(task)
        except InputError as error:
            result = (RunStopped if isinstance(error, RunStopped) else InputError)(str(error))
    return pickle.dumps((state.spent(), result))


class _WorkerState:
    """One process's state for one job. Its threads share a meter, so nothing counts twice."""

    def __init__(self, job: Job) -> None:
        self._job, self._name = job, uuid.uuid4().hex
        self._meter = job.meter_type.for_worker(new_process=job.own_processes)
        self._run: Callable[[Any], Any] | None = None

    def run(self, task: object) -> Any:
        with _SETUP_LOCK:
            self._run = self._run or pickle.loads(self._job.set_up)(self._meter)
        return self._run(task)

    def spent(self) -> tuple[str, Any]:
        return self._name, self._meter.read()


_worker_state = lru_cache(maxsize=2)(_WorkerState)


@contextmanager
def _reporting(job: Job, state: _WorkerState) -> Iterator[None]:
    """Report the cost every second, because a worker that is killed never replies."""
    ended = threading.Event()

    def report(worker: Any) -> None:
        while not ended.wait(_REPORT_EVERY_SECONDS):
            worker.log_event(TOPIC, [job.name, pickle.dumps(state.spent())])

    if job.on_dask:
        from distributed import get_worker

        threading.Thread(target=report, args=[get_worker()], daemon=True).start()
    try:
        yield
    finally:
        ended.set()
