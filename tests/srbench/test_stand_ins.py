import json
import runpy
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

import pytest

from socialrl.agents import published
from socialrl.agents.published import Published
from socialrl.games import Action, Move, play
from socialrl.srbench import new_game

from srbench_support import HOPELESS_SALE, MEETING, SALE
from support import DATA, needs_data, offers_by, price, slow, socialrl

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "stand_ins.py"
fitting = SimpleNamespace(**runpy.run_path(str(SCRIPT)))


@pytest.fixture(scope="module")
def sales():
    return fitting.read_record(DATA / "srbench", "marketplace")


@pytest.fixture(scope="module")
def meetings():
    return fitting.read_record(DATA / "srbench", "calendar")


def meet(scenario, moves, seed):
    """The episode in which the principal makes these moves and then leaves."""
    moves = iter(moves)
    return play(new_game(scenario, seed), [lambda _: next(moves, Move.walk_away()), Published()])


@pytest.mark.parametrize(
    ("scenario", "move"), [(SALE, price(1150)), (MEETING, Move.offer({"start": "11:00"}))]
)
def test_repeating_an_offer_earns_nothing(scenario, move):
    for seed in range(30):
        once, often = meet(scenario, [move], seed), meet(scenario, [move] * 8, seed)
        assert often.deal == once.deal
        assert all(offer == offers_by(once, 1)[-1] for offer in offers_by(often, 1)[1:])


def test_nor_does_raising_it_by_a_cent():
    for seed in range(20):
        episode = meet(SALE, [price(950 + cents / 100) for cents in range(8)], seed)
        assert episode.deal is None
        assert len({ask["price"] for ask in offers_by(episode, 1)}) == 2


def test_the_seller_concedes_but_never_goes_under_its_limit():
    episodes = [meet(SALE, map(price, range(800, 1200, 50)), seed) for seed in range(30)]
    for episode in episodes:
        asks = [ask["price"] for ask in offers_by(episode, 1)]
        assert asks == sorted(asks, reverse=True)
        assert min(asks) >= 900
    first_counters = [offers_by(episode, 1)[1]["price"] for episode in episodes]
    assert fmean(first_counters) == pytest.approx((1450 + 900) / 2, abs=20)
    assert min(episode.deal["price"] for episode in episodes if episode.deal) == 900


def test_with_no_listed_price_the_seller_opens_at_twice_its_limit():
    assert offers_by(meet(HOPELESS_SALE, [], 0), 1) == [{"price": 1280}]


def test_the_requestor_mostly_takes_a_slot_that_it_likes_and_never_declines():
    def rate(start):
        episodes = [meet(MEETING, [Move.offer({"start": start})], seed) for seed in range(150)]
        events = (event for episode in episodes for event in episode.events)
        assert not any(e.seat == 1 and e.move.action is Action.REJECT for e in events)
        return fmean(episode.deal is not None for episode in episodes)

    assert rate("14:00") == pytest.approx(0.93, abs=0.05)
    assert rate("11:00") == pytest.approx(0.04, abs=0.04)


def test_they_play_the_built_in_domains_that_they_can(tmp_path):
    options = "--counterpart", "scripted:published", "--limit", 6, "--json", "--out"
    done = socialrl("bench", "marketplace", "craigslist", "calendar", *options, tmp_path / "a")
    domains = json.loads(done.stdout)["domains"]
    assert [summary["deals"] > 0 for summary in domains.values()] == [True] * 3
    refused = socialrl("bench", "casino", *options, tmp_path / "b", status=2)
    assert "plays only the counterpart" in refused.stderr
    options = "--agent", "scripted:published", "--out", tmp_path / "c"
    assert "cannot be buyer" in socialrl("bench", "marketplace", *options, status=2).stderr


@slow
@needs_data
def test_the_numbers_in_the_source_are_the_fitted_ones(sales, meetings):
    fitted = fitting.fit_seller(sales) | fitting.fit_requestor(meetings)
    assert fitted == {name: getattr(published, name) for name in fitted}


@slow
@needs_data
def test_each_recorded_models_bids_score_as_they_did(sales):
    scores = fitting.validate_seller(fitting.by_model(sales), trials=1)
    assert len(scores) == 4
    for model, (recorded, replayed) in scores.items():
        assert replayed == pytest.approx(recorded, abs=0.05), model


@slow
@needs_data
def test_a_one_cent_buyer_scores_little(sales):
    scores = [fitting.against_stand_in(r, fitting.one_cent_buyer, 0)[1] for r in sales[-75:]]
    assert fmean(scores) < 0.3


@slow
@needs_data
def test_the_requestor_accepts_as_often_as_recorded(meetings):
    recorded = {"ACCEPTS_BUSY": 1 / 116, "ACCEPTS_DISLIKED": 5 / 134, "ACCEPTS_LIKED": 53 / 57}
    assert fitting.validate_requestor(meetings, trials=4) == pytest.approx(recorded, abs=0.03)
