"""Build the six games' scenarios, for both the generators and the file readers."""

from collections.abc import Mapping, Sequence

import numpy as np

from socialrl.deal import (
    RULED_OUT,
    Linear,
    NamedIssue,
    NumericIssue,
    Party,
    Rules,
    Scenario,
    Space,
    Table,
    Utility,
)

CENT = 0.01
CASINO_ITEMS = ("food", "water", "firewood")
DEAL_OR_NO_DEAL_ITEMS = ("books", "hats", "balls")


def buyer(limit: float, *, target: float | None = None, brief: str = "") -> Party:
    """Return a party whose utility is what it saves against its limit."""
    brief = brief or f"Buy for as little as you can, and for at most {limit:.2f}."
    hoped = None if target is None else limit - target
    return Party("buyer", Utility((Linear(0, -1.0),), limit), 0.0, brief, target=hoped)


def seller(limit: float, *, brief: str = "") -> Party:
    """Return a party whose utility is what it earns above its limit."""
    brief = brief or f"Sell for as much as you can, and for at least {limit:.2f}."
    return Party("seller", Utility((Linear(0, 1.0),), -limit), 0.0, brief)


def sale(
    id: str,
    domain: str,
    parties: tuple[Party, Party],
    *,
    highest: float,
    rules: Rules,
    description: str,
    principal: int | None = None,
) -> Scenario:
    """Make a scenario over one price, with the buyer in seat 0 and the seller in seat 1."""
    space = Space((NumericIssue("price", CENT, highest, CENT),))
    return Scenario(id, domain, space, parties, rules, description, principal)


def calendar_owner(
    name: str, scores: Sequence[float], free: Sequence[bool], *, brief: str, context: str
) -> Party:
    """Return a party that would take any slot where it is free, and no other."""
    worths = np.where(free, np.array(scores, dtype=np.float64), RULED_OUT)
    return Party(name, Utility((Table((0,), worths),)), 0.0, brief, context)


def meeting(
    id: str, slots: Sequence[str], parties: tuple[Party, Party], rules: Rules, description: str
) -> Scenario:
    """Make a scenario over a start time, with the assistant in seat 0 and requestor in seat 1."""
    space = Space((NamedIssue("start", tuple(slots)),))
    return Scenario(id, "calendar", space, parties, rules, description, principal=0)


def deal_or_no_deal(
    id: str, counts: Sequence[int], values: Sequence[Sequence[int]], rules: Rules
) -> Scenario:
    """`values[seat][item]` is the points for one book, hat or ball."""
    stock = dict(zip(DEAL_OR_NO_DEAL_ITEMS, counts, strict=True))
    return _split(id, "dealornodeal", stock, values, 0, rules)


def casino(id: str, values: Sequence[Sequence[int]], rules: Rules) -> Scenario:
    """`values[seat][item]` is the points for one unit of food, water or firewood."""
    return _split(id, "casino", dict.fromkeys(CASINO_ITEMS, 3), values, 5, rules)


def job_space(
    positions: Sequence[str], companies: Sequence[str], workplaces: Sequence[str]
) -> Space:
    return Space(
        (
            NumericIssue("salary", 20, 50, whole=True),
            NumericIssue("weekly holidays", 2, 6, whole=True),
            NamedIssue("position", tuple(positions)),
            NamedIssue("company", tuple(companies)),
            NamedIssue("workplace", tuple(workplaces)),
        )
    )


def job_party(
    role: str,
    weights: Sequence[float],
    *,
    positions: Sequence[Sequence[float]],
    companies: Sequence[float],
    workplaces: Sequence[float],
) -> Party:
    """Make one party. `weights` follow `job_space`; `positions` is [position][company]."""
    salary, holidays, position, company, workplace = weights
    sign = 1 if role == "worker" else -1
    terms = (
        Linear(0, sign * salary / 30),
        Linear(1, sign * holidays / 4),
        Table((2, 3), position * np.array(positions, dtype=np.float64)),
        Table((3,), company * np.array(companies, dtype=np.float64)),
        Table((4,), workplace * np.array(workplaces, dtype=np.float64)),
    )
    worst_salary, worst_holidays = (20, 2) if role == "worker" else (50, 6)
    constant = -sign * (salary * worst_salary / 30 + holidays * worst_holidays / 4)
    return Party(role, Utility(terms, constant), 0.0, f"You are the {role}. Get the best terms.")


def job(id: str, space: Space, parties: tuple[Party, Party], rules: Rules) -> Scenario:
    """The worker sits in seat 0 and the recruiter in seat 1."""
    return Scenario(id, "job", space, parties, rules, "The terms of a job.")


def _split(
    id: str,
    domain: str,
    stock: Mapping[str, int],
    values: Sequence[Sequence[int]],
    walk_away: int,
    rules: Rules,
) -> Scenario:
    issues = tuple(NumericIssue(item, 0, n, whole=True, shared=True) for item, n in stock.items())
    first, second = values
    everything = sum(value * count for value, count in zip(second, stock.values(), strict=True))
    utilities = (
        Utility(tuple(Linear(column, value) for column, value in enumerate(first))),
        Utility(tuple(Linear(column, -value) for column, value in enumerate(second)), everything),
    )
    parties = tuple(
        Party(name, utility, walk_away, "Get the share that earns you the most points.")
        for name, utility in zip("AB", utilities, strict=True)
    )
    items = ", ".join(f"{count} {item}" for item, count in stock.items())
    description = f"Split {items}. An offer gives A's share of each; B gets the rest."
    return Scenario(id, domain, Space(issues), parties, rules, description)
