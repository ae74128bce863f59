"""What `parallel_map` needs from the object that measures a job's cost."""

from typing import Any, Protocol, Self


class Meter(Protocol):
    @classmethod
    def for_worker(cls, *, new_process: bool) -> Self:
        """Return a worker's meter. In a new process it also counts the cost of starting up."""

    def read(self) -> Any:
        """Return the total so far, which must pickle."""

    def record_worker(self, worker: str, total: Any) -> None:
        """Take in a worker's total so far."""
