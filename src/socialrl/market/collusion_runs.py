"""The runs of the collusion experiment. Each depends on the seed and its own number alone."""

import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass

from socialrl.games import derive_seed
from socialrl.market.grid import Grid, Learned
from socialrl.market.limit_cycle import LongRun, long_run
from socialrl.market.model import Market
from socialrl.market.q_learning import QLearning, learn_q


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


def map_chunks(chunks: Sequence[Chunk], workers: int) -> Iterator[tuple[Chunk, list[Run]]]:
    """In the order in which they finish."""
    if min(workers, len(chunks)) == 1:
        yield from ((chunk, run_chunk(chunk)) for chunk in chunks)
        return
    # JAX does not survive a fork. Ctrl-C is to end a worker at once, and without a traceback.
    spawn, quiet = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_DFL)
    pool = ProcessPoolExecutor(min(workers, len(chunks)), spawn, signal.signal, quiet)
    try:
        futures = {pool.submit(run_chunk, chunk): chunk for chunk in chunks}
        yield from ((futures[future], future.result()) for future in as_completed(futures))
    finally:
        pool.shutdown(cancel_futures=True)
