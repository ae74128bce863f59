"""Purchase histories from a process that is unlike the planner's model.

A vendor's deepest discount is a Beta draw, scaled by a skewed factor for each sale. Buyers win a
random share of it, sellers refuse openings that leave them too little of it, and some final offers
that would pay. A few rows are mistyped.
"""

from dataclasses import dataclass, replace

import numpy as np

from socialrl.dealfile import Deal, PastOffer, parse_deal
from socialrl.planner.history import learn_from

LIST_PRICE = 10_000
DEAL = parse_deal("""
title: A server
list_price: 10000
issues:
  price: {min: 4900, max: 10000, step: 20, me: -1, them: 1}
walk_away:
  me: {price: 9800}
  them: {price: [5500, 8000, 10000]}
""")
KINDS = ("final", "opening", "unmarked final", "unmarked opening", "paid")


@dataclass(frozen=True)
class Sample:
    deal: Deal
    history: list[PastOffer]
    limit: float
    """The true limit of this deal's counterpart."""


def draw_sample(seed: int, kind: str, rows: int = 100, vendors: int = 5) -> Sample:
    rng = np.random.default_rng(seed)
    market = rng.uniform(0.06, 0.3)
    usual = 0.6 * rng.beta(20 * market / 0.6, 20 * (1 - market / 0.6), vendors)
    vendor = np.r_[0, rng.integers(vendors, size=rows)]
    deepest = usual[vendor] * rng.gamma(40, 1 / 40, rows + 1)
    limit, deepest, vendor = LIST_PRICE * (1 - deepest[0]), deepest[1:], vendor[1:]
    asked = rng.uniform(0, 2 * market, rows)
    if kind == "paid":
        asked, accepted = deepest * rng.beta(5, 2, rows), np.ones(rows, bool)
    elif kind.endswith("final"):
        accepted = (asked < deepest) & (rng.random(rows) < 0.85)
    else:
        accepted = (asked < deepest * rng.uniform(0.4, 1, rows)) & (rng.random(rows) < 0.6)
    listed = LIST_PRICE * rng.lognormal(0, 0.6, rows)
    prices = listed * (1 - asked) * np.where(rng.random(rows) < 0.02, 0.7, 1)
    stage = kind if kind in ("final", "opening") else None
    history = [
        PastOffer({"price": price}, bool(yes), list_price=full, vendor=f"V{who}", stage=stage)
        for price, yes, full, who in zip(prices, accepted, listed, vendor, strict=True)
    ]
    return Sample(replace(DEAL, counterpart="V0"), history, limit)


def limits(deal: Deal, history: list[PastOffer]) -> np.ndarray:
    """Return the 10th, 50th and 90th percentiles of the first guess, after learning."""
    rng = np.random.default_rng(0)
    own = rng.random((4000, len(deal.guesses)))
    learned = learn_from(deal, history, own, rng) if history else own
    return np.quantile(deal.guesses[0].at(learned[:, 0]), [0.1, 0.5, 0.9])
