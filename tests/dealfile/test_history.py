from datetime import date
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


def test_a_ledger_keeps_who_sold_what_and_when(tmp_path):
    text = (
        "PO,Order Date,Supplier,Item,List Price,Price Paid,Status\n"
        "1,25/03/2026,Acme,toner,90,81,Paid\n2,26/03/2026,Acme,van,,41000,Void\n"
    )
    [row] = history(tmp_path, text)
    details = {"list_price": 90, "vendor": "Acme", "item": "toner", "day": date(2026, 3, 25)}
    assert row == PastOffer({"price": 81}, True, **details)
    assert "Columns ignored: PO. Rows that are cancelled" in row.table_notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "qty,unit price,total,list price\n10,7200,72000,8000\n",
        "qty,total,list price\n10,72000,8000\n",
        "qty,amount,quote\n10,72000,80000\n",
        "quantity,unit price,msrp\n100,72,80\n",
        "unit cost,line total,quote\n72,7200,8000\n",
        "list price,discount\n8000,10%\n",
        "list price,Discount %\n8000,10\n",
        "list price,discount\n8000,-0.1\n",
        "list price,discount\n8000,800\n",
    ],
)
def test_prices_are_restated_as_this_deal_counts_them(tmp_path, text):
    [row] = history(tmp_path, text)
    assert (row.terms["price"], row.list_price) == pytest.approx((7200, 8000))


@pytest.mark.parametrize("text", ["discount\n10%\n", "price,discount amount\n720,80\n"])
def test_a_discount_needs_no_list_price(tmp_path, text):
    assert history(tmp_path, text)[0].discount == pytest.approx(0.1)


def test_an_issue_keeps_its_own_column(tmp_path):
    space = Space((*PRICE.issues, NumericIssue("quantity", 1, 9), NumericIssue("discount", 0, 9)))
    [row] = history(tmp_path, "price,quantity,discount,accepted\n7200,3,5,no\n", space)
    assert row == PastOffer({"price": 7200, "quantity": 3, "discount": 5}, False)


def test_stages_and_counters(tmp_path):
    text = "price,round,answer\n7000,1,no\n7200,2,Counter-offer\n7400,best and final,yes\n"
    read = [(row.stage, row.countered) for row in history(tmp_path, text)]
    assert read == [("opening", False), (None, True), ("final", False)]
    assert history(tmp_path, "opening offer,accepted\n7000,no\n")[0].stage == "opening"


def test_offers_with_no_answers_are_not_taken_as_paid(tmp_path):
    with pytest.raises(InputError, match="lists offers, so it needs a column headed 'accepted'"):
        history(tmp_path, "offer,took it\n7000,no\n")


def test_a_bad_list_price_is_named_by_its_heading(tmp_path):
    with pytest.raises(InputError, match=r"past\.csv:2: MSRP: should be a number"):
        history(tmp_path, "price,MSRP\n7000,ask Jo\n")
