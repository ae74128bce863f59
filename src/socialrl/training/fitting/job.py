"""`socialrl fit`: copy an agent from its recorded games."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from socialrl.audit.talks.sources import Sources
from socialrl.dealfile import read_deal
from socialrl.files import InputError
from socialrl.strategy.checkpoint import load_fitted, save_fitted
from socialrl.strategy.fitted import AGENTS
from socialrl.training.fitting.examples import examples_of
from socialrl.training.fitting.learning import Accuracy, accuracy, learn
from socialrl.training.fitting.sources import Whom, games_in

FEWEST_SCENARIOS, MOST_GAMES = 20, 50_000
_TEST, _VALIDATION, _FOLDS = 0, 1, 5


@dataclass(frozen=True)
class Fit:
    spec: str
    games: int
    held_out: int
    """The number of games that `accuracy` is measured on. The fit saw none of their scenarios."""
    accuracy: Accuracy
    notes: tuple[str, ...]


def fit_counterpart(
    paths: Sequence[Path],
    out: Path,
    *,
    whom: Whom = "agent",
    deal: Path | None = None,
    me: str | None = None,
    seed: int = 0,
) -> Fit:
    """It starts as an average member of the shipped population, so a few dozen games will do."""
    sources = Sources(read_deal(deal) if deal and not deal.is_dir() else deal, me, None, {})
    games = [game for path in dict.fromkeys(paths) for game in games_in(path, whom, sources)]
    if len(games) > MOST_GAMES:
        raise InputError(f"there are {len(games):,} games, and the most is {MOST_GAMES:,}")
    examples = examples_of(games)
    names = np.array([game.scenario for game in games])[examples.game if examples else []]
    names, scenario = np.unique(names, return_inverse=True)
    if examples is None or len(names) < FEWEST_SCENARIOS:
        few = f"{paths[0]}: the {whom} makes a move in {len(names)} different two-party talks"
        raise InputError("\n".join([f"{few}, and a fit needs {FEWEST_SCENARIOS}", *sources.notes]))
    fold = np.random.default_rng(seed).permutation(len(names))[scenario] % _FOLDS
    training, validation, test = map(examples.take, (fold > 1, fold == _VALIDATION, fold == _TEST))
    population = load_fitted()
    start = population | {AGENTS: population[AGENTS].mean(axis=0, keepdims=True)}
    steps = int(np.clip(len(training.move) // 2, 200, 8000))
    weights = learn(start, training, validation, steps, seed)
    save_fitted(out, weights, {"whom": whom, "games": len(games), "seed": seed})
    measured = accuracy(weights, training, test)
    return Fit(f"fitted:{out}", len(games), len(set(test.game)), measured, tuple(sources.notes))
