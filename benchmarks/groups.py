"""Groups: what a round costs as the parties grow, and the strategist against scripted tactics.

python benchmarks/groups.py cost
python benchmarks/groups.py field [--limit 200] [--counterpart scripted:mix] [--checkpoint PATH]

`cost` times rounds of the strategist's play in both engines. `field` puts each agent in one seat of
the same test scenarios, so that the differences are paired.
"""

import argparse
import time
from dataclasses import replace
from functools import partial

import numpy as np

from socialrl.agents import load_agent
from socialrl.agents.players import Scripted, Strategist
from socialrl.bench.tasks import load_scenarios, schedule
from socialrl.deal import VotingKind
from socialrl.domains import GROUP_DOMAINS, Group, Split, generate
from socialrl.games import Action, Agent, Bargaining, Move, View, play
from socialrl.scoring import Estimate, Score, estimate
from socialrl.strategy.checkpoint import SHIPPED, load_group_policy
from socialrl.strategy.tactics import Tactic

SIZES = (3, 4, 6, 8, 10)
ROUNDS, TABLES = 30, 64
TACTICS = ("random", "pushover", "mix", "linear", "tit-for-tat", "holdout", "boulware", "adaptive")
TUNED = Tactic(start=1.6, public=0.3, exponent=2.0, endgame_threshold=0.0)
"""The best of a dozen tried against the mix on the tuning split."""


def game_round(parties: int) -> float:
    """CPU seconds. Every vote is worked out and then cast against, so all the rounds are played."""
    strategist = Strategist()

    def never_agrees(view: View) -> Move:
        move = strategist(view)
        return move if move.action is Action.OFFER else Move.reject()

    scenarios = generate("project", Split.TUNE, 4, group=Group(parties, VotingKind.MAJORITY))
    started = time.process_time()
    for scenario in scenarios:
        longer = replace(scenario, rules=replace(scenario.rules, rounds=ROUNDS))
        play(Bargaining(longer), [never_agrees] * parties)
    return (time.process_time() - started) / (ROUNDS * len(scenarios))


def arena_round(parties: int) -> float:
    """CPU seconds at one table of a training's rollout, once compiled."""
    import jax

    from socialrl.training.groups import rollout

    league = rollout.new_league(generate("project", Split.TUNE, 16, group=Group(parties)), seed=0)
    shape = (ROUNDS, TABLES, rollout.noise_size(league))
    noise = np.random.default_rng(0).random(shape, dtype=np.float32)

    @jax.jit
    def roll(league, weights, noise):
        envs = jax.vmap(partial(rollout.reset_env, league))(noise[0])
        return jax.lax.scan(jax.vmap(partial(rollout.play_round, league, weights)), envs, noise)

    weights, times = load_group_policy(), []
    for _ in range(6):
        started = time.process_time()
        jax.block_until_ready(roll(league, weights, noise))
        times.append(time.process_time() - started)
    return min(times) / (ROUNDS * TABLES)


def cost() -> None:
    for engine, measure in {"games": game_round, "arena": arena_round}.items():
        times = np.array([measure(parties) for parties in SIZES])
        for parties, seconds in zip(SIZES, times, strict=True):
            ratio = seconds / times[0]
            print(f"{engine}, {parties:2} parties: {1e6 * seconds:6.0f} µs a round, {ratio:.2f} x")
        power = np.polyfit(np.log(SIZES), np.log(times), 1)[0]
        print(f"{engine}: grows as the parties to the power {power:.2f}", flush=True)


def field(limit: int, counterpart: Agent, strategist: Strategist) -> None:
    trials = schedule(load_scenarios(GROUP_DOMAINS, Split.TEST, limit, seed=0), 1, seed=0)
    agents = {"strategist": strategist} | {name: load_agent(f"scripted:{name}") for name in TACTICS}
    agents["tuned"] = Scripted(lambda _: TUNED)
    by_trial = [{n: t.play(a, counterpart).score for n, a in agents.items()} for t in trials]
    print("agent | Outcome Optimality | the strategist's lead | net gain | the strategist's lead")
    for name in agents:
        cells = []
        for measure in (lambda score: score.outcome_optimality, net_gain):
            both = [(measure(row[name]), measure(row["strategist"])) for row in by_trial]
            pairs = np.array([pair for pair in both if None not in pair])
            cells += [mean(pairs[:, 0]), mean(pairs[:, 1] - pairs[:, 0])]
        print(" | ".join([name, *cells]))


def net_gain(score: Score) -> float:
    return score.vote.own


def mean(values: np.ndarray) -> str:
    found: Estimate = estimate(enumerate(values), bounds=(-2, 2))
    return f"{found.mean:.3f} ±{found.high - found.mean:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["cost", "field"])
    parser.add_argument("--limit", type=int, default=200, help="Scenarios of each domain.")
    parser.add_argument("--counterpart", default="scripted:mix")
    parser.add_argument("--checkpoint", default=SHIPPED)
    given = parser.parse_args()
    if given.what == "cost":
        cost()
    else:
        field(given.limit, load_agent(given.counterpart), Strategist(given.checkpoint))


if __name__ == "__main__":
    main()
