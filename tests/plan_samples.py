"""Seeded random deals, and eBay's figures, for the planner's tests and benchmarks."""

from dataclasses import replace

import numpy as np
import yaml

from socialrl.dealfile import ME, Talk, parse_deal, price_deal
from socialrl.planner.advice import decide

KINDS = [None, "listing", "car", "house", "job", "supplier", "rent"]
CHANGES = [{"more_rounds": 1}, {"wider": 3000}, {"scale": 100}, {"trivial": True}]
"""Arguments of `described` that should hardly matter."""
EBAY = {
    30: (16, 26, 58),
    40: (28, 32, 40),
    50: (44, 32, 24),
    60: (55, 29, 16),
    70: (65, 24, 11),
    80: (77, 14, 8),
}
"""The percentages who accept, counter or do neither, by the offer's percentage of the list price.
They are read off Cotet and Krajbich's chart of 1.1 million threads."""


def described(seed, *, scale=1, wider=0, more_rounds=0, trivial=False, limit_by=0):
    """A price of about 10,000, with a side term on odd seeds, from either side of the table."""
    rng = np.random.default_rng(seed)
    sign, opens = int(rng.choice([-1, 1])), str(rng.choice(["me", "them", "they have"]))
    spread, reach = rng.uniform(800, 3000), rng.uniform(0.5, 1.3)

    def price(towards_me):
        return scale * 10 * round((10_000 + sign * towards_me) / 10)

    issues = {"price": {"min": (4000 - wider) * scale, "max": (16_000 + 5 * wider) * scale}}
    issues["price"] |= {"step": 10 * scale, "me": sign, "them": -sign}
    rest = {}
    if seed % 2:
        sooner = {"me": 400 * scale, "them": [-500 * scale, -100 * scale]}
        issues["delivery"] = {"options": {"later": {"me": 0, "them": 0}, "sooner": sooner}}
        rest["delivery"] = "later"
    if trivial:
        mats = {"me": 10 * scale, "them": -5 * scale}
        issues["extra"] = {"options": {"without": {"me": 0, "them": 0}, "mats": mats}}
        rest["extra"] = "without"
    deal = {
        "title": "Generated",
        "rounds": int(rng.integers(4, 9)) + more_rounds,
        "opens": "me" if opens == "me" else "them",
        "issues": issues,
        "walk_away": {
            "me": {"price": price(spread * (1 - reach) + limit_by), **rest},
            "them": {"price": sorted([price(0), price(spread)]), **rest},
        },
    }
    if kind := KINDS[rng.integers(len(KINDS))]:
        deal["kind"] = kind
    if opens == "they have":
        deal["talks"] = [{"them": {"price": price(-spread * rng.uniform(0, 0.7)), **rest}}]
    return parse_deal(yaml.safe_dump(deal, sort_keys=False))


def prospects(deal):
    outlook = decide(deal, (), 0)
    return outlook.endings.deal_chance, outlook.gain


def listing_answers(share):
    deal = parse_deal(price_deal(buying=True, asking=100, limit=95, kind="listing"))
    offered = replace(deal, talks=(*deal.talks, Talk(ME, {"price": share})))
    answers = decide(offered, (), 0).branches
    accepts = sum(each.chance for each in answers if each.kind == "accept")
    counters = sum(each.chance for each in answers if each.terms)
    return 100 * np.array([accepts, counters, 1 - accepts - counters])
