from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from socialrl.dealfile import ME, THEM, Talk, parse_deal, price_assumptions, price_deal
from socialrl.dealfile.kinds import Kind, usual_rounds
from socialrl.files import InputError

KINDS = [None, *get_args(Kind)]


def deal_of(**numbers):
    return parse_deal(price_deal(**numbers), Path("price.yaml"))


def test_a_buyer_starts_from_the_asking_price():
    deal = deal_of(buying=True, asking=9200, limit=8500, unit='€: "net" #1')
    assert (deal.talks, deal.unit) == ((Talk(THEM, {"price": 9200}),), '€: "net" #1')
    assert (deal.space.amount.high, deal.space.amount.step) == (9200, 50)


def test_with_no_kind_the_guess_is_cautious_and_says_how_to_improve_it():
    numbers = {"buying": True, "asking": 600_000, "limit": 660_000}
    deal = deal_of(**numbers)
    assert (deal.kind, deal.guesses[0].low, deal.guesses[0].high) == (None, 510_000, 600_000)
    assert "--kind" in price_assumptions(**numbers)[1]
    assert "--kind" not in price_deal(**numbers, kind="house")


@pytest.mark.parametrize("limit", [320, 450])
def test_a_sellers_asking_price_is_on_the_table(limit):
    deal = deal_of(buying=False, asking=450, limit=limit)
    assert deal.talks == (Talk(ME, {"price": 450}),)
    assert deal.my_gains(np.array([450.0])) == 450 - limit


def test_an_asking_price_under_the_sellers_limit_is_not_an_offer():
    deal = deal_of(buying=False, asking=450, limit=480)
    assert (deal.opener, deal.talks) == (ME, ())
    assert deal.space.amount.high > 480


@pytest.mark.parametrize("limit", [90_000, 104_000])
def test_a_candidate_has_been_offered_a_salary_and_may_ask_for_more(limit):
    numbers = {"buying": False, "asking": 100_000, "limit": limit, "kind": "job"}
    deal = deal_of(**numbers)
    assert deal.talks == (Talk(THEM, {"salary": 100_000}),)
    assert deal.guesses[0].low == 100_000 < deal.guesses[0].high < deal.space.amount.high
    assumed = price_assumptions(**numbers)
    assert assumed[0].startswith("The employer has offered 100,000")
    assert ("just accept" in assumed[-1]) == (limit < 100_000)


@pytest.mark.parametrize("buying", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_the_kind_sets_the_rounds_and_offers_reach_their_lowest_limit(kind, buying):
    deal = deal_of(buying=buying, asking=1000, limit=900, kind=kind)
    assert (deal.kind, deal.rounds) == (kind, (usual_rounds(kind),) * 2)
    assert deal.space.amount.low <= deal.guesses[0].low


@pytest.mark.parametrize("kind", [None, "listing", "job"])
@pytest.mark.parametrize("buying", [True, False])
@pytest.mark.parametrize("asking", [0.05, 0.99, 1.125, 12.5, 9249, 999_999_999.99, 1e9])
@pytest.mark.parametrize("share", [0.2, 0.9, 0.9999, 1, 1.5])
def test_the_limit_is_exact_and_some_step_beats_it(kind, buying, asking, share):
    limit = round(asking * share, 3)
    deal = deal_of(buying=buying, asking=asking, limit=limit, kind=kind)
    assert deal.my_gains(np.array([limit])) == 0
    assert 2 < deal.space.size < 10_000
    assert deal.my_gains(deal.space.grid()).max() >= 0


def test_assumptions_mention_a_limit_beyond_the_asking_price():
    assert "just accept" in price_assumptions(buying=True, asking=100, limit=120)[-1]
    assert "nothing to concede" in price_assumptions(buying=False, asking=100, limit=100)[-1]
    assert "may go above" in price_assumptions(buying=False, asking=100, limit=120)[-1]


@pytest.mark.parametrize(("asking", "limit"), [(0, 1), (1, -1), (np.nan, 1), (9200, 8.5)])
def test_impossible_numbers_are_refused(asking, limit):
    with pytest.raises(InputError, match=r"must be above 0|check their thousands"):
        price_deal(buying=True, asking=asking, limit=limit)
