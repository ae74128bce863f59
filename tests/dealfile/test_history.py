from pathlib import Path

import pytest

from socialrl.deal import NamedIssue, NumericIssue, Space
from socialrl.dealfile import PastOffer, read_history
from socialrl.files import InputError

PRICE = Space((NumericIssue("price", 6000, 10_000, 50),))


def history(tmp_path, text, space=PRICE):
    (tmp_path / "past.csv").write_text(text, encoding="utf-8")
    return read_history(tmp_path / "past.csv", space)


def test_the_example():
    path = Path(__file__).parents[2] / "examples" / "deals" / "used-car-history.csv"
    offers = read_history(path, PRICE)
    assert [offer.terms["price"] for offer in offers if offer.accepted] == [7900, 7750, 8100, 7650]
    assert len(offers) == 8


@pytest.mark.parametrize(
    "text",
    [
        "Offer,Outcome\n7200,Rejected\n7900,Accepted\n",
        "Accepted?;Price (EUR)\nnein;7.200\nja;7.900\n",
        "price,offer,accepted\n7.2k,1,0\n$7900,2,TRUE\n",
    ],
)
def test_common_spellings(tmp_path, text):
    expected = [PastOffer({"price": 7200}, False), PastOffer({"price": 7900}, True)]
    assert history(tmp_path, text) == expected


def test_options_survive_a_spreadsheet(tmp_path):
    issues = NamedIssue("uptime", ("99.5%", "99.9%")), NamedIssue("on call", ("yes", "no"))
    space = Space((*issues, NumericIssue("cap", 0, 7)))
    [offer] = history(tmp_path, "Uptime;On_Call;Cap %;accepted\n99,90 %;FALSE;3%;y\n", space)
    assert offer.terms == {"uptime": "99.9%", "on call": "no", "cap": 3}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("7200,maybe", "accepted: should be yes or no"),
        ("7200,", "accepted: is empty"),
        ("n/a,no", "price: should be a number"),
        ("7.2,no", "price: 7.2 is far outside"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=f"past.csv:4: {cause}"):
        history(tmp_path, f"price,accepted\n7900,yes\n\n{row}\n")


def test_an_amount_may_carry_its_own_unit_but_no_other(tmp_path):
    space = Space((NumericIssue("office days per week", 0, 5),))
    offers = history(tmp_path, "office days per week,accepted\n3 Days,no\n1 day,yes\n", space)
    assert [offer.terms["office days per week"] for offer in offers] == [3, 1]
    with pytest.raises(InputError, match="not '2 weeks'"):
        history(tmp_path, "office days per week,accepted\n2 weeks,no\n", space)
