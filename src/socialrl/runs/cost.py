"""What a run costs. Energy is estimated from CPU time and a stated wattage."""

import threading
import time
from dataclasses import dataclass, field
from typing import Self

from socialrl.llm import RateLimiter, Usage

WATTS_PER_CORE = 10.0


@dataclass(frozen=True)
class Cost:
    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0
    watts_per_core: float = WATTS_PER_CORE
    watt_hours: float = 0.0
    models: Usage = field(default_factory=Usage)
    """The calls and tokens of both sides' models."""

    def __add__(self, later: Self) -> Self:
        return type(self)(
            self.wall_seconds + later.wall_seconds,
            self.cpu_seconds + later.cpu_seconds,
            later.watts_per_core,
            self.watt_hours + later.watt_hours,
            self.models + later.models,
        )


class Meter:
    """Measures this process from the moment it is made, and adds what its workers report."""

    def __init__(
        self, watts_per_core: float = WATTS_PER_CORE, *, part_of: Self | None = None
    ) -> None:
        self._parent = part_of
        self._watts, self._limiter = watts_per_core, RateLimiter()
        self._wall, self._cpu = time.perf_counter(), time.process_time()
        self._workers: dict[str, Cost] = {}
        self._elsewhere, self._lock = Cost(), threading.Lock()

    @classmethod
    def for_worker(cls, *, new_process: bool) -> Self:
        meter = cls()
        if new_process:
            meter._cpu = 0.0  # so that the process's start-up is counted
        return meter

    def watch(self, limiter: RateLimiter) -> None:
        """Count the tokens of the models that share this limiter."""
        self._limiter = limiter

    def record_worker(self, worker: str, total: Cost) -> None:
        """Take in a worker's running total. A lost, late or repeated report does no harm."""
        if self._parent:
            self._parent.record_worker(worker, total)
        with self._lock:
            if total.wall_seconds >= self._workers.get(worker, total).wall_seconds:
                self._workers[worker] = total
                self._elsewhere = sum(self._workers.values(), Cost())

    def read(self) -> Cost:
        wall, cpu = time.perf_counter() - self._wall, time.process_time() - self._cpu
        elsewhere = self._elsewhere
        cpu, models = cpu + elsewhere.cpu_seconds, self._limiter.usage + elsewhere.models
        return Cost(wall, cpu, self._watts, cpu * self._watts / 3600, models)
