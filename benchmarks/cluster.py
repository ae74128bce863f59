"""How `socialrl bench` grows with ten times the episodes, and what a local cluster adds.

python benchmarks/cluster.py [--limit 40]

The strategist meets scripted:mix on `--limit` scenarios of each domain, then on ten times as many.
The system's CPU time is of the whole tree of processes, and its peak memory is of the largest.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from typing import Any


def measure(limit: int, *options: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        bench = [sys.executable, "-m", "socialrl", "bench", "--out", out, "--json"]
        command = [*bench, "--limit", str(limit), *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            summary = json.load(run.stdout)
            _, _, used = os.wait4(run.pid, 0)
    cost, peak = summary.pop("cost"), used.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
    print(
        f"{summary['episodes']:,} episodes {' '.join(options) or 'in one process'}: "
        f"{cost['wall_seconds']:.0f} s, {used.ru_utime + used.ru_stime:.1f} CPU s by the system "
        f"and {cost['cpu_seconds']:.1f} by the run, {peak:.0f} MiB",
        flush=True,
    )
    return summary | {"run": None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, default=40)
    limit = parser.parse_args().limit
    measure(limit)
    print("Equal results:", measure(10 * limit) == measure(10 * limit, "--cluster", "local"))


if __name__ == "__main__":
    main()
