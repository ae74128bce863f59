"""The wall time and score of `socialrl train`, beside those of another commit.

Run `python benchmarks/training_time.py [COMMIT]` in a clone, on idle cores. Each side starts with
an empty compiler cache.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]


def train(source: Path, folder: Path) -> tuple[float, float]:
    paths = {"PYTHONPATH": source, "XDG_CACHE_HOME": folder}
    command = [sys.executable, "-m", "socialrl", "train", "--json", "--out", folder / "run"]
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | paths, capture_output=True, check=True)
    return time.perf_counter() - start, json.loads(done.stdout)["after"]["outcome_optimality"][
        "mean"
    ]


def main(commit: str = "1fd00b1") -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        ours, theirs = (
            train(ROOT / "src", folder / "ours"),
            train(folder / "src", folder / "theirs"),
        )
    for label, (seconds, score) in ("this tree", ours), (commit, theirs):
        print(f"{label}: {seconds:.0f} s, score {score:.3f}")
    print(f"Wall time, as a share of {commit}'s: {ours[0] / theirs[0]:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
