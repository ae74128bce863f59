"""Record competition agents under NegMAS, for `fit_rivals.py` to learn from.

    python benchmarks/record_rivals.py GAMES.jsonl [--games N] [--jobs N]

The scenarios are from the training split. The field of `negmas_field.py`, and agents that are built
on its members, are left out. One agent in six is held out to choose checkpoints by.
"""

import argparse
import inspect
import json
import random
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path

import negmas.sao
import negmas_genius_agents
import numpy as np
from pebble import ProcessPool

from socialrl.agents import load_agent
from socialrl.deal import Scenario
from socialrl.domains import Split, generate
from socialrl.integrations.negmas import AgentNegotiator
from socialrl.integrations.negmas.to_negmas import ToNegmas

_FIELD_AND_RELATIVES = ("AgentK", "KAgent", "Agent33", "MetaAgent", "TimeDependent")
_FROM_NEGMAS = ("CAB", "Hybrid", "NaiveTitForTat", "TopFraction", "Tough", "WAR")
_EVERY_AGENT = {
    name: kind
    for name, kind in inspect.getmembers(negmas_genius_agents, inspect.isclass)
    if issubclass(kind, negmas.sao.SAONegotiator)
    and name != "AgentF"
    and not name.startswith(_FIELD_AND_RELATIVES)
}
HELD_OUT = {name: _EVERY_AGENT[name] for name in list(_EVERY_AGENT)[3::6]}
RIVALS = {name: kind for name, kind in _EVERY_AGENT.items() if name not in HELD_OUT}
del RIVALS["SAGA"]  # it never returns from a small scenario
RIVALS |= {name: getattr(negmas.sao, f"{name}Negotiator") for name in _FROM_NEGMAS}
# Tough agents alone would never show how a rival answers a concession.
_PARTNERS = ("scripted:adaptive", "scripted:conceder", "scripted:conceder", "scripted:competitor")
_MOST_OUTCOMES = 400

our_agent = cache(load_agent)


@cache
def scenarios() -> list[Scenario]:
    drawn = generate("multi-issue", Split.TRAIN, 3000, seed=7)
    return [scenario for scenario in drawn if scenario.space.size <= _MOST_OUTCOMES]


def record(number: int) -> dict[str, object] | None:
    """Play one game. Its `agents` are by seat, and its `offers` alternate from the `opener`."""
    warnings.simplefilter("ignore")
    random.seed(number)
    np.random.seed(number)
    index, steps = random.randrange(len(scenarios())), random.randint(3, 25)
    scenario, opener = scenarios()[index], random.randrange(2)
    agents = [list(RIVALS)[number % len(RIVALS)], random.choice([*_PARTNERS, None, None])]
    agents[1] = agents[1] or random.choice(list(RIVALS))
    random.shuffle(agents)
    translation = ToNegmas(scenario.space)
    mechanism = negmas.sao.SAOMechanism(outcome_space=translation.outcome_space, n_steps=steps)
    for seat in (opener, 1 - opener):
        name = agents[seat]
        player = RIVALS[name]() if name in RIVALS else AgentNegotiator(our_agent(name), seed=number)
        mechanism.add(player, ufun=translation.ufun(scenario.parties[seat]))
    state = mechanism.run()
    if state.has_error:
        return None
    return {
        "scenario": index,
        "steps": steps,
        "opener": opener,
        "agents": agents,
        "offers": [translation.ours(offer) for offer in mechanism.offers if offer is not None],
        "deal": state.agreement is not None,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path)
    parser.add_argument("--games", type=int, default=14_000)
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    given = parser.parse_args()
    scenarios()  # once, before the workers are forked
    with ProcessPool(given.jobs) as pool, given.out.open("w") as file:
        for future in [pool.schedule(record, [n], timeout=3) for n in range(given.games)]:
            with suppress(Exception):  # a few agents fail or hang now and then
                if game := future.result():
                    print(json.dumps(game), file=file, flush=True)


if __name__ == "__main__":
    main()
