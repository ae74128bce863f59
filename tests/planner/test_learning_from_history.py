from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from socialrl.dealfile import PastOffer, parse_deal, read_deal, read_history
from socialrl.planner.beliefs import draw_beliefs
from socialrl.planner.history import history_notes

from history_samples import DEAL, KINDS, draw_sample, limits
from support import slow

CASES = Path(__file__).parents[1] / "samples" / "history"
EXAMPLES = Path(__file__).parents[2] / "examples" / "deals"
CAR = read_deal(EXAMPLES / "used-car.yaml")
ASKED = read_deal(CASES / "history-ignores-list-price.yaml")


def table(name, deal=ASKED):
    return read_history(CASES / f"history-{name}.csv", deal.space)


def said(deal, history):
    return " ".join(history_notes(deal, history))


def paid(discount, count=20, list_price=9000, **details):
    shares = 1 - discount + np.linspace(-0.01, 0.01, count)
    prices = (list_price * shares).tolist()
    return [PastOffer({"price": p}, True, list_price=list_price, **details) for p in prices]


def offers(prices, limit, **details):
    return [PastOffer({"price": price}, price > limit, **details) for price in prices]


def test_the_discount_and_its_spread_are_learned():
    history = table("ignores-list-price")
    low, middle, high = limits(ASKED, history)
    assert middle == pytest.approx(9200, abs=100)
    assert high - low < 700
    assert "25 were accepted, the best for you at 7.4% off" in said(ASKED, history)
    assert limits(replace(ASKED, list_price=9000), history)[1] == pytest.approx(8280, abs=100)


def test_discounts_wait_for_a_list_price():
    deal, history = replace(ASKED, talks=()), table("ignores-list-price")
    assert limits(deal, history).tolist() == limits(deal, []).tolist()
    assert "Add `list_price:`" in said(deal, history)


def test_a_seller_learns_from_their_own_asking_price():
    deal = parse_deal("""
        issues: {price: {min: 200, max: 500, step: 5, me: 1, them: -1}}
        walk_away: {me: {price: 320}, them: {price: [270, 495]}}
        talks: [me: 450]
    """)
    assert 0.85 * 450 < limits(deal, paid(0.15, list_price=600))[1] < 0.92 * 450


def test_answers_that_ignore_the_offer_leave_the_guess_alone():
    deal = read_deal(CASES / "history-openings.yaml")
    history = table("openings", deal)
    assert limits(deal, history).tolist() == limits(deal, []).tolist()
    assert "taken to be openings" in said(deal, history)
    assert "`stage` column" in said(deal, history)


def test_eight_offers_sharpen_the_guess():
    low, middle, high = limits(CAR, read_history(EXAMPLES / "used-car-history.csv", CAR.space))
    assert middle == pytest.approx(7550, abs=120)
    assert high - low < 900


def test_a_refusal_counts_by_its_stage():
    def after(**details):
        return limits(CAR, offers(range(7000, 8500, 50), 9999, **details))[1]

    assert after(stage="opening") == after(countered=True) == limits(CAR, [])[1]
    assert after(stage="opening") < after() < 8300 < 8500 < after(stage="final")


def test_the_limit_lies_beyond_the_openings_that_were_accepted():
    final, opening = (
        limits(CAR, offers(range(7000, 9000, 25), 8000, stage=stage))[1]
        for stage in ("final", "opening")
    )
    assert final == pytest.approx(8000, abs=50)
    assert 7400 < opening < 7850


def test_rows_may_overrule_the_guess():
    history = offers(range(5800, 7000, 40), 6300, stage="final")
    assert limits(CAR, history)[1] == pytest.approx(6300, abs=60)
    assert "outside the range that you guessed" in said(CAR, history)


def test_one_row_does_not_widen_the_guess():
    quantiles = draw_beliefs(CAR, offers([8200], 9000), 1000, np.random.default_rng(0)).quantiles
    assert ((quantiles >= 0) & (quantiles <= 1)).all()


@pytest.mark.parametrize("refusals", [0, 2])
def test_a_price_paid_lies_somewhat_above_the_limit(refusals):
    history = paid(0.1, 200) + offers([7000] * refusals, 9999, list_price=9000)
    low, middle, high = limits(DEAL, history)
    assert 8200 < low < middle < 8900 < high + 100 < 9300
    assert "200 past deals, typically at 10% off" in said(DEAL, history)


@pytest.mark.parametrize("name", ["ACME", "acme, Inc.", "The Acme Co", "Acme Supplies Ltd"])
def test_the_counterparts_own_rows_count_most(name):
    history = paid(0.2, vendor="Acme Inc") + paid(0.05, 60, vendor="Bolt")
    assert 7400 < limits(replace(DEAL, counterpart=name), history)[1] < 8000


def test_one_row_of_a_vendor_is_pooled_with_the_others():
    history = [row for n in range(8) for row in paid(0.09 + n / 400, vendor=f"V{n}")]
    deal = replace(DEAL, counterpart="New")
    none, one = (limits(deal, history + paid(0.12, n, vendor="New"))[1] for n in (0, 1))
    assert none - 400 < one < none - 100


def test_it_says_that_vendors_differ_or_that_none_matches():
    history = paid(0.2, vendor="Acme") + paid(0.05, vendor="Bolt")
    assert "Vendors differ: Acme goes furthest" in said(DEAL, history)
    assert "Add `counterpart: NAME`" in said(DEAL, history)
    assert "is for Zed" in said(replace(DEAL, counterpart="Zed"), history)
    assert "no clear difference" in said(DEAL, paid(0.1, vendor="A") + paid(0.1, vendor="B"))


@pytest.mark.parametrize(
    ("unlike", "warning"),
    [
        ({"list_price": 90}, "over 3 times larger or smaller"),
        ({"day": date(2019, 1, 1)}, "over 2 years before the newest"),
        ({"item": "toner"}, "title names"),
    ],
)
def test_unlike_rows_do_not_outvote_like_ones(unlike, warning):
    alike = paid(0.05, day=date(2026, 1, 1), item="Servers")
    history = alike + paid(0.3, 300, **unlike)
    assert limits(DEAL, history)[1] == pytest.approx(limits(DEAL, alike)[1], abs=600)
    assert warning in said(DEAL, history)


def test_mixed_items_are_warned_of():
    assert "run from 78 to 46,991" in said(ASKED, table("mixed-items"))


def test_far_prices_are_left_out():
    near = offers([7800, 7900, 8000], 0)
    history = near + offers([90, 41_000], 0)
    assert limits(CAR, history).tolist() == limits(CAR, near).tolist()
    assert "Left out: 2 rows at prices far from this deal's" in said(CAR, history)


def test_tradeoffs_between_terms_are_learned():
    deal, rng = read_deal(EXAMPLES / "job-offer.yaml"), np.random.default_rng(0)
    truth = np.array([[0.4, 0.5, 0.5, 0.05]])
    points = deal.space.sample(rng, 300)
    answers = deal.their_gains(truth, points)[0] > rng.normal(0, 2000, 300)
    history = [
        PastOffer(deal.space.decode(p), bool(a)) for p, a in zip(points, answers, strict=True)
    ]
    learned = np.median(draw_beliefs(deal, history, 2000, rng).quantiles, axis=0)
    assert learned[[0, 3]] == pytest.approx(truth[0, [0, 3]], abs=0.2)


def test_invoices_may_leave_out_the_other_terms():
    deal = replace(read_deal(EXAMPLES / "supplier-contract.yaml"), list_price=60)
    assert limits(deal, paid(0.25, list_price=80))[1] < limits(deal, paid(0.15, list_price=80))[1]
    assert "leave out some terms, which were taken as: seats 450" in said(deal, paid(0.25, 9, 80))


@slow
@pytest.mark.parametrize("kind", KINDS)
def test_it_beats_the_guess_on_tables_from_another_process(kind):
    samples = [draw_sample(seed, kind) for seed in range(1000, 1100)]
    truth = np.array([sample.limit for sample in samples])
    low, middle, high = np.array([limits(each.deal, each.history) for each in samples]).T
    assert np.abs(middle - truth).mean() < 0.85 * np.abs(limits(DEAL, [])[1] - truth).mean()
    assert np.mean((low <= truth) & (truth <= high)) >= 0.7
