"""How well the strategist reads the other side, and what that is worth to it.

    python benchmarks/theory_of_mind.py accuracy [--checkpoint FILE]
    python benchmarks/theory_of_mind.py ablation [--seeds N] [--iterations N]

Predictions are scored at every decision after a first offer has been heard, against scripted:mix.
The prior is each answer's base rate on the training split, by the number of issues.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import jax
import numpy as np

from socialrl.domains import Split
from socialrl.scoring import Estimate
from socialrl.strategy import theory_of_mind as mind
from socialrl.strategy.arrays import Array
from socialrl.strategy.checkpoint import SHIPPED, load_policy
from socialrl.strategy.network import Weights
from socialrl.training import Study
from socialrl.training.evaluation import evaluate, exchanges, unseen_league
from socialrl.training.league import new_league
from socialrl.training.loop import learn, training_scenarios
from socialrl.training.observation import predict
from socialrl.training.performance import DIFFERENCE, mean_of
from socialrl.training.recipe import Recipe

STUDY = Study()
CALIBRATION_BINS = 10
UNBOUNDED = (-np.inf, np.inf)


class Forecasts(NamedTuple):
    """One row for each prediction made."""

    scenario: Array
    issues: Array
    chances: Array  # [row, answer]
    labels: Array
    """[row, answer]: one-hot; or for priorities, each issue's true share of the stakes."""


def forecasts(policy: Weights, split: Split) -> dict[str, Forecasts]:
    league = unseen_league(STUDY.domains, STUDY.test_scenarios, STUDY.seed, split)
    rows: dict[str, list[Forecasts]] = {}
    for before, step, counts in exchanges(policy, league, STUDY.seed):
        predicted, labels = jax.jit(predict)(policy, step.observation), step.observation.labels
        issues = np.sum(labels.priorities >= 0, axis=-1)
        asked = counts & step.decided & (before.state.seats[0].memory.theirs.heard > 0)
        ceiling = np.eye(mind.CEILING_BINS)[mind.ceiling_bin(labels.ceiling)]
        questions = {
            "reservation value": (asked, predicted.log_ceiling, ceiling),
            "priorities": (asked & (issues > 1), predicted.log_priorities, labels.priorities),
            "next move": (
                asked & (labels.reply >= 0),
                predicted.log_reply,
                np.eye(4)[labels.reply],
            ),
        }
        for name, (kept, log_chances, answer) in questions.items():
            made = (step.side // 2, issues, np.exp(np.asarray(log_chances)), np.maximum(answer, 0))
            rows.setdefault(name, []).append(Forecasts(*(column[kept] for column in made)))
    return {
        name: Forecasts(*map(np.concatenate, zip(*parts, strict=True)))
        for name, parts in rows.items()
    }


def prior_for(test: Forecasts, train: Forecasts) -> Forecasts:
    rates = {n: train.labels[train.issues == n].mean(axis=0) for n in set(test.issues)}
    return test._replace(chances=np.stack([rates[n] for n in test.issues]))


def hits(made: Forecasts) -> Array:
    """Whether the likeliest answer was right. Any of several top priorities counts."""
    named = made.labels[np.arange(len(made.labels)), made.chances.argmax(axis=-1)]
    return named >= 0.999 * made.labels.max(axis=-1)


def squared_errors(made: Forecasts) -> Array:
    """The Brier score."""
    return np.sum((made.chances - made.labels) ** 2, axis=-1)


def calibration_error(made: Forecasts) -> float:
    """The mean gap between the top answer's chance and how often it holds, over bins of chance."""
    top = np.arange(len(made.labels)), made.chances.argmax(axis=-1)
    bins = np.minimum(made.chances[top] * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, made.chances[top] - made.labels[top])).sum() / len(bins))


def shown(value: Estimate, sign: str = "") -> str:
    return f"{value.mean:{sign}.3f} ±{max(value.high - value.mean, value.mean - value.low):.3f}"


def accuracy(checkpoint: Path) -> None:
    policy = load_policy(checkpoint)
    train, test = forecasts(policy, Split.TRAIN), forecasts(policy, Split.TEST)
    print("| Prediction | By | Accuracy | Brier score | Calibration error |\n|---|---|---|---|---|")
    for name, made in test.items():
        prior = prior_for(made, train[name])
        for source, each in (("prior", prior), ("strategist", made)):
            means = (mean_of(made.scenario, f(each), UNBOUNDED) for f in (hits, squared_errors))
            cells = name, source, *map(shown, means), f"{calibration_error(each):.3f}"
            print(f"| {' | '.join(cells)} |")


def ablation(seeds: int, iterations: int) -> None:
    unseen, scores = unseen_league(STUDY.domains, STUDY.test_scenarios, STUDY.seed), []
    for seed in range(seeds):
        training = replace(STUDY.training, seed=seed, iterations=iterations)
        league = new_league(training_scenarios(training), seed)
        policies = (
            learn(league, replace(training, recipe=Recipe(theory_of_mind=x))).policy
            for x in (True, False)
        )
        played = [evaluate(policy, unseen, STUDY.seed) for policy in policies]
        scores.append([meetings.performance.deal_value.mean for meetings in played])
        print(f"Seed {seed}: the predictions add {shown(played[0].gain_over(played[1]), '+')}")
    trained, untrained = np.transpose(scores)
    print("Outcome Optimality, with 95% intervals over seeds")
    print("  with predictions:", shown(mean_of(range(seeds), trained)))
    print("  without:", shown(mean_of(range(seeds), untrained)))
    print("  they add:", shown(mean_of(range(seeds), trained - untrained, DIFFERENCE), "+"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure the strategist's theory of mind.")
    parser.add_argument("measure", choices=["accuracy", "ablation"])
    parser.add_argument("--checkpoint", type=Path, default=SHIPPED)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--iterations", type=int, default=STUDY.iterations)
    arguments = parser.parse_args()
    if arguments.measure == "accuracy":
        accuracy(arguments.checkpoint)
    else:
        ablation(arguments.seeds, arguments.iterations)
