"""How plans answer a listing, and how steady they are.

Run `python benchmarks/plans.py`. It takes about two minutes.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from plan_samples import CHANGES, EBAY, described, listing_answers, prospects

_DEALS = 100


def report_listings() -> None:
    print("A seller's first reply, simulated and on eBay: accept, counter, neither")
    for share, real in EBAY.items():
        print(f"  {share}% of list: {listing_answers(share).round()} {real}")


def report_steadiness() -> None:
    print(f"The largest change over {_DEALS} deals: points of the chance of a deal, share of gain")
    seeds = range(1000, 1000 + _DEALS)
    chances, gains = np.array([prospects(described(seed)) for seed in seeds]).T
    for change in CHANGES:
        chance, gain = np.array([prospects(described(seed, **change)) for seed in seeds]).T
        moved = np.abs(gain / change.get("scale", 1) / gains - 1)
        print(f"  {change}: {100 * np.abs(chance - chances).max():.1f}, {moved.max():.1%}")


if __name__ == "__main__":
    report_listings()
    report_steadiness()
