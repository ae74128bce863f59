import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from socialrl.files import InputError
from socialrl.market.respond import History, read_history, respond
from socialrl.reports.respond import best_price

from demand_samples import KNOWLEDGE, draw_sample
from support import DATA, needs_data, socialrl

EXAMPLE = Path(__file__).parents[2] / "examples/markets/coffee-sales.csv"


@pytest.mark.parametrize("knowledge", KNOWLEDGE)
def test_sales_with_no_noise_give_the_true_demand_and_forecasts(knowledge):
    sample = draw_sample(1, knowledge)
    history, price = sample.history, 1.08 * sample.today[0]
    units = sample.size * sample.demand.shares(history.prices)[:, : history.units.shape[1]]
    response = respond(replace(history, units=units), [price])
    assert response.price_sensitivity.mean == pytest.approx(1 / sample.demand.spread, rel=1e-3)
    assert response.elasticity.mean == pytest.approx(sample.elasticity, rel=1e-3)
    for answer, scenario in response.scenarios.items():
        truth = sample.profit(sample.prices_after(price, answer))
        assert scenario.asked[0].profit.mean == pytest.approx(truth, rel=1e-3)


def test_intervals_hold_the_truth_through_noise():
    samples = [draw_sample(seed, "no rivals") for seed in range(20)]
    found = [(respond(each.history).elasticity, each.elasticity) for each in samples]
    assert sum(bool(told) and told.low <= truth <= told.high for told, truth in found) >= 17


@pytest.mark.parametrize(("variation", "words"), [(0, "never varied,"), (1e-3, "varied enough")])
def test_it_says_when_prices_never_varied_enough(variation, words):
    response = respond(draw_sample(0, "own sales", variation=variation).history)
    assert (response.identified, response.scenarios) == (False, {})
    assert words in response.reason


def test_it_says_when_a_rival_always_matched():
    sample = draw_sample(0, "own sales")
    prices = sample.history.prices[:, :1] * sample.today / sample.today[0]
    units = np.random.default_rng(0).poisson(sample.size * sample.demand.shares(prices)[:, :1])
    assert "on its own" in respond(replace(sample.history, prices=prices, units=units)).reason


def test_a_control_removes_the_bias_of_advertised_cuts(tmp_path):
    rng = np.random.default_rng(0)
    promoted = rng.random(80) < 0.3
    prices = 10 - promoted + rng.normal(0, 0.4, 80)
    units = rng.poisson(1000 * np.exp(-0.3 * (prices - 10) + 0.5 * promoted))
    rows = (
        f"{p},{q},{'yes' if on else 'no'}" for p, q, on in zip(prices, units, promoted, strict=True)
    )
    (path := tmp_path / "sales.csv").write_text("\n".join(["price,qty,Promo", *rows]))
    naive, controlled = (respond(read_history(path, controls=c)) for c in ([], ["promo"]))
    assert controlled.elasticity.mean == pytest.approx(-0.3 * prices[-1], rel=0.1)
    assert naive.elasticity.high < controlled.elasticity.low
    assert "Columns not used: Promo" in naive.notes[0]


@pytest.mark.parametrize(
    ("text", "me", "known"),
    [
        ("week,firm,price,sales\n1,B,3,\n1,A,2,9\n2,A,4,7\n2,B,5,", None, 1),
        ("week,firm,price,sales\n1,B,3,1\n1,A,2,9\n2,A,4,7\n2,B,5,1", "a", 2),
        ("week,my_price,competitor_price,units_sold\n1,2,3,9\n2,4,5,7", None, 1),
        ("Price,Competitor,Quantity\n2,3.0,9\n4,5.0,7", None, 1),
        ("t,price_B,price_A,sales_A,sales_B\n1,3,2,9,1\n2,5,4,7,1", "A", 2),
    ],
)
def test_every_layout_gives_the_same_history(tmp_path, text, me, known):
    (path := tmp_path / "sales.csv").write_text(text)
    history = read_history(path, me=me)
    assert history.prices.tolist() == [[2, 3], [4, 5]]
    assert history.units.tolist() == [[9, 1][:known], [7, 1][:known]]
    if me:
        with pytest.raises(InputError, match="which seller you are with --me"):
            read_history(path)


def test_the_command_forecasts_a_share_once_it_knows_the_market(tmp_path):
    asked = "market", "respond", EXAMPLE, "--price", 13.5, "--json", "--market-size"
    found = json.loads(socialrl(*asked, 2400, "--out", tmp_path / "page.html").stdout)
    hold, match, best = (each["asked"][0]["share"]["mean"] for each in found["scenarios"].values())
    assert hold < best < match
    assert "Share of the market" in (tmp_path / "page.html").read_text()
    assert "at least the units sold" in socialrl(*asked, 10, status=2).stderr


def test_a_rival_priced_in_another_unit_gives_no_answer_and_no_overflow():
    history = read_history(EXAMPLE)
    prices, units = history.prices[:29] * [1, 1000, 1], history.units[:29]
    assert not respond(replace(history, prices=prices, units=units)).identified


def test_prices_are_read_as_people_type_them():
    typed = "--price", "13,50 €", "--price", "-5%", "--price", "13.459", "--market-size", "2,400"
    found = json.loads(socialrl("market", "respond", EXAMPLE, *typed, "--json").stdout)
    today = read_history(EXAMPLE).prices[-1, 0]
    asked = [each["price"] for each in found["scenarios"]["hold"]["asked"]]
    assert asked == pytest.approx([13.5, 0.95 * today, 13.459])


@pytest.mark.parametrize(
    ("option", "typed", "cause"),
    [
        ("--price", "5%", "write +5% for a rise"),
        ("--price", "-100%", "from a tenth"),
        ("--price", "dear", "--price: should be a number"),
        ("--cost", "nan", "--cost: should be from 0"),
        ("--market-size", "0", "--market-size: should be above 0"),
    ],
)
def test_an_unclear_amount_exits_2(option, typed, cause):
    assert cause in socialrl("market", "respond", EXAMPLE, option, typed, status=2).stderr


def constant_elasticity(usual, elasticities, *, noise=0.03):
    rng = np.random.default_rng(0)
    moves = rng.normal(0, 0.08, (80, len(usual)))
    moves[-1] = 0
    units = 1000 * np.exp(moves * elasticities + rng.normal(0, noise, moves.shape))
    return History(tuple("ABC"[: len(usual)]), usual * np.exp(moves), units)


def test_a_dear_seller_keeps_its_own_sensitivity():
    response = respond(constant_elasticity([3.3, 0.7, 0.6], [-2, -5, -5]))
    assert response.elasticity.mean == pytest.approx(-2, abs=0.2)
    assert response.checks.log_log.mean == pytest.approx(-2, abs=0.1)
    assert response.warnings == ()


def test_a_best_price_beyond_the_search_is_a_bound():
    response = respond(replace(constant_elasticity([10], [-3]), cost=3))
    assert response.scenarios["hold"].best_price_bound == "or lower"
    assert best_price(response.scenarios["hold"]) == "8.00 or lower"


def test_a_fit_that_fails_on_later_periods_says_so():
    history = constant_elasticity([10], [-4])
    history.units[60:] = 1000
    assert "ignoring price missed by" in respond(history).warnings[-1]


@needs_data
def test_real_tuna_sales_agree_with_the_brand_s_own():
    elasticity = respond(read_history(DATA / "prices/tuna.csv.gz", me="B6")).elasticity
    assert -8 < elasticity.low < -3.5 < elasticity.high
