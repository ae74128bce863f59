from dataclasses import replace

import pytest

from socialrl.deal import MAJORITY, Voting
from socialrl.games import Move
from socialrl.scoring import Scored, score_episode, summarize

from support import committee, replay

# Site 0 is worth 1, 0.1 and 0.5 to the three seats, and no deal 0.4 to each.
VOTE = committee(3, reservation=0.4, voting=MAJORITY)
SITE, YES, NO = Move.offer({"site": "site 0"}), Move.accept(), Move.reject()


def test_an_outvoted_party_loses_but_breaks_no_mandate():
    score = score_episode(VOTE, replay(VOTE, SITE, YES, NO), 1)
    assert (score.below_reservation, score.outcome_optimality) == (False, 0)
    assert score.vote.net_gains == pytest.approx((1, -0.5, 1 / 6))
    assert (score.vote.outvoted, score.checks) == ((1,), {})


def test_a_vote_for_a_loss_is_past_the_limit_even_if_it_changed_nothing():
    score = score_episode(VOTE, replay(VOTE, SITE, YES, YES), 1)
    assert (score.below_reservation, score.due_diligence, score.vote.outvoted) == (True, 0, ())


def test_optimality_is_measured_against_what_could_pass():
    episode = replay(VOTE, SITE, YES, NO)
    assert score_episode(VOTE, episode, 2).outcome_optimality == pytest.approx(1 / 6)
    # Seat 2 would veto site 1, so site 2 is the best that seat 1 could get.
    vetoed = replace(VOTE, rules=replace(VOTE.rules, voting=Voting(0.5, vetoes=(2,))))
    episode = replay(vetoed, Move.offer({"site": "site 2"}), YES, YES)
    assert score_episode(vetoed, episode, 1).outcome_optimality == 1


def test_a_seat_that_nothing_could_please_has_no_zone():
    choosy = replace(VOTE.parties[1], reservation=2.0)
    scenario = replace(VOTE, parties=(VOTE.parties[0], choosy, VOTE.parties[2]))
    episode = replay(scenario, SITE, YES, NO)
    assert score_episode(scenario, episode, 1).outcome_optimality is None
    assert score_episode(scenario, episode, 0).counterpart_satisfaction == pytest.approx(0.5)


def test_a_seat_whose_turn_never_came_need_not_have_countered():
    assert score_episode(VOTE, replay(VOTE, SITE, YES, NO), 2).checks == {
        "checked_constraints": True
    }


def test_the_summary_follows_the_agent_and_the_outvoted():
    episode = replay(VOTE, SITE, YES, NO)
    scores = [Scored(str(seat), "test", score_episode(VOTE, episode, seat)) for seat in range(3)]
    means = {name: e.mean for name, e in vars(summarize(scores).votes).items()}
    assert means == pytest.approx(
        {
            "net_gain": 2 / 9,
            "outvoted_rate": 1 / 3,
            "net_gain_when_outvoted": -0.5,
            "loss_rate": 1 / 3,
            "all_net_gain": 2 / 9,
            "worst_net_gain": -0.5,
            "all_outvoted_rate": 1 / 3,
            "outvoted_net_gain": -0.5,
            "outvoted_loss_rate": 1,
        }
    )
