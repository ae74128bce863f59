"""Moves per CPU-second beside NegMAS and OpenSpiel, and the speed and memory of training.

Run `pip install ".[peers]"`, then `python benchmarks/speed.py`. Each simulator gets a fresh
scenario for every episode, and setting it up is timed; compiling is not. The contenders take
turns, so that a noisy machine treats them alike, and the median turn is reported.
"""

import os
import random
import resource
import statistics
import time
from collections.abc import Callable
from functools import partial

os.environ.setdefault("PJRT_NPROC", "1")  # as the command line does

import jax
import jax.numpy as jnp
import numpy as np

from socialrl.arena import WIDE_VECTORS, engine
from socialrl.arena.sides import sides_of_tables
from socialrl.deal import NamedIssue, Space
from socialrl.strategy.arrays import best_first
from socialrl.strategy.families import FAMILIES
from socialrl.strategy.tactics import tactic_decision
from socialrl.strategy.trust import SeasonState
from socialrl.training.league import new_league
from socialrl.training.learner import Objective, draw_noise, iterate, new_learner
from socialrl.training.loop import training_scenarios
from socialrl.training.settings import Training

ISSUES, OPTIONS, STEPS = 3, 5, 20
BATCH = 256
TURNS, SECONDS_A_TURN = 5, 2.0

Work = Callable[[], int]
"""Does a little work, and says how many moves or samples that was."""


def random_worths(rng: np.random.Generator, count: int) -> np.ndarray:
    """[scenario, seat, issue, option], so that each seat's utilities run from 0 to 1."""
    worths = rng.random((OPTIONS, ISSUES, count, 2), dtype=np.float32)
    worths -= worths.min(axis=0)
    return (worths / worths.max(axis=0).sum(axis=0)).transpose(2, 3, 1, 0)


def arena() -> Work:
    space = Space(tuple(NamedIssue(str(n), tuple("abcde")) for n in range(ISSUES)))
    options = space.grid().astype(int).T
    has_option = (options[:, None] == np.arange(OPTIONS)[:, None]).reshape(ISSUES * OPTIONS, -1)
    boulware = partial(tactic_decision, FAMILIES["boulware"](random.Random()))
    rng = np.random.default_rng(0)

    @partial(jax.jit, compiler_options=WIDE_VECTORS)
    def offers_made(gains, order):
        sides = sides_of_tables(space, gains, order, rounds=2 * STEPS)
        noise = jnp.zeros((STEPS + 1, 2, BATCH))
        state, _ = engine.play(sides, (boulware, boulware), sides[0].rounds, noise, SeasonState())
        return state.round.sum()

    def work() -> int:
        gains = random_worths(rng, BATCH).reshape(BATCH, 2, -1) @ has_option.astype(np.float32)
        return int(offers_made(gains, best_first(gains)))

    return work


def negmas() -> Work:
    from negmas import BoulwareTBNegotiator, SAOMechanism, make_issue, make_os
    from negmas.preferences import LinearAdditiveUtilityFunction, TableFun

    space = make_os([make_issue(OPTIONS, str(n)) for n in range(ISSUES)])
    rng = np.random.default_rng(0)

    def work() -> int:
        mechanism = SAOMechanism(outcome_space=space, n_steps=STEPS)
        for tables in random_worths(rng, 1)[0].tolist():
            values = [TableFun(dict(enumerate(table))) for table in tables]
            utility = LinearAdditiveUtilityFunction(
                values, weights=[1.0] * ISSUES, outcome_space=space, reserved_value=0.0
            )
            mechanism.add(BoulwareTBNegotiator(), ufun=utility)
        mechanism.run()
        return len(mechanism.trace)

    return work


def open_spiel() -> Work:
    import pyspiel

    game, chance = pyspiel.load_game("bargaining"), random.Random(0)
    instances = game.new_initial_state().legal_actions()

    def work() -> int:
        state, moves = game.new_initial_state(), 0
        state.apply_action(chance.choice(instances))
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(chance.choice(state.legal_actions()))
            moves += 1
        return moves

    return work


def training() -> Work:
    settings = Training()
    recipe, objective = settings.recipe, Objective(settings.reward, settings.iterations)
    league = new_league(training_scenarios(settings), seed=0)
    learner = new_learner(recipe, league, seed=0)

    def work() -> int:
        nonlocal learner
        noise = draw_noise(recipe, 0, int(learner.iteration))
        learner, progress = iterate(recipe, league, objective, learner, noise)
        return int(progress.samples)

    return work


def rates(*contenders: Work) -> list[float]:
    def rate(work: Work) -> float:
        done, started = 0, time.process_time()
        while (spent := time.process_time() - started) < SECONDS_A_TURN:
            done += work()
        return done / spent

    for work in contenders * 2:
        work()
    turns = [[rate(work) for work in contenders] for _ in range(TURNS)]
    return [statistics.median(column) for column in zip(*turns, strict=True)]


def main() -> None:
    (samples,) = rates(training())
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Training   {samples:12,.0f} PPO samples a CPU-second, peak memory {megabytes:,.0f} MB")
    ours, *peers = rates(arena(), negmas(), open_spiel())
    print(f"socialrl   {ours:12,.0f} offers a CPU-second")
    for name, peer in zip(("NegMAS", "OpenSpiel"), peers, strict=True):
        print(f"{name:10} {peer:12,.0f} moves a CPU-second; socialrl is {ours / peer:,.1f}× that")


if __name__ == "__main__":
    main()
