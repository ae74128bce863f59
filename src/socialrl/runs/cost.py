"""What a run costs. Energy is an estimate: CPU time at a stated wattage."""

import time
from dataclasses import dataclass, field
from typing import Self

from socialrl.language.models import Traffic, Usage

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
    """Measures this process from the moment it is made."""

    def __init__(self, watts_per_core: float = WATTS_PER_CORE) -> None:
        self._watts, self._traffic = watts_per_core, Traffic()
        self._wall, self._cpu = time.perf_counter(), time.process_time()

    def watch(self, traffic: Traffic) -> None:
        """Count the tokens of the models that share this traffic."""
        self._traffic = traffic

    def read(self) -> Cost:
        wall, cpu = time.perf_counter() - self._wall, time.process_time() - self._cpu
        return Cost(wall, cpu, self._watts, cpu * self._watts / 3600, self._traffic.usage)
