"""What a run costs. Energy is an estimate: CPU time at a stated wattage."""

import threading
import time
from dataclasses import dataclass, field
from typing import Self

from socialrl.llm import Traffic, Usage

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
        self._whole = part_of
        self._watts, self._traffic = watts_per_core, Traffic()
        self._wall, self._cpu = time.perf_counter(), time.process_time()
        self._workers: dict[str, Cost] = {}
        self._elsewhere, self._counting = Cost(), threading.Lock()

    def watch(self, traffic: Traffic) -> None:
        """Count the tokens of the models that share this traffic."""
        self._traffic = traffic

    def count(self, worker: str, so_far: Cost) -> None:
        """A worker reports its running total, so a report may be lost, late or repeated."""
        if self._whole:
            self._whole.count(worker, so_far)
        with self._counting:
            if so_far.wall_seconds >= self._workers.get(worker, so_far).wall_seconds:
                self._workers[worker] = so_far
                self._elsewhere = sum(self._workers.values(), Cost())

    def read(self) -> Cost:
        wall, cpu = time.perf_counter() - self._wall, time.process_time() - self._cpu
        elsewhere = self._elsewhere
        cpu, models = cpu + elsewhere.cpu_seconds, self._traffic.usage + elsewhere.models
        return Cost(wall, cpu, self._watts, cpu * self._watts / 3600, models)
