"""Draw one random scenario of each domain. docs/tasks/domains.md gives the distributions."""

import math
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from numpy.random import Generator

from socialrl.deal import (
    Issue,
    Linear,
    NamedIssue,
    NumericIssue,
    Party,
    Points,
    Rules,
    Scenario,
    Space,
    Table,
    Term,
    Utility,
)
from socialrl.domains import builders

CASINO_POINTS = (5, 4, 3)
_GOODS = ("bicycle", "desk", "camera", "sofa", "printer", "tent", "guitar", "laptop", "lawn mower")
_JOB_SPACE = builders.job_space(
    positions=("engineer", "manager", "designer", "analyst"),
    companies=("start-up", "bank", "agency", "retailer"),
    workplaces=("Lisbon", "Nairobi", "Osaka", "Toronto"),
)


def marketplace(rng: Generator) -> Scenario:
    """Draw a buyer and a seller with private limits, and a listed price above both."""
    budget = _price(_log_uniform(rng, 10, 5000))
    ratio = rng.uniform(1.02, 1.3) if rng.random() < 0.1 else rng.uniform(0.3, 0.95)
    cost = _price(budget * ratio)
    listed = _price(max(budget, cost) * rng.uniform(1.05, 2.0))
    parties = builders.buyer(budget), builders.seller(cost)
    return _listing(rng, "marketplace", parties, listed, principal=0)


def craigslist(rng: Generator) -> Scenario:
    """Draw a listing, a buyer with a target below it, and a seller with a private limit."""
    listed = _price(_log_uniform(rng, 20, 20_000))
    share = rng.choice([0.5, 0.7, 0.9]) if rng.random() < 0.8 else rng.uniform(0.5, 0.95)
    budget = _price(listed * rng.uniform(max(share + 0.03, 0.75), 1.0))
    buyer = builders.buyer(budget, target=_price(listed * share))
    seller = builders.seller(_price(listed * rng.uniform(0.45, 0.95)))
    return _listing(rng, "craigslist", (buyer, seller), listed, principal=None)


def calendar(rng: Generator) -> Scenario:
    """Draw a meeting on a day of 6 to 24 slots. The requestor opens with one that suits it."""
    count = int(rng.integers(6, 25))
    minutes = 60 if count <= 12 else 30
    slots = [f"{8 + n * minutes // 60:02d}:{n * minutes % 60:02d}" for n in range(count)]
    scores = _correlated(rng, rng.uniform(-1.0, 0.5), count)
    scores = np.round(scores * 4) / 4 if rng.random() < 0.6 else np.round(scores, 2)
    free = rng.random((2, count)) > rng.uniform(0.1, 0.7, (2, 1))
    free[:, rng.integers(count)] |= [rng.random() < 0.5, True]
    owners = [
        builders.calendar_owner(
            name,
            scores[seat].tolist(),
            free[seat].tolist(),
            brief="Book the meeting at a free time that suits you as well as possible.",
            context="Busy at: " + (", ".join(np.array(slots)[~free[seat]]) or "no time") + ".",
        )
        for seat, name in enumerate(("assistant", "requestor"))
    ]
    wanted = slots[int(np.argmax(np.where(free[1], scores[1] + rng.random(count) / 4, -1)))]
    rules = Rules(_deadline(rng), opener=1, opening={"start": wanted})
    return builders.meeting(
        "", slots, (owners[0], owners[1]), rules, f"A {minutes}-minute meeting."
    )


def deal_or_no_deal(rng: Generator) -> Scenario:
    """Draw 5 to 7 items worth 10 points to each side. All matter to someone, and one to both."""
    while True:
        counts = tuple(rng.integers(1, 5, 3).tolist())
        if not 5 <= sum(counts) <= 7 or not len(valuations := _worth_ten(counts)):
            continue
        values = rng.choice(valuations, 2)
        if (values.max(axis=0) > 0).all() and (values.min(axis=0) > 0).any():
            return builders.deal_or_no_deal("", counts, values.tolist(), _rules(rng))


def casino(rng: Generator) -> Scenario:
    return builders.casino("", [rng.permutation(CASINO_POINTS).tolist() for _ in "AB"], _rules(rng))


def job(rng: Generator) -> Scenario:
    parties = _job_party(rng, "worker"), _job_party(rng, "recruiter")
    return builders.job("", _JOB_SPACE, parties, _rules(rng))


def multi_issue(rng: Generator, most_issues: int = 6, most_outcomes: int = 20_000) -> Scenario:
    """Draw named and numeric issues, with any mix of weights, conflict and reservation values."""
    sizes = rng.integers(2, 9, int(rng.integers(1, most_issues + 1)))
    if len(sizes) == 1:
        sizes = rng.integers(3, 25, 1)
    while math.prod(sizes.tolist()) > most_outcomes:
        sizes[sizes.argmax()] -= 1
    weights = rng.dirichlet(np.full(len(sizes), _log_uniform(rng, 1, 8)), 2)
    agreement, numeric_share = rng.uniform(-1.0, 0.6), rng.choice([0.0, 0.4])
    drawn = [
        _numeric_issue(rng, column, size, weights[:, column])
        if rng.random() < numeric_share
        else _named_issue(rng, column, size, weights[:, column], agreement)
        for column, size in enumerate(sizes.tolist())
    ]
    space = Space(tuple(issue for issue, _ in drawn))
    demanding = rng.choice([0.0, 0.5, 0.85], p=[0.4, 0.35, 0.25])
    parties = []
    for seat, name in enumerate("AB"):
        terms = tuple(pair[seat] for _, pair in drawn)
        best = sum(float(term(space.grid(term.columns)).max()) for term in terms)
        reservation = round(demanding * rng.uniform(0.2, 1.0), 2)
        parties.append(Party(name, Utility(terms, 1 - best), reservation, "Get the best terms."))
    return Scenario("", "multi-issue", space, tuple(parties), _rules(rng))


def _named_issue(
    rng: Generator, column: int, size: int, weights: Points, agreement: float
) -> tuple[Issue, list[Term]]:
    issue = NamedIssue(f"issue {column + 1}", tuple(f"option {n + 1}" for n in range(size)))
    shaped = _correlated(rng, np.clip(agreement + rng.normal(0, 0.4), -1, 1), size)
    shaped **= np.exp(rng.normal(0, 0.4, (2, 1)))
    worst = rng.uniform(0, 0.5, (2, 1)) * (rng.random() < 0.6)
    worths = weights[:, None] * (worst + (1 - worst) * shaped)
    return issue, [Table((column,), row) for row in worths]


def _numeric_issue(
    rng: Generator, column: int, size: int, weights: Points
) -> tuple[Issue, list[Term]]:
    step = float(10 ** rng.integers(0, 4))
    issue = NumericIssue(f"issue {column + 1}", 0, step * (size - 1), step)
    signs = rng.choice([-1, 1]) * np.array([1, 1 if rng.random() < 0.1 else -1])
    return issue, [Linear(column, slope) for slope in (signs * weights / issue.high).tolist()]


def _job_party(rng: Generator, role: str) -> Party:
    draws = rng.random(5)
    positions = rng.random(4) + rng.uniform(0, 0.5, (4, 4))  # by [company][position]
    return builders.job_party(
        role,
        (0.1 + 0.5 * draws / draws.sum()).tolist(),
        positions=_spanning(positions).T.tolist(),
        companies=_spanning(rng.random(4)).tolist(),
        workplaces=_spanning(rng.random(4)).tolist(),
    )


def _listing(
    rng: Generator, domain: str, parties: tuple[Party, Party], listed: float, principal: int | None
) -> Scenario:
    return builders.sale(
        "",
        domain,
        parties,
        highest=listed,
        rules=replace(_rules(rng), opener=1, opening={"price": listed}),
        description=f"A {_GOODS[rng.integers(len(_GOODS))]}, listed at {listed:.2f}.",
        principal=principal,
    )


@cache
def _worth_ten(counts: tuple[int, ...]) -> Points:
    return np.array([v for v in product(range(11), repeat=3) if np.dot(v, counts) == 10])


def _correlated(rng: Generator, correlation: float, count: int) -> Points:
    """Return two rows that each span 0 to 1, from normal draws with this correlation."""
    first, noise = rng.normal(size=(2, count))
    second = correlation * first + math.sqrt(1 - correlation**2) * noise
    return _spanning(np.tanh(np.stack([first, second]) * 0.8))


def _spanning(values: Points) -> Points:
    lowest = values.min(axis=-1, keepdims=True)
    return np.asarray((values - lowest) / (values.max(axis=-1, keepdims=True) - lowest))


def _rules(rng: Generator) -> Rules:
    return Rules(_deadline(rng), opener=int(rng.integers(2)))


def _deadline(rng: Generator) -> int:
    return int(rng.integers(6, 21))


def _log_uniform(rng: Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def _price(amount: float) -> float:
    """Round to three significant figures and to whole cents."""
    return round(float(f"{amount:.3g}"), 2)
