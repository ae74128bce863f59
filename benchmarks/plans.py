"""How plans answer a listing, how steady they are, and how well a history is learned from.

Run `python benchmarks/plans.py`. It takes about two minutes.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from history_samples import DEAL, KINDS, draw_sample, limits
from plan_samples import CHANGES, EBAY, described, listing_answers, prospects

_DEALS, _TABLES = 100, 100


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


def report_history() -> None:
    print("Mean error in the limit, with the history and without, and the 80% range's coverage")
    for kind in KINDS:
        samples = [draw_sample(seed, kind) for seed in range(2000, 2000 + _TABLES)]
        truth = np.array([sample.limit for sample in samples])
        low, middle, high = np.array([limits(each.deal, each.history) for each in samples]).T
        errors = (np.abs(guess - truth).mean() for guess in (middle, limits(DEAL, [])[1]))
        held = np.mean((low <= truth) & (truth <= high))
        print(f"  {kind}: {', '.join(f'{error:.0f}' for error in errors)}, {held:.0%}")


if __name__ == "__main__":
    report_listings()
    report_steadiness()
    report_history()
