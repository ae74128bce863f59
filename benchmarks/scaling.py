"""Time and peak memory at the usual size and at ten times it.

Run `python benchmarks/scaling.py`, or name some of its jobs. Each size gets a fresh process. The
time is the job's own CPU time, without imports or compiling; the memory is the whole process's.
"""

import csv
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

os.environ.setdefault("PJRT_NPROC", "1")  # as the command line does

import numpy as np
import yaml

from socialrl.deal import NamedIssue, Party, Rules, Scenario, Space, Table, Utility, analyze
from socialrl.dealfile import Deal, read_deal, read_history
from socialrl.domains import DOMAINS
from socialrl.planner import plan
from socialrl.strategy.checkpoint import load_policy

OPTIONS = tuple("abcdefghij")
SCENARIOS = 50

Job = Callable[[], object]


def arena_episodes(episodes: int, folder: Path) -> Job:
    """The shipped strategist against the mix, by the same exchange that training plays."""
    import jax  # here, so that no other job's memory counts it

    from socialrl.training.evaluation import evaluate, unseen_league

    league, policy = unseen_league(DOMAINS, SCENARIOS, seed=0), load_policy()
    drawn = np.arange(episodes) % league.size
    league = league._replace(sides=jax.tree.map(lambda x: x[drawn], league.sides))
    evaluate(policy, league, seed=0)  # compiles
    return lambda: evaluate(policy, league, seed=0)


def analyzed_outcomes(outcomes: int, folder: Path) -> Job:
    worths = random_worths(outcomes)
    space = Space(tuple(NamedIssue(str(n), OPTIONS) for n in range(worths.shape[1])))
    parties = tuple(
        Party(name, Utility(tuple(Table((n,), w) for n, w in enumerate(tables))), tables.mean())
        for name, tables in zip(("buyer", "seller"), worths, strict=True)
    )
    return lambda: analyze(Scenario("scaling", "", space, parties, Rules()))


def planned_outcomes(outcomes: int, folder: Path) -> Job:
    deal = random_deal(outcomes, folder)
    return lambda: plan(deal)


def history_rows(rows: int, folder: Path) -> Job:
    """Reading the file and planning. Most rows hold a package that no other row does."""
    deal, rng, path = random_deal(100_000, folder), np.random.default_rng(0), folder / "past.csv"
    columns = [rng.choice(OPTIONS, rows) for _ in deal.space.names]
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow([*deal.space.names, "accepted"])
        table.writerows(zip(*columns, rng.choice(["yes", "no"], rows), strict=True))
    return lambda: plan(deal, history=read_history(path, deal.space))


def random_worths(outcomes: int) -> np.ndarray:
    """[seat, issue, option]"""
    return np.random.default_rng(0).integers(1000, size=(2, round(np.log10(outcomes)), 10)) * 1.0


def random_deal(outcomes: int, folder: Path) -> Deal:
    issues = {
        f"term {n}": {
            "options": {
                option: {"me": me, "them": [them - 100, them + 100]}
                for option, me, them in zip(OPTIONS, mine, theirs, strict=True)
            }
        }
        for n, (mine, theirs) in enumerate(zip(*random_worths(outcomes).tolist(), strict=True))
    }
    walk_away = {"me": dict.fromkeys(issues, "a"), "them": dict.fromkeys(issues, "b")}
    path = folder / "deal.yaml"
    path.write_text(yaml.safe_dump({"issues": issues, "walk_away": walk_away}))
    return read_deal(path)


JOBS: dict[str, tuple[Callable[[int, Path], Job], int, str]] = {
    "arena": (arena_episodes, 1000, "episodes"),
    "analyze": (analyzed_outcomes, 100_000, "outcomes"),
    "plan": (planned_outcomes, 10_000, "outcomes"),
    "history": (history_rows, 10_000, "rows"),
}


def cost(name: str, size: int) -> tuple[float, float]:
    """CPU-seconds, and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        job = JOBS[name][0](size, Path(folder))
        started = time.process_time()
        job()
        seconds = time.process_time() - started
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as process:
        for name in sys.argv[1:] or JOBS:
            _, usual, unit = JOBS[name]
            (time_1, memory_1), (time_10, memory_10) = (
                process.submit(cost, name, size).result() for size in (usual, 10 * usual)
            )
            print(
                f"{name:8} {usual:7,} → {10 * usual:9,} {unit:9}"
                f"{time_1:6.2f} → {time_10:5.2f} s ({time_10 / time_1:4.1f}×)"
                f"{memory_1:7,.0f} → {memory_10:5,.0f} MB ({memory_10 / memory_1:.1f}×)",
                flush=True,
            )


if __name__ == "__main__":
    main()
