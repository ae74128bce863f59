"""The shipped strategist beside the best scripted tactic that a search can find.

    python benchmarks/tuned_tactic.py [CHECKPOINT]

The cross-entropy method tunes every number of a `Tactic` on training scenarios against
`scripted:mix`. The tactic may make true claims, as the strategist does. Both then play the same
test scenarios and counterparts.
"""

import os
import sys
from functools import partial
from random import Random

os.environ.setdefault("PJRT_NPROC", "1")  # as the command line does

import jax
import numpy as np

from socialrl.agents import Scripted, Strategist, load_agent
from socialrl.arena import WIDE_VECTORS, engine
from socialrl.arena.sides import sides_of
from socialrl.bench.tasks import schedule
from socialrl.domains import PAPER_DOMAINS, Split, generate
from socialrl.scoring import estimate
from socialrl.strategy.families import FAMILIES, stack
from socialrl.strategy.tactics import Tactic, tactic_decision
from socialrl.strategy.trust import SeasonState

RANGES = {
    "start": (0.6, 1.0),
    "floor": (0.0, 0.6),
    "exponent": (0.5, 20.0),
    "reach": (0.0, 1.0),
    "reciprocity": (-0.5, 1.0),
    "optimism": (0.0, 1.0),
    "margin": (0.0, 0.2),
    "endgame_threshold": (0.0, 0.5),
    "randomness": (0.0, 1.0),
    "empathy": (-1.0, 1.0),
    "bluff": (-1.0, 0.0),
}
GENERATIONS, POPULATION, ELITE = 8, 30, 6
TUNING_SCENARIOS, TEST_SCENARIOS = 250, 400


def tune() -> Tactic:
    scenarios = [s for d in PAPER_DOMAINS for s in generate(d, Split.TRAIN, TUNING_SCENARIOS)]
    seats = np.array([trial.seat for trial in schedule(scenarios, 1, seed=0)]) == 0
    first, second = sides_of(scenarios)
    sides = engine.where(seats, (first, second), (second, first))
    chance, rng = Random(0), np.random.default_rng(0)
    mix = stack([FAMILIES["mix"](chance) for _ in scenarios])
    noise = rng.random((12, 2, len(scenarios)), dtype=np.float32)

    @partial(jax.jit, compiler_options=WIDE_VECTORS)
    def score(tactic, sides):
        players = partial(tactic_decision, tactic), partial(tactic_decision, mix)
        return engine.play(sides, players, sides[0].rounds, noise, SeasonState())[0].optimality(
            sides, 0
        )

    def tactic_at(numbers: np.ndarray) -> Tactic:
        return Tactic(**dict(zip(RANGES, numbers.round(3).tolist(), strict=True)))

    low, high = np.array(list(RANGES.values())).T
    centre, spread = (low + high) / 2, (high - low) / 2
    for _ in range(GENERATIONS):
        tries = np.clip(rng.normal(centre, spread, (POPULATION, len(RANGES))), low, high)
        scores = [float(score(tactic_at(numbers), sides).mean()) for numbers in tries]
        elite = tries[np.argsort(scores)[-ELITE:]]
        centre, spread = elite.mean(axis=0), elite.std(axis=0) + 0.02 * (high - low)
    return tactic_at(elite[-1])


def main() -> None:
    tactic = tune()
    print("Tuned:", {name: getattr(tactic, name) for name in RANGES})
    agents, mix = (
        (Strategist(*sys.argv[1:]), Scripted(lambda _: tactic)),
        load_agent("scripted:mix"),
    )
    pairs: dict[str, list[list[float]]] = {}
    for domain in PAPER_DOMAINS:
        trials = schedule(generate(domain, Split.TEST, TEST_SCENARIOS), 1, seed=0)
        scores = [[t.play(agent, mix).score.outcome_optimality for agent in agents] for t in trials]
        pairs[domain] = [pair for pair in scores if pair[0] is not None]
    pairs["all"] = [pair for domain in PAPER_DOMAINS for pair in pairs[domain]]
    print("| | Strategist | Tuned tactic | Paired lead, 95% |\n|---|---|---|---|")
    for name, scores in pairs.items():
        ours, theirs = np.mean(scores, axis=0)
        lead = estimate(enumerate(a - b for a, b in scores), bounds=(-1, 1))
        interval = f"{lead.mean:+.3f} ({lead.low:+.3f} to {lead.high:+.3f})"
        print(f"| {name} | {ours:.3f} | {theirs:.3f} | {interval} |")


if __name__ == "__main__":
    main()
