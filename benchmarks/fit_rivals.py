"""Fit the shipped population of rivals to the games that `record_rivals.py` wrote.

python benchmarks/fit_rivals.py GAMES.jsonl [--out FILE]
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
from record_rivals import RIVALS, scenarios

from socialrl.deal import Rules
from socialrl.games import Event, Move
from socialrl.strategy.checkpoint import SHIPPED_RIVALS, save_fitted
from socialrl.strategy.fitted import new_population
from socialrl.training.fitting.examples import Game, examples_of
from socialrl.training.fitting.learning import accuracy, learn

STEPS = 16_000


def games_in(file: Path) -> Iterator[Game]:
    for played in map(json.loads, file.read_text().splitlines()):
        scenario, opener = scenarios()[played["scenario"]], played["opener"]
        rules = Rules(2 * played["steps"] - 1, opener, claims=False)  # the last offer is unanswered
        moves = [Move.offer(offer) for offer in played["offers"][: rules.rounds]]
        is_over = len(moves) == rules.rounds
        moves.append(
            Move.accept() if played["deal"] else Move.reject() if is_over else Move.walk_away()
        )
        events = [Event(n + 1, (opener + n) % 2, move) for n, move in enumerate(moves)]
        for seat, name in enumerate(played["agents"]):
            if name in RIVALS:
                party, agent = scenario.parties[seat], list(RIVALS).index(name)
                yield Game(scenario.space, party, rules, events, seat, scenario.id, agent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", type=Path)
    parser.add_argument("--out", type=Path, default=SHIPPED_RIVALS)
    given = parser.parse_args()
    games = list(games_in(given.games))
    examples = examples_of(games)
    assert examples is not None
    fold = np.array([int(game.scenario.rpartition("/")[2]) % 20 for game in games])[examples.game]
    training, validation, test = map(examples.take, (fold > 1, fold == 1, fold == 0))
    start = new_population(np.random.default_rng(0), len(RIVALS))
    weights = learn(start, training, validation, STEPS, seed=0)
    save_fitted(given.out, weights, {"agents": list(RIVALS)})
    print(f"{len(RIVALS)} agents, {len(games):,} seats, {len(examples.move):,} decisions")
    print(json.dumps(asdict(accuracy(weights, training, test)), indent=1))


if __name__ == "__main__":
    main()
