"""Run tasks on a Dask cluster. The scheduler gives a lost worker's tasks to the others."""

import pickle
import time
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

import distributed

from socialrl.files import RunStopped
from socialrl.parallel.connection import ANSWER_SECONDS, LOCAL, call_scheduler, connect
from socialrl.parallel.meter import Meter
from socialrl.parallel.worker import TOPIC, Job, unpack_reply

WAIT_FOR_WORKERS_SECONDS = 20.0
_TASKS_PER_THREAD = 3
"""This keeps a worker busy. Later tasks are pickled only when needed, to save memory."""


def on_cluster(
    set_up: object, tasks: Iterable[Any], cluster: str, processes: int, meter: Meter
) -> Generator[tuple[Any, Any], None, None]:
    job = Job.of(set_up, meter, own_processes=cluster == LOCAL, on_dask=True)
    waiting = enumerate(tasks)

    def count(event: tuple[float, tuple[str, bytes]]) -> None:
        _, (name, spent) = event
        if name == job.name:
            meter.record_worker(*pickle.loads(spent))

    with connect(cluster, processes) as client:
        client.subscribe_topic(TOPIC, count)
        capacity, pending = _Capacity(client, cluster), dict[Any, Any]()
        while True:
            with _explain_failures(cluster):
                room = _TASKS_PER_THREAD * max(capacity.threads(), 1) - len(pending)
                for number, task in islice(waiting, max(room, 0)):
                    key = f"socialrl-{job.name}-{number}"
                    pending[client.submit(*job.call(task), key=key)] = task
                if not pending:
                    return
                replies = _replies(client, list(pending))
            for future, reply in replies.items():
                yield pending.pop(future), unpack_reply(reply, meter)


class _Capacity:
    """Counts the workers' threads, and stops the run if there are none for too long."""

    def __init__(self, client: Any, cluster: str) -> None:
        self._client, self._cluster = client, cluster
        self._threads, self._seen_at = 0, time.monotonic()

    def threads(self) -> int:
        now = time.monotonic()
        if self._threads and now - self._seen_at < 1:
            return self._threads
        had = self._threads
        self._threads = sum(call_scheduler(self._client, "ncores_running").values())
        if had or self._threads:
            self._seen_at = now
        elif now - self._seen_at > WAIT_FOR_WORKERS_SECONDS:
            raise RunStopped(
                f"{self._cluster}: the scheduler has had no workers for "
                f"{WAIT_FOR_WORKERS_SECONDS:g} seconds. Start some with: dask worker ADDRESS"
            )
        return self._threads


def _replies(client: Any, futures: list[Any]) -> dict[Any, bytes]:
    """Return the replies that arrive within about a second."""
    replies = {}
    with suppress(TimeoutError), client.as_current():
        for future in distributed.wait(futures, timeout=1, return_when="FIRST_COMPLETED").done:
            replies[future] = future.result(timeout=ANSWER_SECONDS)
    return replies


@contextmanager
def _explain_failures(cluster: str) -> Iterator[None]:
    try:
        yield
    except distributed.KilledWorker:
        raise RunStopped(
            f"{cluster}: several workers died on the same task. "
            "It may need more memory, or an agent may end its process."
        ) from None
    except ImportError as error:
        raise RunStopped(
            f"{cluster}: a worker lacks this socialrl or a package that it needs ({error}). "
            "Install the same versions on every machine."
        ) from error
    except (CancelledError, OSError, distributed.client.ClosedClientError) as error:
        cause = str(error) or type(error).__name__
        raise RunStopped(f"{cluster}: the cluster has stopped answering ({cause})") from error
