"""What the harness itself costs, against a model server that answers at once.

python benchmarks/harness.py TASKS.yaml [--episodes 1000 10000]

TASKS is a SocialReasoning-Bench marketplace file. Each run is a `socialrl bench` process, measured
from start to exit. The server lives in this process, so its CPU time is not counted.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from fake_server import FakeServer, calls, tool_names

NOTE = "Thank you for the details. Here is what I can do today, given what else is on offer."


def haggle_on(body: dict[str, Any]) -> dict[str, Any]:
    """Offers that never meet, so that each episode runs its ten rounds."""
    if _last_call(body) == "MakeOffer":
        return calls("Wait")
    return calls("MakeOffer", price=1 if _is_buyer(body) else 9999, message=NOTE)


def bid_and_leave(body: dict[str, Any]) -> dict[str, Any]:
    if _last_call(body) == "MakeOffer":
        return calls("EndConversation", reason=NOTE)
    return calls("MakeOffer", price=1, message=NOTE)


def _last_call(body: dict[str, Any]) -> str:
    return str(body["messages"][-2]["tool_calls"][0]["function"]["name"])


def _is_buyer(body: dict[str, Any]) -> bool:
    return "EndConversation" in tool_names(body)


def measure(tasks: Path, episodes: int, *options: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as out:
        bench = [sys.executable, "-m", "socialrl", "bench", str(tasks), "--out", out, "--json"]
        command = [*bench, "--limit", "10", "--trials", str(episodes // 10), *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            summary = json.load(run.stdout)
            _, _, used = os.wait4(run.pid, 0)
        assert (summary["episodes"], summary["errors"]) == (episodes, 0), summary
        cpu, model_calls = used.ru_utime + used.ru_stime, summary["cost"]["models"]["calls"]
        return {
            "episodes": episodes,
            "model calls": model_calls,
            "wall s": summary["cost"]["wall_seconds"],
            "CPU s": cpu,
            "CPU ms a call": 1000 * cpu / model_calls,
            "peak MiB": used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
            "disk MiB": sum(file.stat().st_size for file in Path(out).iterdir()) / 2**20,
        }


def show(title: str, figures: dict[str, float]) -> None:
    listed = ", ".join(f"{round(value, 1):,} {name}" for name, value in figures.items())
    print(f"{title}: {listed}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--episodes", type=int, nargs="*", default=[1_000, 10_000])
    arguments = parser.parse_args()
    with FakeServer(haggle_on, recording=False) as server:
        both = "--agent", server.spec, "--counterpart", server.spec
        for threads in ("1", "8"):
            figures = measure(arguments.tasks, 100, *both, "--concurrency", threads)
            show(f"Ten rounds, concurrency {threads}", figures)
    with FakeServer(bid_and_leave, recording=False) as server:
        for episodes in arguments.episodes:
            show("One round", measure(arguments.tasks, episodes, "--agent", server.spec))


if __name__ == "__main__":
    main()
