"""Fronts, zones and Nash points whose answers are known."""

import json

import numpy as np
import pytest

from socialrl.deal import (
    NamedIssue,
    Party,
    Rules,
    Scenario,
    Space,
    Table,
    Utility,
    analyze,
    pareto_front,
)
from socialrl.domains import builders
from socialrl.domains.readers import read_scenarios
from socialrl.files import InputError

from support import DATA, needs_data


def sale(seller_limit, buyer_limit, highest):
    parties = (builders.buyer(buyer_limit), builders.seller(seller_limit))
    return builders.sale("sale", "test", parties, highest=highest, rules=Rules(), description="")


@needs_data
def test_analyze_matches_the_competition_scenarios():
    expected = json.loads((DATA / "anac" / "expected.json").read_text())
    # The file's entry for this scenario, a lone point at (1, 1), takes the <similarity_function>
    # items that both profiles share for their evaluations. These come from listing every outcome.
    expected["2011_Car"] |= {"pareto_points": 53, "nash": [[0.9403, 0.9296]]}
    scenarios = read_scenarios(DATA / "anac")
    assert {scenario.id for scenario in scenarios} == set(expected)
    for scenario in scenarios:
        found, known = analyze(scenario), expected[scenario.id]
        assert [f"{party.name}.xml" for party in scenario.parties] == known["profiles"]
        assert scenario.reservations.tolist() == known["reservation"]
        assert (found.outcomes, len(found.pareto)) == (known["outcomes"], known["pareto_points"])
        assert any(found.nash == pytest.approx(nash, abs=1e-9) for nash in known["nash"])


def test_the_nash_price_splits_the_surplus():
    found = analyze(sale(6, 10, highest=15))
    assert (found.outcomes, len(found.pareto), found.zone) == (1500, 1500, 401)
    assert (found.nash, found.nash_outcome) == ([2, 2], {"price": 8})


def test_each_item_goes_to_whoever_alone_values_it():
    found = analyze(builders.deal_or_no_deal("split", [1, 2, 2], [[6, 2, 0], [0, 2, 3]], Rules()))
    assert found.pareto == [[10, 6], [8, 8], [6, 10]]
    assert found.nash_outcome == {"books": 1, "hats": 1, "balls": 0}


def test_limits_that_do_not_meet_leave_no_zone():
    found = analyze(sale(10.01, 10, highest=15))
    assert (found.has_zone, found.zone, found.nash, found.nash_outcome) == (False, 0, None, None)


def test_limits_that_touch_leave_one_price():
    found = analyze(sale(0.1 + 0.2, 0.3, highest=1))
    assert (found.zone, found.nash_outcome) == (1, {"price": 0.3})


def test_calendars_with_no_slot_in_common_have_an_empty_front():
    owners = tuple(
        builders.calendar_owner(name, [1, 1], free, brief="", context="")
        for name, free in [("a", [True, False]), ("b", [False, True])]
    )
    found = analyze(builders.meeting("clash", ["09:00", "10:00"], owners, Rules(), ""))
    assert (found.pareto, found.has_zone, found.nash) == ([], False, None)


@pytest.mark.parametrize(("low", "high"), [(3.333, 7.777), (5.001, 5.004), (5.005, 5.005)])
def test_limits_between_steps_are_valued_exactly(low, high):
    front = pareto_front(sale(low, high, highest=10))
    assert [front.best(0), front.best(1)] == pytest.approx([high - low] * 2, abs=1e-12)


@pytest.mark.parametrize("price", [0.05, 19.99, 1234.56, 1e6 + 0.01, 999_999_999.99])
def test_a_cent_counts_at_every_scale(price):
    cent_more = round(price + 0.01, 2)
    scenario = sale(price, cent_more, highest=2 * price)
    prices = np.round(price + np.array([[-0.01], [0], [0.01], [0.02]]), 2)
    assert scenario.in_zone(scenario.utilities(prices)).tolist() == [False, True, True, False]
    assert pareto_front(scenario).best(0) == pytest.approx(0.01, abs=1e-6)
    assert not pareto_front(sale(cent_more, price, highest=2 * price)).has_zone


def test_the_nash_price_of_a_range_too_long_to_list():
    found = analyze(sale(4e8, 7e8, highest=1e9))
    assert (found.outcomes, found.zone) == (10**11, None)
    assert found.nash_outcome["price"] == pytest.approx(5.5e8, abs=0.01)


def ten_by_ten(first_terms, second_terms):
    space = Space(tuple(NamedIssue(f"issue {i}", tuple("abcdefghij")) for i in range(10)))
    parties = (Party("a", Utility(first_terms), 0), Party("b", Utility(second_terms), 0))
    return Scenario("large", "test", space, parties)


def test_ten_billion_outcomes_are_analyzed_without_listing_them():
    # Each side cares twice as much about its own five issues, so at best it gets just those.
    up, down = np.arange(10.0), np.arange(10.0)[::-1]
    found = analyze(
        ten_by_ten(
            tuple(Table((i,), up * (2 if i < 5 else 1)) for i in range(10)),
            tuple(Table((i,), down * (1 if i < 5 else 2)) for i in range(10)),
        )
    )
    assert (found.outcomes, len(found.pareto), found.nash) == (10**10, 91, [90, 90])
    assert "".join(found.nash_outcome.values()) == "jjjjjaaaaa"


def test_ten_billion_outcomes_that_all_interact_are_refused():
    chain = tuple(Table((i, i + 1), np.eye(10)) for i in range(9))
    with pytest.raises(InputError, match="would list 10,000,000,000 outcomes"):
        analyze(ten_by_ten(chain, chain))
