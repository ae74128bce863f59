"""Seeded scenarios in three splits that share no preferences.

A scenario's split follows from its preferences alone, so no seed, deadline or order of seats can
carry a test scenario into training.
"""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from functools import partial
from itertools import permutations

import numpy as np

from socialrl.deal import Scenario
from socialrl.domains import generators
from socialrl.domains.groups import Group, project, treasury
from socialrl.domains.own import OwnDomain, is_own, own_fingerprint
from socialrl.files import InputError
from socialrl.games import derive_seed

_GENERATORS: dict[str, Callable[[np.random.Generator], Scenario]] = {
    "marketplace": generators.marketplace,
    "calendar": generators.calendar,
    "dealornodeal": generators.deal_or_no_deal,
    "casino": generators.casino,
    "craigslist": generators.craigslist,
    "job": generators.job,
    "multi-issue": generators.multi_issue,
}
_GROUP_GENERATORS = {"treasury": treasury, "project": project}
DOMAINS = tuple(_GENERATORS)
"""The two-party domains."""
PAPER_DOMAINS = DOMAINS[:6]
GROUP_DOMAINS = tuple(_GROUP_GENERATORS)
ALL_DOMAINS = DOMAINS + GROUP_DOMAINS
_MOST_MISSES = 1000


class Split(StrEnum):
    TRAIN = "train"
    TUNE = "tune"
    TEST = "test"


def generate(
    domain: str, split: Split, count: int, seed: int = 0, group: Group | None = None
) -> list[Scenario]:
    """Return the first `count` scenarios of an endless, repeatable sequence."""
    draw = _generator(domain, group or Group())
    rng = np.random.default_rng(derive_seed(domain, split.value, seed))
    scenarios: list[Scenario] = []
    while len(scenarios) < count:
        draws = (draw(rng) for _ in range(_MOST_MISSES))
        drawn = next((each for each in draws if split_of(each) is split), None)
        if drawn is None:
            raise InputError(
                f"{domain}: none of {_MOST_MISSES:,} scenarios fell in the {split} split. Splits "
                "share no preferences, so draw more varied worths or reservation values."
            )
        scenarios.append(replace(drawn, id=f"{domain}/{split}/{seed}/{len(scenarios)}"))
    return scenarios


def is_domain(name: str) -> bool:
    """Tell a built-in or user-written domain from a task file."""
    return name in ALL_DOMAINS or is_own(name)


def is_for_groups(domain: str) -> bool:
    return OwnDomain(domain).is_group if is_own(domain) else domain in GROUP_DOMAINS


def split_of(scenario: Scenario) -> Split:
    if is_own(scenario.domain):
        number = own_fingerprint(scenario)
    else:
        number = _casino_number(scenario) if scenario.domain == "casino" else _fingerprint(scenario)
    return list(Split)[number % len(Split)]


def _generator(domain: str, group: Group) -> Callable[[np.random.Generator], Scenario]:
    if is_own(domain):
        return OwnDomain(domain)
    if domain not in ALL_DOMAINS:
        raise InputError(f"no domain is called {domain!r}: choose from {', '.join(ALL_DOMAINS)}")
    return _GENERATORS.get(domain) or partial(_GROUP_GENERATORS[domain], group=group)


def _fingerprint(scenario: Scenario) -> int:
    """Hash each party's gains at a few outcomes, ignoring the order of seats."""
    issues = scenario.space.issues
    corners = np.vstack([np.zeros(len(issues)), np.eye(len(issues))])
    steps = (corners * [issue.size - 1 for issue in issues]).astype(np.int64)
    points = np.stack([issue.at(steps[:, column]) for column, issue in enumerate(issues)], axis=1)
    if scenario.domain == "calendar":
        points = scenario.space.grid()
    worths = scenario.utilities(points)
    if scenario.domain == "dealornodeal":
        worths = np.abs(worths - worths[0])  # the seats see one split from opposite ends
    return derive_seed(sorted((np.round(worths, 6) + 0.0).T.tolist()))


def _casino_number(scenario: Scenario) -> int:
    """Number the 21 pairs of rankings so that each kind of conflict is split evenly."""
    worths = scenario.utilities(np.vstack([np.zeros(3), np.eye(3)]))
    pair = sorted(map(tuple, np.abs(worths[1:] - worths[0]).T.astype(int).tolist()))
    rankings = sorted(permutations(generators.CASINO_POINTS))
    pairs = [[a, b] for a in rankings for b in rankings if a <= b]
    alike = [other for other in pairs if _conflict(other) == _conflict(pair)]
    return alike.index(pair)


def _conflict(pair: list[tuple[int, ...]]) -> list[list[int]]:
    return sorted(sorted(points) for points in zip(*pair, strict=True))
