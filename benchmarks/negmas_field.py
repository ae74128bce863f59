"""The strategist beside a field of NegMAS and competition agents, with NegMAS as referee.

    python benchmarks/negmas_field.py ANAC_FOLDER [--generated N] [--checkpoint PATH] [--jobs N]
    python benchmarks/negmas_field.py --held-out --generated N [--checkpoint PATH]

Every contestant meets every member of the field, its own kind included, in both roles and both
move orders. Its advantage is (utility − reservation) / (1 − reservation), and 0 with no deal.
Utilities come from our reader, since NegMAS's loader does not normalise, and are not discounted.

`--held-out` is for choosing a checkpoint: other rivals, on scenarios from the tuning split.
"""

import argparse
import random
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np
from negmas.sao import BoulwareTBNegotiator, LinearTBNegotiator, MiCRONegotiator, SAOMechanism
from negmas_genius_agents import Agent33, AgentF, AgentK, AgentK2
from record_rivals import HELD_OUT

from socialrl.agents import load_agent
from socialrl.deal import Scenario
from socialrl.domains import Split, generate
from socialrl.domains.readers import read_scenarios
from socialrl.games import derive_seed
from socialrl.integrations.negmas import AgentNegotiator
from socialrl.integrations.negmas.to_negmas import ToNegmas
from socialrl.scoring import estimate

FIELD = {
    kind.__name__: kind
    for kind in (
        *(BoulwareTBNegotiator, LinearTBNegotiator, MiCRONegotiator),
        *(AgentK2, Agent33, AgentK, AgentF),
    )
}
STRATEGIST, ADAPTIVE = "strategist", "scripted:adaptive"
STEPS = (8, 20)
MOST_OUTCOMES = 1000
"""In a generated scenario. NegMAS's agents list every outcome, and slow down with them."""

Advantages = dict[tuple[int, str, str], float]
"""One scenario's mean for each step count, contestant and rival."""

our_agent = cache(load_agent)


def play_scenario(
    scenario: Scenario,
    contestants: Sequence[str],
    rivals: Sequence[str],
    checkpoint: Path | None,
    seed: int,
) -> Advantages:
    translation = ToNegmas(scenario.space)

    def negotiator(name: str, game_seed: int) -> object:
        if kind := (FIELD | HELD_OUT).get(name):
            return kind()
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
        (steps, name, rival): fmean(
            game((rival, name) if role else (name, rival), steps, first)[role]
            for role, first in product((0, 1), (0, 1))
        )
        for steps, name, rival in product(STEPS, contestants, rivals)
    }


def lead(played: list[Advantages], steps: int, over: str, rivals: Sequence[str]) -> str:
    """Return the strategist's lead over a contestant, paired by scenario."""
    leads = (fmean(s[steps, STRATEGIST, r] - s[steps, over, r] for r in rivals) for s in played)
    found = estimate(enumerate(leads), bounds=(-1.0, 1.0))
    assert found is not None
    return f"{found.mean:+.3f} ±{found.high - found.mean:.3f}"


def show(
    columns: dict[str, tuple[list[Advantages], int]], others: list[str], rivals: list[str]
) -> None:
    rows = {
        "The strategist's advantage": [
            f"{fmean(s[steps, STRATEGIST, r] for s in played for r in rivals):.3f}"
            for played, steps in columns.values()
        ],
        **{f"Lead over `{o}`": [lead(*c, o, rivals) for c in columns.values()] for o in others},
        **{
            f"Over `{ADAPTIVE}`, against `{r}`": [lead(*c, ADAPTIVE, [r]) for c in columns.values()]
            for r in rivals
        },
    }
    for cells in (
        ["", *columns],
        ["---"] * (len(columns) + 1),
        *([n, *c] for n, c in rows.items()),
    ):
        print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("anac", type=Path, nargs="?", help="a folder of Genius scenarios")
    parser.add_argument("--generated", type=int, default=0, help="multi-issue scenarios to add")
    parser.add_argument("--held-out", action="store_true", help="meet the held-out rivals")
    parser.add_argument("--checkpoint", type=Path, help="in place of the shipped strategist")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    given = parser.parse_args()

    anac = [s for s in read_scenarios(given.anac) if not s.is_group] if given.anac else []
    split, rivals = (Split.TUNE, list(HELD_OUT)) if given.held_out else (Split.TEST, list(FIELD))
    others = [ADAPTIVE, *([] if given.held_out else FIELD)]
    drawn = generate("multi-issue", split, 3 * given.generated, given.seed)
    scenarios = anac + [s for s in drawn if s.space.size <= MOST_OUTCOMES][: given.generated]
    play = partial(
        play_scenario,
        contestants=[STRATEGIST, *others],
        rivals=rivals,
        checkpoint=given.checkpoint,
        seed=given.seed,
    )
    played = []
    with ProcessPoolExecutor(given.jobs) as pool:
        for scenario, advantages in zip(scenarios, pool.map(play, scenarios), strict=True):
            played.append(advantages)
            print(f"{len(played)} of {len(scenarios)}: {scenario.id}", file=sys.stderr)

    groups = {"ANAC": played[: len(anac)], "in all": played if given.generated else []}
    columns = {
        f"{len(members)} {group}, {steps} steps": (members, steps)
        for (group, members), steps in product(groups.items(), STEPS)
        if members
    }
    show(columns, others, rivals)


if __name__ == "__main__":
    main()
