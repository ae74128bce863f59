"""How long a group's plan takes, beside a two-sided one. Run: python benchmarks/group_plans.py"""

import random
import time
from pathlib import Path

import yaml

from socialrl import Deal, GroupDeal, parse_group, plan, read_deal

JOB_OFFER = Path(__file__).resolve().parents[1] / "examples" / "deals" / "job-offer.yaml"


def treasury(parties: int) -> GroupDeal:
    """Eight shares in hundredths, with a guess at each one's worth to every other holder."""
    chance, others = random.Random(parties), [f"holder {n}" for n in range(1, parties)]

    def worths() -> dict[str, object]:
        lows = {name: chance.randrange(70) for name in others}
        return {"me": chance.randrange(100)} | {name: [low, low + 30] for name, low in lows.items()}

    holders = {name: {"weight": chance.randint(8, 15), "turnout": "70%"} for name in others}
    deal = {
        "parties": {"me": {"weight": 10}} | holders,
        "voting": {"threshold": "2/3", "quorum": "60%"},
        "rounds": 2 * parties,
        "budget": {"total": 100, "step": 1, "shares": {f"use {n}": worths() for n in range(8)}},
        "walk_away": {"me": {"worth": 4000}, "them": {"worth": [4000, 6000]}},
    }
    return parse_group(yaml.safe_dump(deal, sort_keys=False))


def seconds(deal: Deal | GroupDeal) -> float:
    start = time.process_time()
    plan(deal)
    return time.process_time() - start


if __name__ == "__main__":
    peer = seconds(read_deal(JOB_OFFER))
    print(f"the two-sided job offer: {peer:.1f} CPU-seconds")
    for count in (3, 5, 10):
        taken = seconds(treasury(count))
        print(f"{count} parties: {taken:.1f} CPU-seconds, {taken / peer:.2f} times as long")
