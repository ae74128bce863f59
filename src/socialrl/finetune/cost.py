"""What training costs: device time, tokens, and energy estimated from time at a stated wattage."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Self

from socialrl.runs import Meter


@dataclass
class Tokens:
    read: int = 0
    """Tokens in forward-only passes: prompts, and what the frozen models score."""
    sampled: int = 0
    trained: int = 0
    """Tokens in forward and backward passes."""


@dataclass(frozen=True)
class ResourceUsage:
    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0
    gpu_seconds: float = 0.0
    """Every field but the wall time is summed over the processes."""
    watt_hours: float = 0.0
    tokens_read: float = 0
    tokens_sampled: float = 0
    tokens_trained: float = 0

    @classmethod
    def in_parallel(cls, processes: Sequence[Self]) -> Self:
        wall = max(process.wall_seconds for process in processes)
        return replace(sum(processes, cls()), wall_seconds=wall)

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def __mul__(self, times: float) -> Self:
        seconds_and_energy, tokens = astuple(self)[:4], astuple(self)[4:]
        return type(self)(
            *(part * times for part in seconds_and_energy), *(round(n * times) for n in tokens)
        )


@dataclass(frozen=True)
class Power:
    watts_per_core: float = 10.0
    watts_per_gpu: float = 350.0


def stopwatch(tokens: Tokens, power: Power, *, on_gpu: bool) -> Callable[[], ResourceUsage]:
    """Return a function that reads what this process and its device have used since this call."""
    earlier, meter = astuple(tokens), Meter(power.watts_per_core)

    def read() -> ResourceUsage:
        cost = meter.read()
        gpu_seconds = cost.wall_seconds * on_gpu
        energy = cost.watt_hours + gpu_seconds * power.watts_per_gpu / 3600
        used = (now - then for now, then in zip(astuple(tokens), earlier, strict=True))
        return ResourceUsage(cost.wall_seconds, cost.cpu_seconds, gpu_seconds, energy, *used)

    return read
