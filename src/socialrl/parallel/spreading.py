"""One way to share out independent pieces of a job: here, among processes, or on a cluster."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from socialrl.extras import require
from socialrl.llm import RunStopped
from socialrl.runs.cost import Meter

Piece = TypeVar("Piece")
Result = TypeVar("Result")


def spread(
    set_up: Callable[[Meter], Callable[[Piece], Result]],
    pieces: Iterable[Piece],
    *,
    cluster: str | None = None,
    processes: int | None = None,
    meter: Meter | None = None,
) -> Generator[tuple[Piece, Result], None, None]:
    """Each piece with its result, exactly once, in the order in which they finish.

    Each process calls `set_up` once, with its own meter, for the function that does a piece. A
    piece may be done again if a worker dies, so it must write nothing and depend on nothing but
    itself. All of them must pickle. `meter` gains what the other processes spend.

    `cluster` is "local" or a Dask scheduler's address, and without one Dask is not needed. On this
    machine there are `processes`, by default one a core.
    """
    meter, processes = meter or Meter(), processes or cores()
    if cluster is not None:
        require("cluster", "dask", "distributed")
        from socialrl.parallel.cluster import on_cluster

        yield from on_cluster(set_up, pieces, cluster, processes, meter)
    elif processes == 1 or len(pieces := list(pieces)) < 2:
        do = set_up(meter)
        yield from ((piece, do(piece)) for piece in pieces)
    else:
        yield from _on_pool(set_up, list(pieces), processes, meter)


def cores() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(allowed) or os.cpu_count() or 1


def _on_pool(
    set_up: object, pieces: list[Piece], processes: int, meter: Meter
) -> Generator[tuple[Piece, Result], None, None]:
    from socialrl.parallel.worker import Job, opened  # which reads every source file

    job = Job.of(set_up, own_processes=True)
    # JAX does not survive a fork. Ctrl-C is to end a worker at once, and without a traceback.
    spawn, quiet = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_DFL)
    pool = ProcessPoolExecutor(min(processes, len(pieces)), spawn, signal.signal, quiet)
    try:
        futures = {pool.submit(*job.call(piece)): piece for piece in pieces}
        for future in as_completed(futures):
            yield futures[future], opened(future.result(), meter)
    except BrokenProcessPool:
        raise RunStopped(
            "a worker process died. With --cluster local, another takes over its work."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
