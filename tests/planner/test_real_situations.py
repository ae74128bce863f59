"""Situations in which an experienced negotiator knows roughly what to do."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from socialrl.dealfile import ME, THEM, Talk, parse_deal, price_deal, read_deal
from socialrl.dealfile.calendars import meeting_deal
from socialrl.files import InputError
from socialrl.games import Action
from socialrl.planner import advise, plan
from socialrl.planner.advice import decide

from plan_samples import EBAY, listing_answers
from support import SAMPLES

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "deals"


def case(name):
    return read_deal(SAMPLES / "plans" / f"{name}.yaml")


@cache
def plan_of(name):
    return plan(case(name))


def two_numbers(*talks, **numbers):
    deal = parse_deal(price_deal(**numbers))
    said = (Talk(n % 2, {"price": price}) for n, price in enumerate(talks))
    return replace(deal, talks=(*deal.talks, *said))


def test_no_rung_is_above_the_rent_that_the_landlord_already_asks():
    rents = [rung.terms["rent"] for rung in plan_of("rent").ladder]
    assert 2000 <= min(rents) <= max(rents) < 2300


def test_with_no_other_job_it_asks_modestly_and_counts_the_risk():
    found = plan_of("no-alternative")
    assert found.advice.action == "counter"
    assert 175_000 < found.advice.package.terms["salary"] <= 190_000
    assert 0.9 < found.deal_probability < 1


def test_with_a_competing_offer_it_asks_for_a_figure_that_they_could_pay():
    terms = plan_of("competing-offer").advice.package.terms
    assert 188_000 <= terms["salary"] <= 195_000
    assert 15_000 <= terms["signing bonus"] <= 20_000


def test_a_plaintiff_demands_more_than_the_defendant_might_pay():
    assert 340_000 < plan_of("settlement").advice.package.terms["payment"] < 400_000


def test_the_packages_really_differ_and_one_approach_is_safe():
    found = plan_of("software")
    # A cap on rises is worth nothing in a deal of one year.
    packages = [dict(each.package.terms) for each in found.openings]
    assert (
        len(
            {
                tuple((p | {"uplift cap": (p["years"] > 1) * p["uplift cap"]}).values())
                for p in packages
            }
        )
        == 3
    )
    assert found.strategies[-1].no_deal < 0.12


def test_the_job_offer_is_much_the_same_for_any_length_of_talks():
    deal = read_deal(EXAMPLES / "job-offer.yaml")
    found = [decide(replace(deal, rounds=(n, n)), (), 0) for n in (5, 6, 7)]
    chances, gains = [each.endings.deal_chance for each in found], [each.gain for each in found]
    assert min(chances) > 0.75
    assert np.ptp(chances) < 0.07
    assert max(gains) < 1.15 * min(gains)


def test_a_high_limit_does_not_make_for_an_insulting_offer():
    found = plan(two_numbers(buying=True, asking=600_000, limit=660_000))
    assert 550_000 <= found.advice.package.terms["price"] < 600_000
    assert found.deal_probability < 1


def test_a_seller_waits_at_the_asking_price():
    advice = advise(two_numbers(buying=False, asking=450, limit=320))
    assert (advice.action, advice.package.terms) == ("wait", {"price": 450})


def test_advice_and_the_brief_agree():
    deal = two_numbers(9300, 12_000, 10_300, 12_000, buying=True, asking=14_500, limit=13_200)
    assert advise(deal) == plan(deal).advice


@pytest.mark.parametrize("share", EBAY)
def test_a_listing_is_answered_as_on_ebay(share):
    assert listing_answers(share) == pytest.approx(EBAY[share], abs=10)


def test_a_list_price_that_others_will_beat_is_not_accepted():
    found = plan_of("house")
    assert found.advice.action == "open"
    assert 620_000 < found.advice.package.terms["price"] < 660_000
    wins = {bid.terms["price"]: bid.wins for bid in found.bids}
    assert (wins[600_000], wins[645_000]) == pytest.approx((0, 0.5), abs=0.01)


def test_the_chance_of_beating_several_bidders_has_its_known_answer():
    bids = plan(read_deal(EXAMPLES / "house-bid.yaml")).bids
    wins = {bid.terms["price"]: bid.wins for bid in bids}
    assert wins[620_000] == pytest.approx(np.mean([0.5**2, 0.5**3, 0.5**4]), abs=0.01)


def test_each_quote_is_the_alternative_to_the_others():
    found = plan(read_deal(EXAMPLES / "three-quotes.yaml"))
    assert found.walk_away[0].terms == {"price": 47_500}
    assert (found.rivals.press, found.rivals.take) == ("Birch", "Birch")
    told = {each.name: each.leverage for each in found.rivals.contenders}
    assert "a better quote" in told["Alder"]
    assert "not that you have a better one" in told["Birch"]


def test_a_refused_meeting_time_is_followed_by_another():
    week = (EXAMPLES.parent / "calendars" / "week.ics").read_text()
    deal, offered = parse_deal(meeting_deal(week, start="2027-01-04")), []
    for busy in ("Tue 5 Jan 2027 10:00", "Tue 5 Jan 2027 10:30", None):
        offered.append(advise(deal).package.terms["time"])
        turns = Talk(ME, {"time": offered[-1]}), Talk(THEM, {"time": busy})
        deal = replace(deal, talks=(*deal.talks, *turns))
    assert len(set(offered)) == 3


def test_a_cost_of_delay_shortens_the_talks():
    deal = case("settlement")
    patient, hurried = plan_of("settlement"), plan(replace(deal, cost_per_round=15_000))
    assert hurried.strategies[0].rounds < patient.strategies[0].rounds
    assert hurried.expected_gain < patient.expected_gain - 15_000


@pytest.mark.parametrize(("offer", "action"), [(8400, "accept"), (8600, "walk away")])
def test_it_decides_before_the_alternative_expires(offer, action):
    deal = replace(read_deal(EXAMPLES / "used-car.yaml"), talks=(Talk(THEM, {"price": offer}),))
    assert advise(deal).action == "counter"
    assert advise(replace(deal, expires_in=0)).action == action


def test_a_mistyped_limit_is_queried_until_it_is_confirmed():
    deal = case("limit-typo")
    with pytest.raises(InputError, match="Did you mean 8,500 EUR"):
        advise(deal)
    assert advise(replace(deal, confirmed=(85_000,))).action == "open"


@pytest.mark.parametrize("typed", [1350, 0, -44])
def test_a_mistyped_offer_is_queried(typed):
    with pytest.raises(InputError, match="in their offer is"):
        advise(two_numbers(12_000, typed, buying=True, asking=14_500, limit=13_200))


@pytest.mark.parametrize(
    ("last", "terms", "gain"),
    [
        (Talk(THEM, action=Action.ACCEPT), {"price": 12_000}, 1200),
        (Talk(THEM, text="Deal!"), {"price": 12_000}, 1200),
        (Talk(THEM, action=Action.WALK_AWAY), None, 0),
        (Talk(THEM, withdraws=True), None, 0),
        (Talk(ME, action=Action.ACCEPT), {"price": 14_500}, -1300),
    ],
)
def test_an_ending_closes_the_deal(last, terms, gain):
    deal = two_numbers(12_000, buying=True, asking=14_500, limit=13_200)
    found = plan(replace(deal, talks=(*deal.talks, last)))
    assert found.advice.action == "closed"
    assert (found.advice.ending.terms, found.expected_gain) == (terms, gain)


def test_a_turn_of_words_alone_is_read():
    deal = two_numbers(12_000, buying=True, asking=14_500, limit=13_200)
    in_words, in_terms = (
        advise(replace(deal, talks=(*deal.talks, talk)))
        for talk in (Talk(THEM, text="I could do 13,600."), Talk(THEM, {"price": 13_600}))
    )
    assert in_words.package == in_terms.package
