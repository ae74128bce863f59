"""The runs of the collusion experiment. Each depends on the seed and its own number alone."""

from collections.abc import Callable
from dataclasses import dataclass

from socialrl.games import derive_seed
from socialrl.market.grid import Grid, Learned
from socialrl.market.limit_cycle import LongRun, long_run
from socialrl.market.model import Market
from socialrl.market.q_learning import QLearning, learn_q
from socialrl.runs import Meter


@dataclass(frozen=True)
class Chunk:
    treatment: str
    market: Market
    learning: QLearning
    seed: int
    runs: range


@dataclass(frozen=True)
class Run:
    number: int
    learned: Learned
    long_run: LongRun


def run_chunk(chunk: Chunk) -> list[Run]:
    grid = Grid(chunk.market)
    seeds = [derive_seed(chunk.seed, "collude", number) for number in chunk.runs]
    learned = learn_q(grid, chunk.learning, {seed: {} for seed in seeds})
    return [
        Run(number, end, long_run(grid, end))
        for number, end in zip(chunk.runs, learned, strict=True)
    ]


def chunk_runner(meter: Meter) -> Callable[[Chunk], list[Run]]:
    """Return the function that a worker runs. It needs no setup."""
    return run_chunk
