"""A domain of one's own: a shop's lease. Each side cares more than the other about something.

From this folder: socialrl bench python:own_domain:lease
"""

import numpy as np

from socialrl.deal import (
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

RENT, YEARS, REPAIRS = range(3)  # a term names its issues by their places in the space
SPACE = Space(
    (
        NumericIssue("rent", 1000, 3000, step=25),
        NumericIssue("years", 1, 5, whole=True),
        NamedIssue("repairs", ("tenant pays", "shared", "landlord pays")),
    )
)
LANDLORDS_SHARE = np.array([0.0, 0.5, 1.0])


def lease(rng: np.random.Generator) -> Scenario:
    """Worths are in euros a month."""
    tenants_terms = (
        Linear(RENT, -1.0),
        Linear(YEARS, -rng.uniform(0, 80)),
        Table((REPAIRS,), rng.uniform(50, 300) * LANDLORDS_SHARE),
    )
    landlords_terms = (
        Linear(RENT, 1.0),
        Linear(YEARS, rng.uniform(0, 80)),
        Table((REPAIRS,), -rng.uniform(50, 300) * LANDLORDS_SHARE),
    )
    budget, other_offer = rng.uniform(1800, 2800), rng.uniform(1200, 2000)
    tenant = Party("tenant", Utility(tenants_terms, budget), 0.0, "Rent on the best terms.")
    landlord = Party("landlord", Utility(landlords_terms), other_offer, "Let on the best terms.")
    rules = Rules(rounds=int(rng.integers(6, 21)), opener=int(rng.integers(2)))
    return Scenario("lease", "lease", SPACE, (tenant, landlord), rules, "The lease of a shop.")
