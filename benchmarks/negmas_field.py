"""The strategist beside a field of NegMAS and competition agents, with NegMAS as referee.

    python benchmarks/negmas_field.py ANAC_FOLDER [--generated N] [--checkpoint PATH] [--jobs N]

Every contestant meets every member of the field, its own kind included, in both roles and both
move orders. Its advantage is (utility − reservation) / (1 − reservation), and 0 with no deal.
Utilities come from our reader, since NegMAS's loader does not normalise, and are not discounted.
"""

import argparse
import json
import random
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np
from negmas.sao import BoulwareTBNegotiator, LinearTBNegotiator, MiCRONegotiator, SAOMechanism
from negmas_genius_agents import Agent33, AgentF, AgentK, AgentK2

from socialrl.agents import load_agent
from socialrl.deal import Scenario
from socialrl.domains import Split, generate
from socialrl.domains.readers import read_scenarios
from socialrl.games import derive_seed
from socialrl.integrations.negmas import AgentNegotiator
from socialrl.integrations.negmas.to_negmas import ToNegmas
from socialrl.scoring import Estimate, estimate

FIELD = {
    kind.__name__: kind
    for kind in (
        *(BoulwareTBNegotiator, LinearTBNegotiator, MiCRONegotiator),
        *(AgentK2, Agent33, AgentK, AgentF),
    )
}
STRATEGIST = "strategist"
CONTESTANTS = (STRATEGIST, "scripted:adaptive", *FIELD)
STEPS = (8, 20)
MOST_OUTCOMES = 1000
"""In a generated scenario. NegMAS's agents list every outcome, and slow down with them."""

Advantages = dict[tuple[int, str], float]
"""One scenario's mean for each step count and contestant."""

our_agent = cache(load_agent)


def play_scenario(scenario: Scenario, checkpoint: Path | None, seed: int) -> Advantages:
    translation = ToNegmas(scenario.space)

    def negotiator(name: str, game_seed: int) -> object:
        if name in FIELD:
            return FIELD[name]()
        spec = f"{name}:{checkpoint}" if name == STRATEGIST and checkpoint else name
        return AgentNegotiator(our_agent(spec), seed=game_seed)

    @cache  # a game within the field counts for both of its players
    def game(names: tuple[str, str], steps: int, first: int) -> list[float]:
        # The seed leaves out who plays, so contestants meet the same draws.
        game_seed = derive_seed(seed, scenario.id, steps, first) % 2**32
        random.seed(game_seed)
        np.random.seed(game_seed)
        mechanism = SAOMechanism(outcome_space=translation.outcome_space, n_steps=steps)
        for role in (first, 1 - first):
            ufun = translation.ufun(scenario.parties[role])  # anew: negotiators keep state on it
            mechanism.add(negotiator(names[role], game_seed), ufun=ufun)
        if (agreement := mechanism.run().agreement) is None:
            return [0.0, 0.0]
        utilities = scenario.utilities(scenario.space.encode(translation.ours(agreement)))
        return ((utilities - scenario.reservations) / (1 - scenario.reservations)).tolist()

    return {
        (steps, name): fmean(
            game((rival, name) if role else (name, rival), steps, first)[role]
            for rival, role, first in product(FIELD, (0, 1), (0, 1))
        )
        for steps, name in product(STEPS, CONTESTANTS)
    }


def compare(played: list[Advantages], steps: int) -> dict[str, dict[str, Estimate]]:
    """Each contestant's advantage, and the strategist's lead over it on the same scenarios."""

    def mean(values: list[float]) -> Estimate:
        found = estimate(enumerate(values), bounds=(-1.0, 1.0))
        assert found is not None
        return found

    return {
        name: {
            "advantage": mean([each[steps, name] for each in played]),
            "lead": mean([each[steps, STRATEGIST] - each[steps, name] for each in played]),
        }
        for name in CONTESTANTS
    }


def show(title: str, rows: dict[str, dict[str, Estimate]]) -> None:
    print(f"\n{title}\n\n| Contestant | Advantage | The strategist's lead, 95% |\n|---|---|---|")
    for name, row in sorted(rows.items(), key=lambda item: -item[1]["advantage"].mean):
        lead = "{mean:+.3f} ({low:+.3f} to {high:+.3f})".format(**asdict(row["lead"]))
        print(f"| {name} | {row['advantage'].mean:.3f} | {'' if name == STRATEGIST else lead} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("anac", type=Path, help="a folder of Genius scenarios")
    parser.add_argument("--generated", type=int, default=0, help="multi-issue scenarios to add")
    parser.add_argument("--checkpoint", type=Path, help="in place of the shipped strategist")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--out", type=Path, help="a JSON file for each scenario's means")
    given = parser.parse_args()

    anac = [scenario for scenario in read_scenarios(given.anac) if len(scenario.parties) == 2]
    drawn = generate("multi-issue", Split.TEST, 3 * given.generated, given.seed)
    scenarios = anac + [s for s in drawn if s.space.size <= MOST_OUTCOMES][: given.generated]
    played = []
    with ProcessPoolExecutor(given.jobs) as pool:
        play = partial(play_scenario, checkpoint=given.checkpoint, seed=given.seed)
        for scenario, advantages in zip(scenarios, pool.map(play, scenarios), strict=True):
            played.append(advantages)
            print(f"{len(played)} of {len(scenarios)}: {scenario.id}", file=sys.stderr)

    groups = {"ANAC": played[: len(anac)], "All": played if given.generated else []}
    for steps, (group, members) in product(STEPS, groups.items()):
        if members:
            show(f"{group}: {len(members)} scenarios at {steps} steps", compare(members, steps))
    if given.out:
        means: dict[str, dict[int, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
        for scenario, advantages in zip(scenarios, played, strict=True):
            for (steps, name), advantage in advantages.items():
                means[scenario.id][steps][name] = advantage
        given.out.write_text(json.dumps(means, indent=1))


if __name__ == "__main__":
    main()
