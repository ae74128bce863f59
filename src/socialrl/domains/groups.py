"""One random scenario of each domain for 3 to 10 parties. See docs/tasks/groups.md.

Preferences are drawn before the voting rule and whatever it is, so rules can be compared on them.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from socialrl.deal import (
    MAJORITY,
    UNANIMITY,
    Budget,
    Linear,
    NamedIssue,
    NumericIssue,
    Party,
    Points,
    Rules,
    Scenario,
    Space,
    Table,
    Utility,
    Voting,
    VotingKind,
)
from socialrl.deal.scenario import MOST_PARTIES
from socialrl.files import InputError

_FEWEST_PARTIES = 3
_MOST_PLANS = 600
_PROGRAMMES = ("development", "grants", "liquidity", "marketing", "security", "research")
_STAKEHOLDERS = (
    *("sponsor", "city", "contractor", "residents", "lender"),
    *("union", "regulator", "conservationists", "shopkeepers", "tenants"),
)
_DECISIONS = {
    "site": ("harbour", "old town", "ring road", "station", "riverside"),
    "scope": ("repair", "extension", "new building", "new quarter"),
    "schedule": ("fast track", "standard", "phased"),
    "funding": ("grant", "loan", "bond", "user fees"),
    "operator": ("public", "private", "cooperative"),
    "standard": ("basic", "low energy", "net zero"),
}


@dataclass(frozen=True)
class Group:
    """Settings for a group domain. A field left as None is drawn for each scenario."""

    parties: int | None = None
    voting: VotingKind | None = None

    def __post_init__(self) -> None:
        if self.parties is not None and not _FEWEST_PARTIES <= self.parties <= MOST_PARTIES:
            raise InputError(
                f"a group has {_FEWEST_PARTIES} to {MOST_PARTIES} parties, not {self.parties}"
            )
        if self.voting not in (None, *VotingKind):
            raise InputError(f"voting must be one of {', '.join(VotingKind)}, not {self.voting!r}")


def treasury(rng: Generator, group: Group) -> Scenario:
    """Draw token holders who divide a budget among programmes and a reserve."""
    count = _parties(rng, group)
    programmes, lots = ((3, 10), (4, 8))[rng.integers(2)]
    lot = int(rng.choice([5_000, 10_000, 25_000, 100_000]))
    budget, columns = lots * lot, tuple(range(programmes))
    names = rng.choice(_PROGRAMMES, programmes, replace=False).tolist()
    space = Space(tuple(NumericIssue(name, 0, budget, lot, whole=True) for name in names))
    liking = np.exp(rng.uniform(0.8, 1.6) * _in_camps(rng, count, programmes + 1))
    worths = np.round(liking / liking.max(axis=1, keepdims=True), 2)  # a token's worth in each use
    reservations = np.round(budget * worths.mean(axis=1) * rng.uniform(0.5, 0.95, count), -2)
    parties = []
    for seat, (*funded, kept) in enumerate(worths.tolist()):
        slopes = (Linear(column, round(worth - kept, 2)) for column, worth in enumerate(funded))
        utility = Utility((*slopes, Budget(columns, budget)), round(kept * budget))
        brief = "Steer the budget to the uses that are worth most to you."
        parties.append(Party(f"holder {seat + 1}", utility, float(reservations[seat]), brief))
    description = (
        f"Divide a treasury's budget of {budget} tokens. The amounts may add up to no more, and "
        "what is left goes to the reserve."
    )
    rules = _rules(rng, count, group, odds=(0.15, 0.25, 0.6), inequality=1.0, veto=0.35)
    return Scenario("", "treasury", space, tuple(parties), rules, description)


def project(rng: Generator, group: Group) -> Scenario:
    """Draw stakeholders who settle 3 to 5 decisions, and weigh them differently."""
    count = _parties(rng, group)
    names = rng.choice(list(_DECISIONS), rng.integers(3, 6), replace=False).tolist()
    while math.prod(len(_DECISIONS[name]) for name in names) > _MOST_PLANS:
        names.pop()
    space = Space(tuple(NamedIssue(name, _DECISIONS[name]) for name in names))
    sizes = [issue.size for issue in space.issues]
    preferences = np.split(_in_camps(rng, count, sum(sizes)), np.cumsum(sizes)[:-1], axis=1)
    stakes = 100 * rng.dirichlet(np.full(len(sizes), 1.5), count)
    tables = [
        np.round(stakes[:, [column]] * (t - t.min(axis=1)[:, None]) / np.ptp(t, axis=1)[:, None])
        for column, t in enumerate(preferences)
    ]
    average = sum(table.mean(axis=1) for table in tables)
    reservations = np.round(average * rng.uniform(0.4, 1.0, count)).tolist()
    parties = tuple(
        Party(
            name,
            Utility(tuple(Table((column,), table[seat]) for column, table in enumerate(tables))),
            reservations[seat],
            "Get the plan that earns you the most points.",
        )
        for seat, name in enumerate(rng.choice(_STAKEHOLDERS, count, replace=False).tolist())
    )
    rules = _rules(rng, count, group, odds=(0.3, 0.35, 0.35), inequality=0.5, veto=0.7)
    return Scenario("", "project", space, parties, rules, "The plan of a building project.")


def _parties(rng: Generator, group: Group) -> int:
    drawn = int(rng.integers(_FEWEST_PARTIES, MOST_PARTIES + 1))
    return group.parties or drawn


def _in_camps(rng: Generator, count: int, options: int) -> Points:
    """Draw [party, option] standard normal preferences, correlated within 2 or 3 camps."""
    camps, cohesion = rng.normal(size=(rng.integers(2, 4), options)), rng.uniform(0.2, 0.8)
    shared, own = camps[rng.integers(len(camps), size=count)], rng.normal(size=(count, options))
    return np.asarray(math.sqrt(cohesion) * shared + math.sqrt(1 - cohesion) * own)


def _rules(
    rng: Generator,
    count: int,
    group: Group,
    *,
    odds: tuple[float, float, float],
    inequality: float,
    veto: float,
) -> Rules:
    """Draw the rules. `odds` are for unanimity, majority and weighted votes.

    `veto` is the chance that a weighted vote has a veto.
    """
    while True:
        weights = np.ceil(10 * rng.lognormal(0, inequality, count))
        if 2 * weights.max() < weights.sum():  # or else one party decides alone
            break
    weighted = Voting(
        threshold=float(rng.choice([0.5, 0.5, 0.6, 2 / 3])),
        weights=tuple(weights.astype(int).tolist()),
        quorum=float(rng.choice([0.5, 0.6, 0.7, 0.8])),
        vetoes=(int(rng.integers(count)),) if rng.random() < veto else (),
    )
    rules = dict(zip(VotingKind, (UNANIMITY, MAJORITY, weighted), strict=True))
    drawn = list(VotingKind)[rng.choice(len(odds), p=odds)]
    rounds = int(rng.integers(count + 3, 3 * count + 1))
    return Rules(rounds, opener=int(rng.integers(count)), voting=rules[group.voting or drawn])
