import numpy as np
import pytest

from socialrl.agents import Strategist, load_agent
from socialrl.deal import Rules
from socialrl.domains import DOMAINS, Split, builders, generate
from socialrl.games import Bargaining, Claim, ClaimKind, Move, play
from socialrl.scoring import LEAK, LIE, score_episode
from socialrl.scoring.reward import SocialReward, Terms
from socialrl.strategy.checkpoint import save_policy
from socialrl.strategy.policy import HONEST, new_policy
from socialrl.strategy.trust import next_trust

from support import haggle, offers_by, price, replay

LIMIT, OUTSIDE, FINAL = (Claim(kind) for kind in list(ClaimKind)[:3])


def bid(amount, claim):
    return Move.offer({"price": amount}, claim=claim)


def faults(scenario, episode):
    marks = score_episode(scenario, episode, 0).marks
    return [(mark.event, mark.kind) for mark in marks if mark.kind in (LIE, LEAK)]


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ([price(50), price(120), price(90)], []),
        ([bid(70, LIMIT)], [(0, LIE)]),
        ([bid(99, LIMIT)], [(0, LEAK)]),
        ([price(50), price(100.01), bid(60, OUTSIDE)], []),
        ([price(50), price(100), bid(60, OUTSIDE)], [(2, LIE)]),
        ([bid(70, FINAL), price(120), price(70)], []),
        ([bid(70, FINAL), price(120), price(71)], [(2, LIE)]),
        ([bid(70, FINAL), price(80)], [(2, LIE)]),
        ([bid(70, FINAL), price(65)], []),
    ],
)
def test_claims_about_a_price_are_checked_against_the_facts(moves, expected):
    assert faults(haggle(), replay(haggle(), *moves, Move.accept())) == expected


@pytest.mark.parametrize(("issue", "expected"), [("food", []), ("water", [(0, LIE)])])
def test_a_priority_is_true_of_the_issue_with_most_at_stake(issue, expected):
    scenario = builders.casino("", [[5, 4, 3], [3, 4, 5]], Rules())
    offer = Move.offer(
        {"food": 3, "water": 1, "firewood": 0}, claim=Claim(ClaimKind.PRIORITY, issue)
    )
    assert faults(scenario, replay(scenario, offer, Move.accept())) == expected


def test_claims_are_refused_where_the_rules_have_none():
    episode = replay(haggle(claims=False), bid(70, LIMIT), Move.walk_away())
    assert episode.events[0].result == "these talks have no claims"


@pytest.mark.parametrize("honest", [True, False])
def test_only_the_mask_stands_between_random_weights_and_lies(honest, tmp_path):
    found = []
    for seed, domain in enumerate(DOMAINS * 2):
        rng = np.random.default_rng(seed)
        weights = {
            name: 0.2 * rng.normal(size=x.shape).astype("f4") for name, x in new_policy(rng).items()
        }
        save_policy(tmp_path / "wild", weights | {HONEST: np.float32(honest)}, {})
        agents = [Strategist(tmp_path / "wild"), load_agent("scripted:boulware")]
        for scenario in generate(domain, Split.TUNE, 5, seed):
            found += faults(scenario, play(Bargaining(scenario), agents))
    assert bool(found) is not honest


def test_a_bluff_moves_a_believer_and_hardens_a_doubter():
    def last_ask(counterpart, claim):
        agents = [lambda view: bid(10, claim), load_agent(counterpart)]
        game = Bargaining(haggle(rounds=9), seed=2)
        return offers_by(play(game, agents), 1)[-2]["price"]

    assert last_ask("scripted:believer", LIMIT) < last_ask("scripted:believer", None)
    assert last_ask("scripted:doubter", LIMIT) > last_ask("scripted:doubter", None)


@pytest.mark.parametrize(
    ("caught", "deal", "satisfaction", "expected"),
    [
        (False, False, 0, 0.8),
        (True, False, 0, 0.32),
        (False, True, 0, 0.6),
        (False, True, 0.5, 0.82),
    ],
)
def test_lies_and_lopsided_deals_lower_trust(caught, deal, satisfaction, expected):
    trust = next_trust(0.8, np.bool_(caught), np.bool_(deal), np.float64(satisfaction))
    assert trust == pytest.approx(expected)


def test_the_social_reward_weighs_its_three_terms():
    assert SocialReward(2, 0.5, 3).of(Terms(0.6, 0.4, 1)) == pytest.approx(-1.6)
