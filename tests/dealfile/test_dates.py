"""Dates as a kind of issue, from the file to the plan."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest

from socialrl.deal import DateIssue, analyze
from socialrl.dealfile import draw_scenario, parse_deal, parse_group, read_deal, read_history
from socialrl.dealfile.dates import parse_date
from socialrl.files import InputError
from socialrl.language.packages import package_words
from socialrl.language.wording import describe
from socialrl.planner import plan
from socialrl.reports.brief.formatter import PlanFormatter

KITCHEN = Path(__file__).parents[2] / "examples" / "deals" / "kitchen-refit.yaml"
LONE = """\
issues:
  start: {min: 2027-03-01, max: 15 April 2027, me: -33.3, them: 10}
walk_away:
  me: 2027-03-21
  them: [2027-03-05, 2027-03-25]
"""


def gain(deal, day):
    return float(deal.my_gains(deal.space.encode({"start": day})))


@pytest.mark.parametrize(
    "typed",
    [
        *("2027-03-25", "2027/3/25", "25 March 2027", "March 25, 2027", "25th of march 2027"),
        *("Thu, 25 Mar 2027", "25-Mar-2027", "25.03.2027", "3/25/2027", "2027-03-25 00:00:00"),
        *("Mar. 25th 2027", "25. March 2027"),
    ],
)
def test_dates_are_read_as_people_type_them(typed):
    assert parse_date(typed) == date(2027, 3, 25)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2027-03-21", "03/04/2027", "deal:4: .* could be 3 April 2027 or 4 March 2027"),
        ("2027-03-21", "21 March", "day, month and full year"),
        ("2027-03-21", "21", "should be a date"),
        ("2027-03-21", "7 + 14", "must be a date"),
        ("2027-03-21", "2027-02-30", "not a day in the calendar"),
        ("2027-03-21", "2027-21-03", "not a day in the calendar"),
        ("2027-03-21", "Monday 21 March 2027", "is a Sunday"),
        ("2027-03-05,", "2027-03-26,", r"\[earliest, latest\]"),
        ("15 April 2027", "45", "should be a date"),
        ("15 April 2027", "2027-02-01", "swap them"),
        ("me: -33.3", "step: 0.5, me: -1", "whole number of days"),
        ("me: -33.3", "step: 10 weeks, me: -1", "longer than the 45 days"),
        ("me: -33.3", "unit: weeks, me: -1", "cannot stand beside dates"),
        ("walk_away:", "must_have: start >= 14\nwalk_away:", "must be a date"),
    ],
)
def test_a_mistake_gets_a_message(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_deal(LONE.replace(old, new))


def test_a_worth_counts_days_from_the_first_date():
    deal = parse_deal(LONE)
    assert isinstance(deal.space.issues[0], DateIssue)
    assert (deal.space.size, deal.space.amount) == (46, None)
    assert deal.me.reservation == -33.3 * 20
    assert gain(deal, "2027-03-21") == 0
    assert gain(deal, date(2027, 3, 11)) == pytest.approx(333)
    point = deal.space.encode({"start": "2027-03-20"})[None]
    assert deal.their_gains(np.array([[0.0], [1.0]]), point).tolist() == [[150], [-50]]


def test_formulas_and_must_haves_take_dates():
    deal = parse_deal(
        LONE.replace("me: -33.3, ", "").replace("2027-03-21", "due + 6")
        + "let:\n  due: March 15, 2027\n"
        + "worth:\n  me: 2 * (1 April 2027 - start) - 100 * max(start - due, 0)\n"
        + "must_have: start >= 2027-03-03\n"
    )
    assert deal.me.reservation == 22 - 600
    assert [gain(deal, f"2027-03-{day}") for day in ("02", "15", "21")] == [-np.inf, 612, 0]


def test_a_deal_with_no_date_still_subtracts():
    text = "issues: {p: {min: 0, max: 9, me: 1, them: -1}}\n"
    deal = parse_deal(text + "walk_away: {me: {worth: 2027-03-01}, them: 5}")
    assert deal.me.reservation == 2023


def test_talks_hold_iso_dates_and_people_read_words():
    deal = parse_deal(LONE + "talks:\n  - them: April 2, 2027\n")
    terms = deal.talks[0].terms
    assert terms == {"start": "2027-04-02"}
    assert describe(terms, deal.space, speaker=0) == "start: 2 April 2027"
    assert package_words(terms, deal.space) == "start 2 April 2027"


def test_a_history_settles_the_order_of_day_and_month_or_asks(tmp_path):
    path, space = tmp_path / "past.csv", parse_deal(LONE).space
    path.write_text("start,accepted\n03/04/2027,yes\n25/03/2027,no\n")
    days = [offer.terms["start"] for offer in read_history(path, space)]
    assert days == ["2027-04-03", "2027-03-25"]
    path.write_text("start,accepted\n03/04/2027,yes\n")
    with pytest.raises(InputError, match=r"past\.csv:2: start: 03/04/2027 could be"):
        read_history(path, space)


def test_a_plan_gives_dates_for_offers_and_guesses():
    deal = parse_deal(LONE)
    made = plan(deal)
    assert "2027-03-01" <= made.openings[0].package.terms["start"] <= "2027-03-21"
    assert made.zone_probability == pytest.approx(0.8, abs=0.05)
    (guess,) = made.assumptions
    assert "2027-03-05" <= guess.low < guess.high <= "2027-03-25"
    assert PlanFormatter(deal, made).guessed(guess.guess, guess.low).endswith(" March 2027")


def test_a_gap_is_closed_by_a_date():
    deal = parse_deal(LONE.replace("me: 2027-03-21", "me: 2027-03-03"))
    made = plan(deal)
    change = PlanFormatter(deal, made).change(made.gap.changes[-1])
    assert change.endswith("instead of 5 March 2027")
    assert "2027-03-02" <= made.gap.changes[-1].after <= "2027-03-03"


def test_the_example_is_analyzed_on_its_weekly_steps():
    nash = analyze(draw_scenario(read_deal(KITCHEN), 0)).nash_outcome
    assert date.fromisoformat(nash["start date"]).weekday() == 0


def test_a_group_votes_on_a_date():
    group = parse_group("parties: [me, A, B]\nvoting: majority\n" + LONE)
    assert gain(group, "2027-03-20") == pytest.approx(33.3)
