from dataclasses import replace

import pytest

from socialrl.deal import NumericIssue
from socialrl.dealfile import parse_deal, parse_group, read_history
from socialrl.files import InputError
from socialrl.language.packages import package_words, term_words
from socialrl.language.wording import describe

DEAL = """\
unit: EUR a year
issues:
  price: {min: 40, max: 60, unit: per seat, aliases: rate, me: -1, them: 1}
  payment: {min: 1, max: 60, unit: days, aliases: [terms, net], me: 1, them: -1}
  term: {options: [12, 24, open], unit: months, aliases: length}
walk_away: {me: {worth: -40}, them: {worth: 0}}
talks:
  - them: {price: 55.5 per seat, payment: 1 day, term: 24 months}
"""
GROUP = """\
parties: [me, A, B]
voting: majority
issues:
  hours: {min: 0, max: 9, unit: 2, me: 1, them: -1}
budget:
  total: 10
  shares: {x: {aliases: first, me: 1}, y: {them: 1}}
walk_away: {me: {worth: 0}, them: {worth: 0}}
"""


def test_units_and_aliases_are_read_and_shown():
    deal = parse_deal(DEAL)
    assert [i.aliases for i in deal.space.issues] == [("rate",), ("terms", "net"), ("length",)]
    terms = deal.talks[0].terms
    assert terms == {"price": 55.5, "payment": 1, "term": "24"}
    words = package_words(terms, deal.space, deal.unit)
    assert words == "price 55.50 EUR per seat, payment 1 day, term: 24 months"
    said = describe(terms, deal.space, speaker=0, currency="€")
    assert said == "price: €55.50 per seat, payment: 1 day and term: 24"


@pytest.mark.parametrize(
    ("unit", "words"),
    [
        *(("", "3 EUR"), ("%", "3%"), ("$ per seat", "$3 per seat")),
        *(("USD/kg", "3 USD/kg"), ("thousand USD", "3 thousand USD")),
    ],
)
def test_an_issues_own_unit_comes_before_the_deals(unit, words):
    assert term_words(replace(NumericIssue("fee", 0, 9), unit=unit), 3, "EUR a year") == words


def test_a_history_may_use_them(tmp_path):
    path = tmp_path / "past.csv"
    path.write_text("Rate,Net,length,accepted\n50,30 days,12,yes\n")
    (offer,) = read_history(path, parse_deal(DEAL).space)
    assert offer.terms == {"price": 50, "payment": 30, "term": "12"}


def test_one_name_cannot_stand_for_two_issues():
    with pytest.raises(InputError, match=r"deal:4: .*`Rate` names both price and payment"):
        parse_deal(DEAL.replace("net]", "Rate]"))


def test_a_group_takes_them_on_issues_and_shares():
    hours, share, _ = parse_group(GROUP.replace("unit: 2", "unit: h")).space.issues
    assert (hours.unit, share.aliases) == ("h", ("first",))


@pytest.mark.parametrize("party", ["unit", "Unit"])
def test_a_party_named_unit_keeps_its_worth(party):
    group = parse_group(GROUP.replace("A, B", f"{party}, B"))
    assert group.space.issues[0].unit == ""
    point = group.space.encode({"hours": 3, "x": 10, "y": 0})
    assert group.sides[1].party(party, group.space, []).utility(point) == 6
