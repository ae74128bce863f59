"""What a run costs. Energy is an estimate: CPU time at a stated wattage."""

import time
from dataclasses import dataclass
from typing import Self

WATTS_PER_CORE = 10.0


@dataclass(frozen=True)
class Cost:
    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0
    watts_per_core: float = WATTS_PER_CORE
    watt_hours: float = 0.0

    def __add__(self, later: Self) -> Self:
        return type(self)(
            self.wall_seconds + later.wall_seconds,
            self.cpu_seconds + later.cpu_seconds,
            later.watts_per_core,
            self.watt_hours + later.watt_hours,
        )


class Meter:
    """Measures this process from the moment it is made."""

    def __init__(self, watts_per_core: float = WATTS_PER_CORE) -> None:
        self._watts = watts_per_core
        self._wall, self._cpu = time.perf_counter(), time.process_time()

    def read(self) -> Cost:
        cpu = time.process_time() - self._cpu
        return Cost(time.perf_counter() - self._wall, cpu, self._watts, cpu * self._watts / 3600)
