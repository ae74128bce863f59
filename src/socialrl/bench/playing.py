"""Playing many trials, one by one or on several threads. A trial's seed alone decides its play."""

import threading
from collections.abc import Generator, Sequence
from queue import Empty, SimpleQueue

from socialrl.bench.trial import Trial
from socialrl.games import Agent
from socialrl.language.models import EpisodeError, Traffic
from socialrl.runs import Record

Players = tuple[Agent, Agent]


def play_trials(
    trials: Sequence[Trial], players: Players, concurrency: int, traffic: Traffic
) -> Generator[Record, None, None]:
    """Records as their episodes end. A failure that ends the run is raised after the last one."""
    if concurrency == 1:
        yield from (_play(trial, players) for trial in trials)
        return
    waiting: SimpleQueue[Trial] = SimpleQueue()
    for trial in trials:
        waiting.put(trial)
    ended: SimpleQueue[Record | None] = SimpleQueue()
    failures: list[BaseException] = []

    def work() -> None:
        try:
            while not traffic.stopped:
                ended.put(_play(waiting.get_nowait(), players))
        except Empty:
            pass
        except BaseException as failure:
            failures.append(failure)
            traffic.stop()
        ended.put(None)

    workers = min(concurrency, len(trials))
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


def _play(trial: Trial, players: Players) -> Record:
    try:
        return trial.play(*players)
    except EpisodeError as error:
        where = trial.scenario.id, trial.scenario.domain, trial.seat, trial.seed
        message = str(error).encode(errors="replace").decode()
        return Record(trial.number, *where, error=message)
