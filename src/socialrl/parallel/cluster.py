"""A job on a Dask cluster. The scheduler gives a lost worker's pieces to the others."""

import pickle
import time
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

import distributed

from socialrl.llm import RunStopped
from socialrl.parallel.connection import ANSWER_SECONDS, LOCAL, ask, connect
from socialrl.parallel.worker import TOPIC, Job, opened
from socialrl.runs.cost import Meter

WAIT_FOR_WORKERS_SECONDS = 20.0
_PIECES_A_THREAD = 3
"""Enough to keep a worker busy. The rest are not yet pickled, so memory does not grow with them."""


def on_cluster(
    set_up: object, pieces: Iterable[Any], cluster: str, processes: int, meter: Meter
) -> Generator[tuple[Any, Any], None, None]:
    job = Job.of(set_up, own_processes=cluster == LOCAL, on_dask=True)
    waiting = enumerate(pieces)

    def count(event: tuple[float, tuple[str, bytes]]) -> None:
        _, (name, spent) = event
        if name == job.name:
            meter.count(*pickle.loads(spent))

    with connect(cluster, processes) as client:
        client.subscribe_topic(TOPIC, count)
        capacity, under_way = _Capacity(client, cluster), dict[Any, Any]()
        while True:
            with _explained(cluster):
                room = _PIECES_A_THREAD * max(capacity.threads(), 1) - len(under_way)
                for number, piece in islice(waiting, max(room, 0)):
                    key = f"socialrl-{job.name}-{number}"
                    under_way[client.submit(*job.call(piece), key=key)] = piece
                if not under_way:
                    return
                replies = _replies(client, list(under_way))
            for future, reply in replies.items():
                yield under_way.pop(future), opened(reply, meter)


class _Capacity:
    """Workers may come and go. Dask would wait for ever with none."""

    def __init__(self, client: Any, cluster: str) -> None:
        self._client, self._cluster = client, cluster
        self._threads, self._seen_at = 0, time.monotonic()

    def threads(self) -> int:
        now = time.monotonic()
        if self._threads and now - self._seen_at < 1:
            return self._threads
        had, self._threads = self._threads, sum(ask(self._client, "ncores_running").values())
        if had or self._threads:
            self._seen_at = now
        elif now - self._seen_at > WAIT_FOR_WORKERS_SECONDS:
            raise RunStopped(
                f"{self._cluster}: the scheduler has had no workers for "
                f"{WAIT_FOR_WORKERS_SECONDS:g} seconds. Start some with: dask worker ADDRESS"
            )
        return self._threads


def _replies(client: Any, futures: list[Any]) -> dict[Any, bytes]:
    """Those that come within about a second. One that is lost with its worker is done again."""
    replies = {}
    with suppress(TimeoutError), client.as_current():
        for future in distributed.wait(futures, timeout=1, return_when="FIRST_COMPLETED").done:
            replies[future] = future.result(timeout=ANSWER_SECONDS)
    return replies


@contextmanager
def _explained(cluster: str) -> Iterator[None]:
    try:
        yield
    except distributed.KilledWorker:
        raise RunStopped(
            f"{cluster}: several workers died on the same piece of work. "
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
