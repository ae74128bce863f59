"""Run tasks that mostly wait, such as calls to a model's server, on threads."""

import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from queue import SimpleQueue
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_END = object()


def thread_map(
    function: Callable[[Task], Iterable[Result]],
    tasks: Sequence[Task],
    threads: int,
    cancel: Callable[[], None],
) -> Generator[Result, None, None]:
    """Yield everything that `function` yields for each task, as soon as it is ready.

    When a task fails or the caller stops reading, no more tasks start, and `cancel` is called to
    end those that are running. The first failure is raised after the last result.
    """
    if threads == 1:
        yield from (result for task in tasks for result in function(task))
        return
    workers = range(min(threads, len(tasks)))
    waiting: SimpleQueue[Any] = SimpleQueue()
    for task in [*tasks, *(_END for _ in workers)]:
        waiting.put(task)
    results: SimpleQueue[Any] = SimpleQueue()
    failures: list[BaseException] = []
    closed = threading.Event()

    def work() -> None:
        try:
            while not (failures or closed.is_set()) and (task := waiting.get()) is not _END:
                for result in function(task):
                    results.put(result)
        except BaseException as failure:
            failures.append(failure)
            cancel()
        results.put(_END)

    try:
        for _ in workers:
            # With a ThreadPoolExecutor, Ctrl-C would wait for every running task.
            threading.Thread(target=work, daemon=True).start()
        for _ in workers:
            yield from iter(results.get, _END)
    finally:
        closed.set()
        cancel()
    if failures:
        raise failures[0]
