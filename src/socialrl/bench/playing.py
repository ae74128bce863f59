"""Playing seasons, one by one, on threads or on a cluster. Their seeds alone decide their play."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from queue import Empty, SimpleQueue

from socialrl.bench.envoys import Entry
from socialrl.bench.limits import Limits
from socialrl.bench.on_cluster import play_on_cluster
from socialrl.bench.season import Season
from socialrl.llm import CapReached, Traffic
from socialrl.runs import Record, Run

OnProgress = Callable[[int, int], None]
"""Told how much is done, out of how much."""


def play_missing(
    run: Run,
    seasons: Sequence[Season],
    entries: Sequence[Entry],
    limits: Limits,
    on_progress: OnProgress,
) -> None:
    """Play and store what the run lacks. A season with any gap is played again from its start."""
    finished, traffic = run.finished(), entries[0].options.model.traffic
    waiting = [season for season in seasons if not finished.issuperset(season.numbers)]
    total, missing = (sum(len(season.numbers) for season in some) for some in (seasons, waiting))
    traffic.cap(limits.max_tokens, run.cost.models.estimated_tokens)
    if limits.cluster is not None and waiting:
        records = play_on_cluster(waiting, entries, limits.cluster, run.meter)
    elif limits.concurrency == 1:
        records = (record for season in waiting for record in season.play())
    else:
        records = _play_on_threads(waiting, limits.concurrency, traffic)
    with closing(records), suppress(CapReached):
        for done, record in enumerate(records, start=total - missing + 1):
            run.add(record)
            on_progress(done, total)


def _play_on_threads(
    seasons: Sequence[Season], concurrency: int, traffic: Traffic
) -> Generator[Record, None, None]:
    """Records as their episodes end. A failure that ends the run is raised after the last one."""
    waiting: SimpleQueue[Season] = SimpleQueue()
    for season in seasons:
        waiting.put(season)
    ended: SimpleQueue[Record | None] = SimpleQueue()
    failures: list[BaseException] = []

    def work() -> None:
        try:
            while not traffic.stopped:
                for record in waiting.get_nowait().play():
                    ended.put(record)
        except Empty:
            pass
        except BaseException as failure:
            failures.append(failure)
            traffic.stop()
        ended.put(None)

    workers = min(concurrency, len(seasons))
    try:
        for _ in range(workers):
            # A pool's threads would make Ctrl-C wait for every reply that is under way.
            threading.Thread(target=work, daemon=True).start()
        for _ in range(workers):
            yield from iter(ended.get, None)
    finally:
        traffic.stop()
    if failures:
        raise failures[0]
