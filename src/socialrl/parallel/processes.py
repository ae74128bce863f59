"""Run tasks in this process, in a pool of processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from socialrl.extras import require
from socialrl.files import RunStopped
from socialrl.parallel.meter import Meter

Task = TypeVar("Task")
Result = TypeVar("Result")
AnyMeter = TypeVar("AnyMeter", bound=Meter)


def parallel_map(
    set_up: Callable[[AnyMeter], Callable[[Task], Result]],
    tasks: Iterable[Task],
    meter: AnyMeter,
    *,
    cluster: str | None = None,
    processes: int | None = None,
) -> Generator[tuple[Task, Result], None, None]:
    """Yield each task with its result, exactly once, in the order in which they finish.

    Each process calls `set_up` once, with its own meter, to get the function that runs a task. A
    task may run again if a worker dies, so it must have no side effects. `set_up`, the tasks and
    the results must pickle. What the other processes spend is added to `meter`.

    `cluster` is "local" or a Dask scheduler's address. Without one, Dask is not needed.
    `processes` is the number to start on this machine, by default one for each core.
    """
    processes = processes or cores()
    if cluster is not None:
        require("cluster", "dask", "distributed")
        from socialrl.parallel.cluster import on_cluster

        yield from on_cluster(set_up, tasks, cluster, processes, meter)
    elif processes == 1 or len(tasks := list(tasks)) < 2:
        run = set_up(meter)
        yield from ((task, run(task)) for task in tasks)
    else:
        yield from _on_pool(set_up, list(tasks), processes, meter)


def cores() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(allowed) or os.cpu_count() or 1


def _on_pool(
    set_up: object, tasks: list[Task], processes: int, meter: Meter
) -> Generator[tuple[Task, Result], None, None]:
    from socialrl.parallel.worker import Job, unpack_reply  # slow: it hashes the source

    job = Job.of(set_up, meter, own_processes=True)
    # JAX does not survive a fork. SIG_DFL lets Ctrl-C end a worker at once, with no traceback.
    spawn, quiet = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_DFL)
    pool = ProcessPoolExecutor(min(processes, len(tasks)), spawn, signal.signal, quiet)
    try:
        futures = {pool.submit(*job.call(task)): task for task in tasks}
        for future in as_completed(futures):
            yield futures[future], unpack_reply(future.result(), meter)
    except BrokenProcessPool:
        raise RunStopped(
            "a worker process died. With --cluster local, another takes over its work."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
