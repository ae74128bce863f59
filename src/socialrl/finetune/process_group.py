"""The processes of a run, one for each device. Each plays a share of every batch."""

from collections.abc import Sequence
from typing import TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import gather_object, parse_flag_from_env, reduce

Item = TypeVar("Item")


class ProcessGroup:
    def __init__(self) -> None:
        # Unless it is told that they are on a CPU, accelerate leaves such processes unconnected.
        has_gpu = torch.accelerator.is_available()
        self._state = PartialState(cpu=parse_flag_from_env("ACCELERATE_USE_CPU") or not has_gpu)
        self.size: int = self._state.num_processes
        self.rank: int = self._state.process_index
        self.device: torch.device = self._state.device

    @property
    def is_main(self) -> bool:
        """Only the main process writes files."""
        return self.rank == 0

    @property
    def hardware(self) -> str:
        if self.device.type == "cpu":
            return f"{self.size * torch.get_num_threads()} × CPU thread"
        name = (
            torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else self.device
        )
        return f"{self.size} × {name}"

    def shard(self, items: Sequence[Item]) -> list[Item]:
        return list(items[self.rank :: self.size])

    def all_gather(self, items: Sequence[Item]) -> list[Item]:
        """Return every process's items, in the order of their ranks."""
        return list(gather_object(list(items)))

    def all_reduce(self, tensor: torch.Tensor) -> torch.Tensor:
        return tensor if self.size == 1 else reduce(tensor.to(self.device), "sum")

    def barrier(self) -> None:
        self._state.wait_for_everyone()
