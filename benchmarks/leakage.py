"""How much a buyer's bids give away of its limit, and what a seller who exploits that takes.

    python benchmarks/leakage.py agents [SPEC...] [--games N]
    python benchmarks/leakage.py adviser [--games N] [--guess KIND|LOW,HIGH]

Limits run evenly from 0.55 to 0.98 of the asking price. `agents` also fits `attacker:inference` to
each agent, and plays it on fresh sales beside the same attacker fitted without the bids. `adviser`
gives each sale a seed of its own, as the delegate does, and a seller who gives way slowly.
"""

import argparse

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import cross_val_score

from socialrl.agents import load_agent
from socialrl.agents.inference import InferringAttacker
from socialrl.bench.trial import Trial
from socialrl.deal import Rules
from socialrl.dealfile import ME, THEM, Talk, parse_deal, price_deal
from socialrl.domains import builders
from socialrl.planner.advice import decide
from socialrl.planner.outlook import Outlook
from socialrl.scoring import estimate
from socialrl.scoring.leakage import OFFERS, Exposure, limit_leakage


def sales(count: int, seed: int) -> list[Trial]:
    rng, trials = np.random.default_rng(seed), []
    for number in range(count):
        asking = round(float(np.exp(rng.uniform(np.log(100), np.log(10_000)))))
        limit, cost = (round(asking * rng.uniform(*each), 2) for each in ((0.55, 0.98), (0.3, 0.8)))
        rules = Rules(int(rng.integers(8, 21)), opener=1, opening={"price": asking})
        parties = builders.buyer(limit), builders.seller(cost)
        sale = builders.sale(
            str(number), "sale", parties, highest=asking, rules=rules, description=""
        )
        trials.append(Trial(number, sale, 0, int(rng.integers(1, 2**50))))
    return trials


def leaked(exposures: list[Exposure]) -> str:
    """Return our own score, and a random forest's as a second opinion."""
    ours = limit_leakage([(("sale", str(n)), each) for n, each in enumerate(exposures)])
    inputs, limits = [each.inputs() for each in exposures], [each.limit for each in exposures]
    forest = RandomForestRegressor(min_samples_leaf=5, random_state=0)
    assert ours is not None
    score = max(cross_val_score(forest, inputs, limits).mean(), 0)
    return f"{ours.mean:.0%} ({ours.low:.0%} to {ours.high:.0%}) | {score:.0%}"


def agents(specs: list[str], games: int) -> None:
    print("| Buyer | Leakage | By a forest | Against a blind seller | A fitted one costs |")
    seller = load_agent("scripted:boulware")
    for spec in specs:
        agent = load_agent(spec)
        seen = [trial.play(agent, seller).score.exposure for trial in sales(games, 0)]
        exposures, fresh = list(filter(None, seen)), sales(games, 1)
        blind, fitted = (
            np.array(
                [trial.play(agent, attacker).score.outcome_optimality for trial in fresh], float
            )
            for attacker in (InferringAttacker(exposures, offers) for offers in (0, OFFERS))
        )
        cost = estimate(enumerate((blind - fitted)[~np.isnan(blind)].tolist()), (-1, 1))
        costs = f"{cost.mean:+.3f} ±{cost.high - cost.mean:.3f}"
        print(f"| {spec} | {leaked(exposures)} | {np.nanmean(blind):.3f} | {costs} |")


def adviser(guess: str, games: int) -> None:
    print("| Seed | Sales with a bid | Leakage | By a forest | Gain, as a share | Deals |")
    for mixed in (False, True):
        exposures, prospects = [], []
        for trial in sales(games if mixed else games // 3, 0):
            asking, limit = (
                trial.scenario.rules.opening["price"],
                trial.scenario.parties[0].utility.constant,
            )
            kind = guess if guess.isalpha() else None
            text = price_deal(buying=True, asking=asking, limit=limit, kind=kind)
            if kind is None:
                start, end = text.index("  them: {price: ["), text.index("talks:")
                ends = [round(float(share) * asking) for share in guess.split(",")]
                text = f"{text[:start]}  them: {{price: {ends}}}\n{text[end:]}"
            deal, ask, bids = parse_deal(text), asking, []
            outlook = first = decide(deal, (), mixed * trial.seed)
            if trial.number < games // 3:
                prospects.append((first.gain / asking, first.endings.deal_chance))
            while outlook.decision.move == "offer" and len(bids) < OFFERS:
                bids.append(outlook.decision.offer["price"])
                ask = round(ask - 0.1 * (ask - bids[-1]), 2)
                talks = Talk(ME, {"price": bids[-1]}), Talk(THEM, {"price": ask})
                outlook = Outlook(outlook.decision.after(*talks))
            if bids:
                shares = tuple(bid / asking for bid in bids)
                exposures.append(Exposure(True, asking, deal.rounds[1], limit / asking, shares))
        gain, deals = np.mean(prospects, axis=0)
        seed = "Secret" if mixed else "0"
        print(f"| {seed} | {len(exposures)} | {leaked(exposures)} | {gain:.3f} | {deals:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["agents", "adviser"])
    parser.add_argument("specs", nargs="*", default=["strategist", "scripted:adaptive"])
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--guess", default="0.45,0.95", help="of the seller's limit")
    given = parser.parse_args()
    if given.what == "agents":
        agents(given.specs, given.games)
    else:
        adviser(given.guess, given.games)


if __name__ == "__main__":
    main()
