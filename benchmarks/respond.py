"""How often the 95% intervals of `market respond` hold the truth, on simulated sellers.

Run `python benchmarks/respond.py [SELLERS [FIRST_SEED]]`.
"""

import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import numpy as np

from socialrl.market.respond import respond

from demand_samples import KNOWLEDGE, draw_sample


def measure(knowledge: str, seeds: range) -> dict[str, str]:
    held, errors = defaultdict(list), []
    for seed in seeds:
        sample = draw_sample(seed, knowledge)
        price = 1.05 * sample.today[0]
        response = respond(sample.history, [price])
        held["answered"].append(response.identified)
        if not response.identified:
            continue
        errors.append(abs(response.elasticity.mean / sample.elasticity - 1))
        pairs = {
            "elasticity": (response.elasticity, sample.elasticity),
            "sensitivity": (response.price_sensitivity, 1 / sample.demand.spread),
        }
        for answer, scenario in response.scenarios.items():
            change = sample.profit(sample.prices_after(price, answer)) - sample.profit(sample.today)
            pairs[answer] = scenario.asked[0].profit_change, change
        for name, (estimate, truth) in pairs.items():
            held[name].append(estimate.low <= truth <= estimate.high)
    shares = {name: f"{np.mean(each):.0%}" for name, each in held.items()}
    return shares | {"median error of elasticity": f"{np.median(errors):.1%}"}


def main(count: int = 100, first: int = 10_000) -> None:
    for number, knowledge in enumerate(KNOWLEDGE):
        start = first + number * count
        print(knowledge, measure(knowledge, range(start, start + count)))
    still = (draw_sample(first + n, "own sales", variation=0.001) for n in range(count))
    refused = np.mean([not respond(sample.history).identified for sample in still])
    print(f"prices that varied by 0.1%: says that it cannot tell in {refused:.0%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
