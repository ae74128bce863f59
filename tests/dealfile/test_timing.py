"""The `time` section: the cost of delay, and an alternative that expires."""

import re
from datetime import date
from pathlib import Path

import pytest

from socialrl.dealfile import parse_deal, timing
from socialrl.dealfile.timing import overdue
from socialrl.files import InputError

DEAL = """\
issues:
  salary: {min: 100000, max: 200000, me: 1, them: -1}
let:
  rent: 1800
walk_away:
  me: 150000
  them: [150000, 180000]
"""
THREE_OFFERS = "talks: [them: 140000, me: 170000, them: silence, them: 145000]"


@pytest.fixture(autouse=True)
def first_of_march(monkeypatch):
    class Frozen(date):
        @classmethod
        def today(cls):
            return cls(2027, 3, 1)

    monkeypatch.setattr(timing, "date", Frozen)


def timed(time, more=""):
    return parse_deal(f"{DEAL}time: {{{time}}}\n{more}")


@pytest.mark.parametrize(
    ("time", "more", "cost"),
    [
        ("cost per round: 500", "kind: supplier", 500),
        ("cost per day: 200, days per round: 4", "", 800),
        ("cost_per_day: $200", "kind: supplier", 600),
        ("cost per day: 200", "kind: listing", 100),
        ("cost per day: [100, 300], days per round: [1, 5]", "", 600),
        ("cost per day: rent / 30", "", 120),
        ("cost per round: 1% * 50000", "", 500),
    ],
)
def test_the_cost_is_counted_by_the_round(time, more, cost):
    deal = timed(time, more)
    assert (deal.cost_per_round, deal.expires_in) == (pytest.approx(cost), None)


@pytest.mark.parametrize(
    ("expires", "more", "left"),
    [
        ("2027-03-08", "", 3),
        ("8 March 2027", THREE_OFFERS, 3),
        ("2027-03-08", "kind: house", 7),
        ("2027-03-04, days per round: 0.1", "", 30),
        ("2027-03-01", "", 0),
        ("10 days from 2027-02-25", "", 3),
        ("2 weeks after 21 Feb 2027", "", 3),
        ("4 rounds", "", 4),
        ("after 4 offers", THREE_OFFERS, 1),
        ("3 rounds", THREE_OFFERS, 0),
    ],
)
def test_an_open_alternative_leaves_room_for_so_many_offers(expires, more, left):
    deal = timed(f"alternative expires: {expires}, after that: 120000", more)
    assert (deal.expires_in, deal.me.reservation, overdue(deal)) == (left, 150000, None)


@pytest.mark.parametrize("expires", ["2027-02-28", "3 days from 2027-02-20", "2 rounds"])
def test_an_expired_alternative_gives_way_or_is_asked_about(expires):
    assert "`after that`" in overdue(timed(f"alternative expires: {expires}", THREE_OFFERS))
    deal = timed(f"alternative expires: {expires}, after that: 120000", THREE_OFFERS)
    assert (deal.expires_in, deal.me.reservation, overdue(deal)) == (None, 120000, None)


def test_what_is_left_may_fall_through_and_is_kept_secret():
    after = "{salary: 130000, chance: 50%, otherwise: {worth: 90000}}"
    deal = timed(f"alternative expires: 2027-01-01, after that: {after}")
    assert deal.me.reservation == 110000
    assert {150000, 130000, 90000} <= set(deal.walk_away_amounts)


@pytest.mark.parametrize(("salary", "reservation"), [(160000, 150000), (140000, 120000)])
def test_a_closed_deal_is_measured_against_the_alternative_it_had(salary, reservation):
    closed = f"talks: [them: {salary}, me: {salary}]"
    assert overdue(timed("alternative expires: 2027-01-01", closed)) is None
    deal = timed("alternative expires: 2027-01-01, after that: 120000", closed)
    assert deal.me.reservation == reservation


@pytest.mark.parametrize(
    ("time", "message"),
    [
        ("cost per day: -50", "If waiting helps you"),
        ("cost per day: 1%", "should be an amount"),
        ("cost per day: salary / 365", "cannot depend on an issue"),
        ("cost per day: 5, cost per round: 5", "keep one"),
        ("cost per day: 5, days per round: 0", "at least 0.01"),
        ("cost a day: 5", "did you mean `cost per day`"),
        ("alternative expires: 10 days", "`2027-03-11` or `10 days from 2027-03-01`"),
        ("alternative expires: 1 week from today", "`2027-03-08`"),
        ("alternative expires: 4", "or `4 rounds`"),
        ("alternative expires: Friday", "should be a date"),
        ("alternative expires: 03/04/2027", "could be"),
        ("after that: 120000", "needs `alternative expires:`"),
        ("alternative expires: 4 rounds, after that: 160000", "is better for you"),
    ],
)
def test_mistakes_are_named_with_their_line(time, message):
    with pytest.raises(InputError, match=re.escape(message)) as raised:
        timed(time)
    assert "8" in str(raised.value).partition("time")[0]


def test_the_manual_s_example_is_read_as_it_says():
    manual = Path(__file__).parents[2] / "docs" / "negotiating" / "time.md"
    deal = parse_deal(manual.read_text(encoding="utf-8").split("```")[1].removeprefix("yaml"))
    assert (deal.cost_per_round, deal.expires_in) == (600, 3)
