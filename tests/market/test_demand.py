"""Demand and its benchmarks, against published values and brute force."""

import numpy as np
import pytest
from scipy.optimize import minimize

from socialrl.files import InputError
from socialrl.market import Logit, Market, Pools, standard_market

MARKETS = [
    standard_market(2),
    standard_market(10, shock=0.2),
    standard_market(2, "pools", shock=0.5),
    standard_market(10, "pools"),
    Market(Logit((40.0, 55.0, 47.0), outside=5.0, spread=6.0), (20.0, 31.0, 18.0)),
    Market(Pools((300.0, 500.0, 100.0)), (0.1, 0.1, 0.1)),
]


def test_the_benchmarks_are_those_of_calvano_et_al():
    market = standard_market()
    assert market.nash.prices == pytest.approx([1.47293] * 2, abs=1e-5)
    assert market.nash.profits == pytest.approx([0.22293] * 2, abs=1e-5)
    assert market.monopoly.prices == pytest.approx([1.92498] * 2, abs=1e-5)
    assert market.monopoly.profits == pytest.approx([0.33749] * 2, abs=1e-5)


@pytest.mark.parametrize("market", MARKETS)
def test_no_seller_gains_by_leaving_its_nash_price(market):
    for prices, costs in zip(market.nash_prices, market.cost_levels, strict=True):
        for seat in range(market.sellers):
            tried = np.tile(prices, (500, 1))
            tried[:, seat] *= np.linspace(0.3, 4, 500)
            best = market.profits(tried, costs)[:, seat].max()
            assert best <= market.profits(prices, costs)[seat] + 1e-9


@pytest.mark.parametrize("market", MARKETS)
def test_no_prices_make_more_in_all_than_the_monopoly_prices(market):
    costs, monopoly = market.cost_levels[0], market.monopoly_prices[0]
    found = minimize(lambda prices: -market.profits(prices, costs).sum(), market.nash_prices[0])
    assert -found.fun == pytest.approx(market.profits(monopoly, costs).sum(), rel=1e-4)


def test_logit_shares_do_not_overflow():
    demand, prices = Logit((900.0, 900.0), spread=0.1), np.array([1.0, 800.0])
    assert demand.shares(prices) == pytest.approx([1, 0])
    assert np.isfinite(demand.best_responses(prices, np.ones(2))).all()


@pytest.mark.parametrize("fees", [(0.3, 0.3, 0.3), (0.2, 0.45, 0.3), (0.1, 3.0, 0.2)])
def test_pools_fill_what_a_trader_routing_in_small_swaps_would_send(fees):
    pools, swaps = Pools((300.0, 500.0, 100.0)), 2000
    depth, kept = np.array(pools.depth), 1 - np.array(fees) / 100
    sent, expected = np.zeros(3), np.zeros(3)

    def paid_out(amounts):
        return depth - depth**2 / (depth + kept * amounts)

    for _ in range(swaps):
        prices = 1 / swaps / (paid_out(sent + 1 / swaps) - paid_out(sent))
        best = prices.argmin()
        sent[best] += 1 / swaps
        expected[best] += prices[best] ** (-100 / pools.tolerance) / swaps
    assert pools.shares(np.array(fees)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "given", [{"sellers": 1}, {"sellers": 11}, {"shock": float("nan")}, {"demand": "linear"}]
)
def test_a_market_out_of_bounds_is_refused(given):
    with pytest.raises(InputError):
        standard_market(**given)
