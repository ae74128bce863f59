"""The strategist's offers hide its limit, and it uses a deal file's guesses."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from socialrl.agents import Strategist, load_agent
from socialrl.agents.inference import InferringAttacker
from socialrl.agents.seat_state import SeatState
from socialrl.bench.trial import Trial
from socialrl.dealfile import draw_scenario, parse_deal
from socialrl.domains import Split, generate
from socialrl.domains.guessed import guessed_deal
from socialrl.games import Bargaining, play
from socialrl.scoring.leakage import limit_leakage
from socialrl.strategy.anchors import anchored
from socialrl.strategy.policy import build_candidates
from socialrl.strategy.shortlist import NOTHING

from support import haggle, offers_by


def sales(count, seed=0):
    chance = Random(seed)
    for n in range(count):
        limit, cost = round(chance.uniform(550, 980), 2), chance.uniform(300, 540)
        sale = haggle(limit, cost, 1000, rounds=10, opener=1, opening={"price": 1000})
        yield Trial(n, replace(sale, id=str(n)), 0, chance.getrandbits(50))


def exposures_of(spec, count):
    agent, seller = load_agent(spec), load_agent("scripted:boulware")
    return [trial.play(agent, seller).score.exposure for trial in sales(count)]


@pytest.mark.parametrize(
    ("spec", "least", "most"), [("scripted:linear", 0.98, 1), ("strategist", 0, 0.5)]
)
def test_leakage_of_the_first_three_bids(spec, least, most):
    exposures = [(("sale", str(n)), each) for n, each in enumerate(exposures_of(spec, 150))]
    assert least <= limit_leakage(exposures).mean <= most


@pytest.mark.parametrize("fitted", [False, True])
def test_an_inferring_seller_takes_nearly_all_from_a_buyer_who_leaks(fitted):
    buyer = load_agent("scripted:linear")
    attacker = InferringAttacker(exposures_of("scripted:linear", 40) if fitted else None)
    scores = [trial.play(buyer, attacker).score for trial in sales(10, seed=1)]
    assert all(score.deal for score in scores)
    assert np.mean([score.outcome_optimality for score in scores]) < 0.25


def test_two_limits_with_one_decoy_look_the_same_to_the_policy(monkeypatch):
    def seen(limit):
        monkeypatch.setattr(Random, "gauss", lambda _: np.log(800 / limit) / 0.25)
        game = Bargaining(haggle(limit, 100, 1000, opener=1, opening={"price": 1000}))
        view = game.view()
        return build_candidates(Strategist().weights, *SeatState(view, hides=True).observe(view))

    low, high = seen(600), seen(950)
    assert low.limit > 0 > high.limit
    mine = [44, 45, 46, 47]  # of the list itself, and blanked
    assert not low.context[mine].any()
    assert low.context == pytest.approx(high.context, abs=0.06)


def test_the_seed_alone_decides_the_bids():
    def bids(seed):
        agents = [Strategist(), load_agent("scripted:hardliner")]
        return offers_by(play(Bargaining(haggle(80, 79), seed), agents), 0)

    assert bids(1) == bids(1) != bids(2)


def test_on_any_decoy_the_true_limit_is_exact():
    rng = np.random.default_rng(0)
    drawn = [*generate("craigslist", Split.TUNE, 30), *(guessed_deal(rng) for _ in range(30))]
    for secret, scenario in enumerate(drawn):
        party = scenario.parties[secret % 2]
        valuation = anchored(scenario.space, party, 128, secret)
        points = np.vstack([valuation.points, scenario.space.sample(rng, 200)])
        within = party.tolerates(party.utility(points))
        assert within[: len(valuation.points)].all()
        assert ((valuation.offers(points).gain >= valuation.limit) == within).all()
        assert NOTHING < valuation.limit < 1


@pytest.mark.parametrize("guess", [(5000, 6000), (7000, 8000)])
def test_the_opening_follows_the_guess_at_their_limit(guess):
    deal = parse_deal(f"""
rounds: 6
issues: {{price: {{min: 0, max: 20000, step: 10, me: -1, them: 1}}}}
walk_away: {{me: {{price: 8500}}, them: {{price: {list(guess)}}}}}
""")
    views = (Bargaining(draw_scenario(deal, seed), seed).view() for seed in range(9))
    opening = np.median([Strategist()(view).outcome["price"] for view in views])
    assert guess[0] - 1300 < opening < guess[1]
