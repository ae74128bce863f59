from pathlib import Path

import numpy as np
import pytest

from socialrl.dealfile import ME, THEM, Talk, parse_deal, price_assumptions, price_deal
from socialrl.files import InputError


def deal_of(**numbers):
    return parse_deal(price_deal(**numbers), Path("price.yaml"))


def test_a_buyer_starts_from_the_asking_price():
    deal = deal_of(buying=True, asking=9200, limit=8500, unit='€: "net" #1')
    assert (deal.talks, deal.unit) == ((Talk(THEM, {"price": 9200}),), '€: "net" #1')
    assert (deal.space.amount.high, deal.space.amount.step) == (9200, 50)
    limits = deal.guesses[0].at(np.array([0.1, 0.5, 0.9])) / 9200
    assert limits == pytest.approx([0.66, 0.79, 0.91], abs=0.006)


def test_a_seller_opens_with_the_asking_price_as_the_top():
    deal = deal_of(buying=False, asking=9200, limit=8500)
    assert (deal.opener, deal.talks, deal.space.amount.high) == (ME, (), 9200)
    assert deal.my_gains(np.array([9200.0])) == 700


@pytest.mark.parametrize("buying", [True, False])
@pytest.mark.parametrize("asking", [0.05, 0.99, 1.125, 12.5, 9249, 999_999_999.99, 1e9])
@pytest.mark.parametrize("share", [0.2, 0.9, 0.9999, 1, 1.5])
def test_the_limit_is_exact_and_some_step_beats_it(buying, asking, share):
    limit = round(asking * share, 3)
    deal = deal_of(buying=buying, asking=asking, limit=limit)
    assert deal.my_gains(np.array([limit])) == 0
    assert 2 < deal.space.size < 10_000
    assert deal.my_gains(deal.space.grid()).max() >= 0


def test_assumptions_mention_a_limit_beyond_the_asking_price():
    assert "just accept" in price_assumptions(buying=True, asking=100, limit=120)[-1]
    assert "may go above" in price_assumptions(buying=False, asking=100, limit=120)[-1]


@pytest.mark.parametrize(("asking", "limit"), [(0, 1), (1, -1), (np.nan, 1), (9200, 8.5)])
def test_impossible_numbers_are_refused(asking, limit):
    with pytest.raises(InputError, match=r"must be above 0|check their thousands"):
        price_deal(buying=True, asking=asking, limit=limit)
