"""Describing and editing a deal, through the forms as a browser would send them."""

import random
from pathlib import Path

import numpy as np
import pytest

from socialrl.files import InputError, parse_number
from socialrl.planner import plan
from socialrl.web.deals import inputs
from socialrl.web.deals.drafts import Draft

from form_support import JOB, SUPPLIER, Page, gain

EXAMPLES = Path(__file__).parents[2] / "examples" / "deals"
TWO_SIDED = [t for t in map(Path.read_text, sorted(EXAMPLES.glob("*.yaml"))) if "parties:" not in t]
ODD_DEAL = """\
Title: Odd  # as typed
Issues:
  Price: {Min: 10, Max: 20, Me: -1, Them: 1}
  colour: {options: [red, blue]}
Walk Away:
  Me: {price: 18, colour: RED, chance: 50%, otherwise: {worth: -20}}
  Them: {price: [11, 15], colour: red}
must have:
  - price <= 19
"""


@pytest.mark.parametrize(
    ("typed", "limit"), [("4k", 4000), ("$4,500", 4500), ("4.200,50", 4200.5), ("4 100 €", 4100)]
)
def test_two_numbers_are_read_as_people_type_them(start, typed, limit):
    saved = start("price", {"asking": "5,000", "limit": typed})
    assert gain(saved, 3000) == limit - 3000
    assert saved.deal.talks[0].terms == {"price": 5000}


def test_every_error_stands_beside_its_field_and_nothing_typed_is_lost(send, store):
    typed = {"side": "sell", "asking": "lots", "limit": "8.500", "title": '<b>"Van"</b>'}
    response = send("/deals/new/price", typed)
    page = Page(response)
    assert response.status_code == 400
    assert typed.items() <= page.values.items()
    assert set(page.errors) == {"asking", "limit"}
    assert "ambiguous" in page.errors["limit"]
    assert not store.all()


@pytest.mark.parametrize(
    ("kind", "typed", "field"),
    [
        ("price", {"asking": "9200", "limit": "8"}, "limit"),
        ("price", {"asking": "9200", "limit": "8000", "side": "rent"}, "side"),
        ("job", JOB | {"other_salary": "125"}, "other_salary"),
        ("job", JOB | {"theirs": "125 to 150k"}, "theirs"),
        ("job", JOB | {"share": "0.5"}, "share"),
        ("job", JOB | {"stay": "0"}, "stay"),
        ("supplier", SUPPLIER | {"years": "5"}, "horizon"),
        ("sale", {"asking": "900", "limit": "700", "extra2": "delivery"}, "mine2"),
        ("sale", {"asking": "900", "limit": "700", "extra1": "Price", "mine1": "5"}, "extra1"),
    ],
)
def test_a_likely_slip_is_questioned(send, kind, typed, field):
    assert list(Page(send(f"/deals/new/{kind}", typed)).errors) == [field]


@pytest.mark.parametrize(
    ("stay", "bonus", "equity"), [("2", 5000, 10_000), ("4", 2500, 10_000), ("8", 1250, 5000)]
)
def test_a_bonus_and_equity_are_spread_over_the_stay(start, stay, bonus, equity):
    saved = start("job", JOB | {"stay": stay})  # half of 80,000 counts, and vests over four years
    assert gain(saved, 120_000, 10_000, 80_000) == pytest.approx(-5000 + bonus + equity)


def test_a_job_holds_only_the_terms_at_stake(start):
    saved = start("job", {"salary": "50k", "other_salary": "52k", "remote": "0", "made": "no"})
    assert saved.deal.space.names == ("salary", "signing bonus", "remote days a week")
    assert gain(saved, 50_000, 0, 2) == 0  # a remote day is 2% of the salary
    assert not saved.deal.talks


def test_contracts_are_compared_over_one_horizon(start):
    saved = start("supplier", SUPPLIER)
    rival = 48_000 + 2 * 50_000 + 2000
    assert gain(saved, 45, 3, 30, 0) == pytest.approx(rival - 3 * 45_000)
    assert gain(saved, 45, 1, 30, 0) == pytest.approx(rival - 45_000 - 2 * 50_000)


@pytest.mark.parametrize(("kind", "sign"), [("purchase", 1), ("sale", -1)])
def test_an_extra_helps_the_buyer_and_costs_the_seller(start, kind, sign):
    extra = {"extra1": "delivery", "mine1": "60", "theirs1": "40", "theirs": "800"}
    saved = start(kind, {"asking": "900", "limit": "800"} | extra)
    assert gain(saved, 800, "included") == sign * 60
    assert saved.deal.their_gains(np.empty((1, 0)), np.array([[800.0, 1]])) == -sign * 40


@pytest.mark.parametrize("text", [ODD_DEAL, *TWO_SIDED])
def test_saving_an_untouched_form_changes_nothing(store, edit, text):
    assert edit(store.create(text), {}).text == text


def test_an_edit_keeps_the_other_sections_and_their_comments(store, edit):
    text = (EXAMPLES / "job-offer.yaml").read_text()
    typed = {"walk_away.me.salary": "175k", "must_have.remote": ["two days", "full"]}
    saved = edit(store.create(text), typed)
    assert saved.text.startswith(text.partition("\nwalk_away:")[0])
    assert gain(saved, 175_000, 20, "two days") == 0
    assert gain(saved, 210_000, 20, "none") == -np.inf


def test_keys_are_edited_however_they_were_spelled(store, edit):
    saved = edit(store.create(ODD_DEAL), {"issues.Price.max": "30", "walk_away.me.chance": "100%"})
    assert saved.deal.space.issues[0].high == 30
    assert gain(saved, 18, "red") == 0


def test_a_new_horizon_revalues_the_bonus(start, edit):
    saved = edit(start("job", JOB), {"let.years you expect to stay": "2"})
    assert gain(saved, 125_000, 10_000, 0) == 5000


def test_the_readers_error_stands_beside_its_field(send, store):
    saved = store.create((EXAMPLES / "used-car.yaml").read_text())
    page = Page(send(f"/deals/{saved.id}/edit", {"issues.price.min": "20k", "title": "Van"}))
    assert page.errors == {"issues.price.min": "20,000 is above max, 10,000; swap them."}
    assert page.values["title"] == "Van"
    assert store.get(saved.id).text == saved.text


def test_a_stale_form_saves_nothing_and_keeps_what_was_typed(send, store, edit):
    saved = store.create(ODD_DEAL)
    edit(saved, {"unit": "EUR"})
    response = send(f"/deals/{saved.id}/edit", {"revision": saved.revision, "title": "Late"})
    assert (response.status_code, Page(response).values["title"]) == (409, "Late")
    assert store.get(saved.id).deal.title == "Odd"


def test_terms_are_added_and_removed_throughout(start, edit):
    saved = start("price", {"asking": "900", "limit": "800"})
    saved = edit(saved, {"name": "warranty", "now": "6", "far": "24", "me": "5"}, "terms")
    saved = edit(saved, {"name": "delivery", "now": "no", "far": "yes", "me": "30"}, "terms")
    assert saved.deal.talks[0].terms == {"price": 900, "warranty": 6, "delivery": "no"}
    assert gain(saved, 800, 12, "yes") == 60
    saved = edit(saved, {"remove.warranty": "yes", "remove.delivery": "yes"})
    assert (saved.deal.talks[0].terms, gain(saved, 800)) == ({"price": 900}, 0)


def test_a_shown_number_reads_back_as_itself():
    rng = random.Random(0)
    for _ in range(500):
        number = round(rng.uniform(-1, 1) * 10 ** rng.randrange(8), rng.randrange(6))
        assert parse_number(inputs.shown(number)) == number
        assert parse_number(inputs.written(number)) == number


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("7k-9k", ["7000", "9000"]),
        ("-300 to -900", ["-900", "-300"]),
        ("$1,000 – $2,000", ["1000", "2000"]),
        ("500 to 2k", ["500", "2000"]),
        ("6 to 16%", ["6%", "16%"]),
        ("−5", "-5"),
    ],
)
def test_ranges(typed, held):
    assert inputs.quantity(typed) == held


def test_a_range_has_three_numbers_at_most():
    with pytest.raises(InputError, match="range"):
        inputs.quantity("1 to 2 to 3 to 4")


@pytest.mark.parametrize(
    "text", ["{a: 1, b: {c: 2}}", "b: &x {c: 2}\nd: *x\n", "---\n  b:\n    c: 2\n  a: 1\n..."]
)
@pytest.mark.parametrize("value", ["null", "a: b # c", "1,200", "Zoë"])
def test_a_draft_is_written_back_whatever_the_files_layout(text, value):
    draft = Draft(text)
    draft.put(("b", "c"), value)
    assert Draft(draft.text()).data == Draft(text).data | {"b": {"c": value}}


def test_a_term_keeps_its_unit_and_other_names_through_edits(start, edit, client):
    saved = start("price", {"asking": "5,000", "limit": "4k"})
    term = {"name": "warranty", "now": "0", "far": "24", "me": "20", "unit": "months"}
    saved = edit(saved, term, "terms")
    saved = edit(saved, {"issues.warranty.aliases": "cover, guarantee"})
    saved = edit(saved, {"issues.warranty.max": "36"})
    issue = saved.deal.space.issues[1]
    assert (issue.high, issue.unit, issue.aliases) == (36, "months", ("cover", "guarantee"))
    assert "Highest warranty (months)" in client.get(f"/deals/{saved.id}/edit").text
    assert edit(saved, {"issues.warranty.unit": ""}).deal.space.issues[1].unit == ""


def test_a_date_is_added_and_edited(start, edit, send, client):
    saved = start("price", {"asking": "5,000", "limit": "4k"})
    term = {"name": "delivery", "now": "March 20, 2027", "far": "2027-03-01", "me": "-10"}
    unclear = Page(send(f"/deals/{saved.id}/terms", term | {"far": "03/04/2027"}))
    assert "3 April 2027 or 4 March 2027" in unclear.errors["far"]
    saved = edit(saved, term | {"them": "5"}, "terms")
    assert gain(saved, 4000, "2027-03-10") == 100
    assert saved.deal.talks[0].terms == {"price": 5000, "delivery": "2027-03-20"}
    assert 'type="date" value="2027-03-01"' in client.get(f"/deals/{saved.id}/edit").text
    changes = {
        "walk_away.me.delivery": "2027-03-15",
        "walk_away.them.delivery": "5 March 2027 to 2027-03-18",
        "must_have.delivery.max": "2027-03-18",
    }
    saved = edit(saved, changes)
    assert [gain(saved, 4000, day) for day in ("2027-03-10", "2027-03-19")] == [50, -np.inf]
    page = client.get(f"/deals/{saved.id}/walk-away").text
    assert "5 March 2027 to 18 March 2027" in page


def test_the_aim_with_a_supplier_is_near_their_floor_or_says_why_not(start):
    quote = {"price": "50", "units": "1000", "other_price": "52", "theirs": "46 to 48"}
    found = plan(start("supplier", quote).deal)
    assert 43 < found.aim.terms["price"] < 49
    assert found.aim.terms["price"] >= 46 or "beyond your guess" in found.notes[-1]
