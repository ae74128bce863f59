import json
from dataclasses import astuple

import pytest

from socialrl import Claim, ClaimKind, Move
from socialrl.agents import load_agent
from socialrl.bench.season import Season, into_seasons
from socialrl.bench.tasks import schedule
from socialrl.domains import Split, generate
from socialrl.files import InputError
from socialrl.llm import EpisodeError

from support import committee, haggle, offers_by, socialrl


def season_of(length, agent, counterpart, seed=0):
    [meetings] = into_seasons(schedule([haggle()], length, seed, fixed_seat=0), 1, length)
    return list(Season(meetings, agent, counterpart).play())


def sellers_ties(length, bid, claim=None, seed=0):
    """How things stand at each meeting with a buyer whose first offer is always taken."""
    ties = []

    def seller(view):
        ties.append(astuple(view.relationship))
        return Move.accept()

    season_of(length, lambda view: Move.offer({"price": bid}, claim=claim), seller, seed)
    return ties


def test_fair_deals_keep_trust_whole():
    assert sellers_ties(3, 80) == [(1, 1, 2), (1, 1, 1), (1, 1, 0)]


def test_a_deal_at_the_limit_costs_a_quarter_of_the_losers_trust():
    assert sellers_ties(3, 60) == [(1, 1, 2), (0.75, 1, 1), (0.5625, 1, 0)]
    assert sellers_ties(2, 100) == [(1, 1, 1), (1, 0.75, 0)]


def test_half_of_all_lies_come_out_as_the_seed_decides():
    def trusts():
        return [sellers_ties(2, 80, Claim(ClaimKind.LIMIT), seed)[1][0] for seed in range(60)]

    first = trusts()
    assert set(first) == {0.4, 1.0}
    assert 20 <= first.count(0.4) <= 40
    assert first == trusts()


def test_a_drawn_tactic_lasts_the_season():
    records = season_of(4, lambda view: Move.offer({"price": 0}), load_agent("scripted:hardliner"))
    assert len({offers_by(record.episode, 1)[0]["price"] for record in records}) == 1


def test_each_meeting_is_about_the_next_scenario():
    trials = schedule(generate("casino", Split.TEST, 3), 2, seed=0)
    seasons = into_seasons(trials, 3, 2)
    assert [[t.scenario.id[-1] for t in season] for season in seasons] == [
        [*"01"],
        [*"12"],
        [*"20"],
    ]
    assert sorted(trial.number for season in seasons for trial in season) == list(range(6))


def test_an_error_ends_the_rest_of_its_season():
    def tires(view):
        if view.relationship.meetings_left == 1:
            raise EpisodeError("tired")
        return Move.walk_away()

    assert [record.error for record in season_of(3, tires, tires)] == [None, "tired", "tired"]


def test_a_season_is_for_two_parties():
    with pytest.raises(InputError, match="has 3 parties"):
        into_seasons(schedule([committee(3)], 2, seed=0), 1, 2)


def test_bench_plays_seasons(tmp_path):
    done = socialrl("bench", "casino", "--season", 3, "--limit", 2, "--out", tmp_path, "--json")
    assert json.loads(done.stdout)["episodes"] == 6
