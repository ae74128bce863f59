"""How well a history finds a seller's limit, on tables from a process unlike the model.

Run `python benchmarks/history.py`.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import numpy as np

from history_samples import KINDS, draw_sample, limits

TABLES = 100


def main() -> None:
    print("rows hold | error by the guess | unnamed | named | bias | 80% range holds | its width")
    for kind in KINDS:
        samples = [draw_sample(seed, kind) for seed in range(TABLES)]
        truth = np.array([each.limit for each in samples])
        guessed = limits(samples[0].deal, [])[1]
        unnamed = [limits(replace(s.deal, counterpart=""), s.history)[1] for s in samples]
        low, named, high = np.array([limits(s.deal, s.history) for s in samples]).T
        errors = (f"{np.abs(each - truth).mean():,.0f}" for each in (guessed, unnamed, named))
        held = np.mean((low <= truth) & (truth <= high))
        bias, width = np.mean(named - truth), np.mean(high - low)
        print(kind, *errors, f"{bias:+.0f}", f"{held:.0%}", f"{width:,.0f}", sep=" | ")
    large = draw_sample(0, "unmarked final", rows=1000, vendors=30)
    start = time.process_time()
    limits(large.deal, large.history)
    print(f"1,000 rows and 30 vendors: {time.process_time() - start:.2f} s of CPU")


if __name__ == "__main__":
    main()
