"""Draw scenarios and counterparts from the seed alone, so that a resumed run is the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from socialrl.bench.tasks import load_scenarios, schedule, with_rules
from socialrl.bench.trial import Trial
from socialrl.deal import Scenario
from socialrl.domains import Split, generate, is_domain
from socialrl.games import derive_seed


@dataclass(frozen=True)
class Match:
    domain: str
    """The domain's name in the recipe, which may be the path of a task file."""
    trial: Trial
    counterpart: str


def draw_matches(
    domains: Sequence[str],
    counterparts: Mapping[str, object],
    seed: int,
    split: Split = Split.TRAIN,
    most_rounds: int | None = None,
) -> list[Match]:
    """Draw one match on a fresh scenario for each entry of `domains`."""
    matches = []
    for number, domain in enumerate(domains):
        rng = Random(derive_seed(seed, number))
        scenario, spec = _draw_scenario(domain, split, rng), rng.choice(list(counterparts))
        if most_rounds is not None:
            scenario = with_rules(scenario, min(most_rounds, scenario.rules.rounds), None)
        seat = getattr(counterparts[spec], "faces_seat", rng.randrange(len(scenario.parties)))
        (trial,) = schedule([scenario], 1, rng.getrandbits(32), fixed_seat=seat)
        matches.append(Match(domain, trial, spec))
    return matches


def held_out_matches(
    domains: Sequence[str], spec: str, counterpart: object, count: int, seed: int
) -> list[Match]:
    """Return the same episodes that `socialrl bench DOMAIN --limit COUNT` plays."""
    seat = getattr(counterpart, "faces_seat", None)
    matches = []
    for domain in domains:
        scenarios = load_scenarios([domain], Split.TEST, count, seed, run_code=True)
        matches += [Match(domain, t, spec) for t in schedule(scenarios, 1, seed, fixed_seat=seat)]
    return matches


def round_robin(domains: Sequence[str], count: int, start: int = 0) -> list[str]:
    return [domains[number % len(domains)] for number in range(start, start + count)]


def _draw_scenario(domain: str, split: Split, rng: Random) -> Scenario:
    if is_domain(domain):
        return generate(domain, split, 1, rng.getrandbits(48))[0]
    return rng.choice(_scenarios_in(domain))


@lru_cache(maxsize=64)
def _scenarios_in(path: str) -> list[Scenario]:
    return load_scenarios([path], Split.TRAIN, limit=None, seed=0)
