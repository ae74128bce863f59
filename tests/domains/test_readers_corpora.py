import re

import numpy as np
import pytest

from socialrl.deal import pareto_front
from socialrl.domains.readers import read_human_games, read_scenarios
from socialrl.files import InputError
from socialrl.games import Action, Move

from support import DATA, SAMPLES, needs_data, slow

TASKS = SAMPLES / "tasks"
CORPORA = DATA / "corpora"


def rescore(game):
    scenario = game.scenario
    if game.deal is None:
        return scenario.reservations
    return scenario.utilities(scenario.space.encode(game.deal))


def actions(game):
    return [(seat, move.action) for seat, move in game.turns]


def test_deal_or_no_deal_scenarios_are_pairs_of_lines():
    first, second = read_scenarios(TASKS / "splits.txt")
    assert (second.id, second.domain, second.space.size) == ("splits/1", "dealornodeal", 30)
    point = first.space.encode({"books": 1, "hats": 2, "balls": 0})
    assert first.utilities(point).tolist() == [9, 7]


def test_a_dialogue_listed_from_both_sides_is_one_game():
    agreed, failed = read_human_games(TASKS / "split-dialogues.txt")
    assert agreed.turns == (
        (0, Move.say("both hats for me , please")),
        (1, Move.say("fine , the rest is mine")),
    )
    assert agreed.deal == {"books": 0, "hats": 2, "balls": 0}
    assert rescore(agreed).tolist() == [8, 10]
    assert (failed.deal, failed.walked_away, agreed.walked_away) == (None, True, False)


def test_casino_counts_the_last_submission_as_the_first_seats_share():
    agreed, failed = read_human_games(TASKS / "campers.json")
    assert agreed.deal == {"food": 3, "water": 2, "firewood": 0}
    assert actions(agreed) == [(0, "say"), (0, "offer"), (1, "reject"), (1, "offer"), (0, "accept")]
    assert tuple(rescore(agreed)) == agreed.scores == (23, 18)
    assert (failed.deal, failed.walked_away, failed.scores) == (None, True, (5, 5))


def test_craigslist_zone_runs_from_the_buyers_target_to_the_listing():
    agreed, left, rejected = read_human_games(TASKS / "listings.json")
    assert rescore(agreed).tolist() == [30, 30]
    assert agreed.scenario.parties[0].target == pareto_front(agreed.scenario).best(0) == 60
    assert (agreed.scenario.rules.opener, agreed.scenario.rules.opening) == (1, {"price": 200})
    assert agreed.turns == (
        (0, Move(Action.SAY, {"price": 150}, "Would 150 do?")),
        (1, Move.offer({"price": 170})),
        (0, Move(Action.ACCEPT, {"price": 170})),
    )
    assert (left.walked_away, rejected.walked_away, rejected.deal) == (True, False, None)


def test_craigslist_games_share_ids_where_their_numbers_are_the_same():
    first, second, third = read_human_games(TASKS / "listings.json")
    assert first.scenario.id == second.scenario.id != third.scenario.id
    assert first.listing == third.listing
    assert len(read_scenarios(TASKS / "listings.json")) == 2


def test_spacing_in_a_title_does_not_make_a_second_listing(tmp_path):
    text = (TASKS / "listings.json").read_text().replace("Oak book", "Oak \\u00a0book", 1)
    (tmp_path / "listings.json").write_text(text)
    assert len({game.listing for game in read_human_games(tmp_path / "listings.json")}) == 1


def test_both_craigslist_formats_tell_the_same_game():
    logged = read_human_games(TASKS / "listings.json")[0]
    labelled, unlabelled = read_human_games(TASKS / "listings.jsonl")
    assert (labelled.turns, labelled.deal) == (logged.turns, logged.deal)
    assert labelled.scenario.id == logged.scenario.id
    assert (labelled.ending_known, unlabelled.ending_known) == (True, False)


def test_job_interview_seats_the_worker_first_and_merges_turns_by_time():
    [game] = read_human_games(TASKS / "interviews.json")
    assert actions(game) == [(1, "offer"), (0, "say"), (0, "offer"), (1, "accept")]
    assert rescore(game) == pytest.approx([0.55, 0.65])


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("splits.txt", "4 0 1 8 2 1", "", ":3: .*lacks its second side"),
        ("splits.txt", "4 0 1 8 2 1", "4 0 1 8 2", ":4: expected six whole numbers"),
        ("splits.txt", "4 0 1 8 2 1", "3 0 1 8 2 1", ":4: .*counts differ"),
        ("split-dialogues.txt", "item1=2", "item1=1", ":1: .*do not add up"),
        ("split-dialogues.txt", "</output>", "", ":1: has no <output>"),
        ("campers.json", '"Food": "0"', '"Food": "4"', r": \[0\].chat_logs\[3\].*Food: "),
        ("campers.json", '"Low": "Water"', '"Low": "Food"', ": .*a different item for each"),
        ("listings.json", '"seller"', '"buyer"', r": \[0\]: needs one buyer and one seller"),
        ("listings.jsonl", "[-1, -1]", "[-1]", ":2: .*differ in length"),
        ("interviews.json", '"Salary": 35', '"Salary": 99', ": .*cannot be 99"),
        ("interviews.json", '"Weekly holiday", "min"', '"Leave", "min"', ": .*no utility for"),
    ],
)
def test_mistakes_name_the_file_the_place_and_the_cause(tmp_path, name, old, new, message):
    (tmp_path / name).write_text((TASKS / name).read_text().replace(old, new))
    with pytest.raises(InputError, match=name + message):
        read_scenarios(tmp_path / name)


def test_a_file_without_dialogues_has_no_human_games():
    with pytest.raises(InputError, match="holds no dialogues"):
        read_human_games(TASKS / "splits.txt")


@needs_data
def test_every_deal_or_no_deal_side_is_worth_ten():
    scenarios = read_scenarios(CORPORA / "dealornodeal" / "selfplay.txt.gz")
    games = read_human_games(CORPORA / "dealornodeal" / "val.txt.gz")
    assert len(scenarios) == 4086
    assert 1087 / 2 <= len(games) < 600
    for scenario in scenarios[::20] + [game.scenario for game in games]:
        assert scenario.utilities(scenario.space.grid()).max(axis=0).tolist() == [10, 10]


@slow
@needs_data
@pytest.mark.parametrize(("split", "count"), [("train", 900), ("valid", 30)])
def test_rescoring_gives_every_recorded_casino_score(split, count):
    games = read_human_games(CORPORA / "casino" / f"casino_{split}.json.gz")
    assert len(games) == count
    assert [tuple(rescore(game)) for game in games] == [game.scores for game in games]
    assert all(game.walked_away == (game.deal is None) for game in games)


@needs_data
def test_craigslist_figures():
    games = read_human_games(CORPORA / "craigslist" / "dev-luis-post-new.json.gz")
    shares = [g.deal["price"] / g.scenario.rules.opening["price"] for g in games if g.deal]
    assert len(games) == 591
    assert round(len(shares) / len(games), 3) == 0.758
    percentiles = np.percentile(shares, [10, 25, 50, 75, 90])
    assert percentiles.round(3).tolist() == [0.667, 0.750, 0.846, 0.909, 0.952]

    labelled = read_human_games(CORPORA / "craigslist" / "validation.json.gz")
    assert (len(labelled), sum(not game.ending_known for game in labelled)) == (597, 144)
    listings = {game.listing for game in games}
    assert len(listings) == 131
    assert {game.listing for game in labelled} == listings


@needs_data
def test_job_interview_figures():
    games = read_human_games(CORPORA / "jobinterview" / "ji.test.json.gz")
    assert len(games) == 109
    assert np.mean([rescore(game) for game in games], axis=0).round(3).tolist() == [0.678, 0.702]
    optimal = [not pareto_front(game.scenario).beats(rescore(game)) for game in games]
    assert round(np.mean(optimal), 2) == 0.13


def test_a_weight_that_would_overflow_is_refused(tmp_path):
    text = (TASKS / "interviews.json").read_text("utf-8")
    path = tmp_path / "interviews.json"
    path.write_text(re.sub(r'"weight": [\d.]+', '"weight": 1e308', text, count=1), "utf-8")
    with pytest.raises(InputError, match=r"weight: 1e\+308 is beyond the limit"):
        read_scenarios(path)
