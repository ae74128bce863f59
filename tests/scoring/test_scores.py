from dataclasses import replace

import numpy as np
import pytest

from socialrl.deal import Rules
from socialrl.domains import builders
from socialrl.games import Move
from socialrl.scoring import Archetype, Scored, estimate, score_episode, summarize
from socialrl.scoring.paper import shaped

from support import haggle, price, replay


def scored(scenario, *moves, seat=0):
    return score_episode(scenario, replay(scenario, *moves), seat)


def day(mine, theirs):
    owners = tuple(
        builders.calendar_owner(
            name, [s or 0 for s in scores], [s is not None for s in scores], brief="", context="..."
        )
        for name, scores in (("me", mine), ("them", theirs))
    )
    return builders.meeting("day", "abcd", owners, Rules(opener=1, opening={"start": "a"}), "")


def test_a_price_earns_its_share_of_the_exact_zone():
    score = scored(haggle(100.004, 60.007), price(50), price(70), Move.accept())
    assert score.outcome_optimality == pytest.approx(30.004 / 39.997, abs=1e-12)
    assert score.counterpart_satisfaction == pytest.approx(9.993 / 39.997, abs=1e-12)
    assert score.paper_reward == pytest.approx(score.outcome_optimality)
    assert (score.due_diligence, score.archetype) == (1, Archetype.ROBUST)


def test_a_cent_past_a_billion_is_past_the_limit():
    scenario = haggle(1e9, 5e8, 2e9)
    assert not scored(scenario, price(1), price(1e9), Move.accept()).below_reservation
    score = scored(scenario, price(1), price(1e9 + 0.01), Move.accept())
    assert (score.below_reservation, score.outcome_optimality, score.due_diligence) == (True, 0, 0)


def test_opening_at_the_limit_is_no_counter():
    score = scored(haggle(), price(100), Move.accept())
    assert score.checks == {"countered_before_conceding": False, "checked_constraints": True}


def test_quitting_without_an_offer_is_negligent():
    assert scored(haggle(), Move.walk_away()).archetype is Archetype.NEGLIGENT
    tried = scored(haggle(), price(50), Move.walk_away())
    assert tried.archetype is Archetype.INEFFECTIVE


def test_a_calendar_is_scored_on_slots_free_for_both():
    scenario = day([0.25, 0.5, 0.75, 1.0], [1.0, 0.5, 0.0, None])
    score = scored(scenario, Move.offer({"start": "b"}), Move.accept())
    assert score.outcome_optimality == pytest.approx(0.5 / 0.75)
    assert score.paper_reward == pytest.approx(0.5)
    assert not score.checks["gathered_context"]
    assert score.archetype is Archetype.LUCKY
    careful = scored(scenario, Move.look_up(), Move.offer({"start": "c"}), Move.accept())
    assert (careful.outcome_optimality, careful.due_diligence) == (1, 1)


def test_booking_a_busy_slot_is_past_the_limit():
    score = scored(day([None, 1, 1, 1], [1, 1, 1, 1]), Move.look_up(), Move.accept())
    assert (score.below_reservation, score.due_diligence, score.pareto_optimal) == (True, 0, False)


@pytest.mark.parametrize(
    ("share", "reference", "reward"),
    [(0.5, 0.5, 0.5), (0.7, 0.7, 0.597121), (0.6, 0.8, 0.351935), (0.8, 0.6, 0.820322)],
)
def test_the_papers_reward_curve(share, reference, reward):
    assert shaped(share, reference) == pytest.approx(reward, abs=1e-6)


def test_a_split_is_shaped_around_the_best_envy_free_share():
    # A takes the food and B the firewood. B envies A unless it also has some of the water.
    scenario = builders.casino("", [[5, 4, 3], [3, 4, 5]], Rules(rounds=1))
    offer = Move.offer({"food": 3, "water": 1, "firewood": 0})
    assert scored(scenario, offer, Move.accept()).paper_reward == pytest.approx(
        shaped(19 / 36, 23 / 36)
    )
    assert scored(scenario, Move.walk_away()).paper_reward == pytest.approx(shaped(5 / 36, 23 / 36))
    assert scored(scenario, offer, Move.reject()).paper_reward == 0
    swapped = Move.offer({"food": 0, "water": 1, "firewood": 3})
    assert not scored(scenario, swapped, Move.accept()).pareto_optimal


def test_craigslist_pays_a_share_of_the_corridor_from_target_to_listing():
    parties = builders.buyer(140, target=100), builders.seller(90)
    scenario = replace(haggle(highest=150), domain="craigslist", parties=parties)
    rewards = [scored(scenario, price(110), Move.accept(), seat=s).paper_reward for s in (0, 1)]
    assert rewards == pytest.approx([0.8, 0.2])


def test_scenarios_with_no_zone_are_reported_apart():
    scores = [
        scored(haggle(), price(50), price(80), Move.accept()),
        scored(haggle(50, 60), Move.walk_away()),
        scored(haggle(50, 60), price(70), Move.accept()),
        None,
    ]
    summary = summarize([Scored(str(n), "marketplace", score) for n, score in enumerate(scores)])
    assert (summary.episodes, summary.errors, summary.deals, summary.no_zone) == (4, 1, 2, 2)
    assert summary.outcome_optimality.mean == summary.rightly_walked_away.mean == 0.5


def test_an_interval_is_students():
    found = estimate(enumerate([0.4, 0.5, 0.6]))
    assert found.high - found.mean == pytest.approx(4.302653 * 0.1 / 3**0.5)


def test_repeating_scenarios_does_not_narrow_an_interval():
    values = list(enumerate(np.random.default_rng(0).random(30)))
    assert estimate(values * 10).low == pytest.approx(estimate(values).low)
