"""No typed answer is dropped, no stale form undoes a newer one, and a likely typo is queried."""

import html
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from socialrl.dealfile import parse_deal
from socialrl.web.deals.forms import FormError
from socialrl.web.deals.presets import PRESETS

from form_support import JOB, SUPPLIER, Page, gain

EXAMPLES = Path(__file__).parents[2] / "examples"
CAR = (EXAMPLES / "deals" / "used-car.yaml").read_text()
PRICES = {"asking": "900", "limit": "800"}
LEAST = {
    "price": PRICES,
    "purchase": PRICES,
    "sale": PRICES,
    "job": {"salary": "120k", "other_salary": "125k"},
    "supplier": {"price": "50", "units": "1,000", "other_price": "48"},
}
EXTRA = {"extra1": "delivery", "mine1": "60", "theirs1": "40", "theirs": "850"}
MORE = {
    "price": {"currency": "EUR", "kind": "car"},
    "purchase": EXTRA,
    "sale": EXTRA,
    "job": JOB | {"vacation": "20", "remote": "1", "top_bonus": "21k", "top_equity": "101k"},
    "supplier": SUPPLIER | {"fee": "1k", "theirs": "46", "later": "52", "cash": "8%"},
}


def other_answers(field, typed):
    """Answers that differ from `typed`. One of two may be what an empty field means."""
    if field.options:
        return [option for option in field.options if option != typed][:1]
    if not typed:
        return ["3", "2"]
    figure = field.read(typed)
    figure = figure[0] if isinstance(figure, list) else figure
    if isinstance(figure, str):
        return ["7%" if figure.endswith("%") else "other"]
    return [str(round(figure * 1.04) + 1)]


def meaning(preset, typed):
    """All that a plan can see of the deal, or None where the form asks."""
    try:
        deal = parse_deal(preset.text(typed))
    except FormError:
        return None
    ends = [(getattr(each, "low", 0), getattr(each, "high", 1)) for each in deal.space.issues]
    corners = np.array(list(product(*ends)), dtype=float)
    theirs = deal.their_gains(np.full((1, len(deal.guesses)), 0.5), corners)
    settings = deal.title, deal.unit, deal.kind, deal.need, deal.style, deal.talks, deal.space
    extras = deal.reasons, deal.rivals, deal.bidders, deal.counterpart
    return repr((settings, extras, deal.my_gains(corners).tolist(), theirs.tolist()))


@pytest.mark.parametrize("more", [False, True])
@pytest.mark.parametrize("kind", PRESETS)
def test_each_field_of_a_preset_changes_the_deal_or_the_form_asks(kind, more):
    preset = PRESETS[kind]
    typed = preset.form.first_values | LEAST[kind] | (MORE[kind] if more else {})
    before = meaning(preset, typed)
    assert before
    dropped = [
        field.name
        for field in preset.form.fields
        if all(
            meaning(preset, typed | {field.name: other}) == before
            for other in other_answers(field, typed[field.name])
        )
    ]
    assert not dropped


def test_the_alternatives_days_off_ask_for_the_offers_and_then_count(send, start):
    typed = LEAST["job"] | {"other_vacation": "25", "other_remote": "3"}
    assert set(Page(send("/deals/new/job", typed)).errors) == {"vacation", "remote"}
    saved = start("job", typed | {"vacation": "20", "remote": "0"})
    assert gain(saved, 125_000, 0, 20, 0) == -5 * 480 - 3 * 2400


@pytest.mark.parametrize(
    ("now", "far", "term"),
    [
        ("0 months", "12 months", (0, 12, "months")),
        ("0 USD", "1,500 USD", (0, 1500, "USD")),
        ("$0", "$1.5k", (0, 1500, "$")),
        ("1 year", "3 years", (1, 3, "years")),
        ("0", "20kg", (0, 20, "kg")),
        ("5%", "2.5%", (2.5, 5, "%")),
        ("60 days", "30", (30, 60, "days")),
        ("none", "1,500 USD, 2,000 USD", ("none", "1,500 USD", "2,000 USD")),
        ("2 days", "full", ("2 days", "full")),
        ("1st floor", "2nd floor,3rd floor", ("1st floor", "2nd floor", "3rd floor")),
    ],
)
def test_a_new_term_is_a_range_if_both_ends_are_amounts(store, edit, now, far, term):
    saved = edit(store.create(CAR), {"name": "extra", "now": now, "far": far, "me": "1"}, "terms")
    issue = saved.deal.space.issues[1]
    assert (getattr(issue, "options", None) or (issue.low, issue.high, issue.unit)) == term


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"now": "6 months", "far": "2 years"}, "far"),
        ({"now": "0 months", "far": "6 months, 12 months"}, "far"),
        ({"now": "0 months", "far": "12 months", "unit": "days"}, "unit"),
        ({"now": "0", "far": "lots"}, "far"),
        ({"now": "no", "far": "No"}, "far"),
    ],
)
def test_an_unclear_term_is_asked_about(store, send, typed, field):
    response = send(f"/deals/{store.create(CAR).id}/terms", {"name": "extra", "me": "1"} | typed)
    assert list(Page(response).errors) == [field]


def test_adding_and_removing_a_term_keeps_how_the_talks_ended(store, edit):
    saved = store.create(CAR.partition("talks:")[0] + "talks:\n- them: 8000\n- me: accept\n")
    saved = edit(saved, {"name": "tyres", "now": "no", "far": "yes", "me": "200"}, "terms")
    assert saved.deal.transcript.agreed == {"price": 8000, "tyres": "no"}
    assert edit(saved, {"remove.tyres": "yes"}).deal.transcript.agreed == {"price": 8000}


def test_a_removed_term_that_the_costs_need_stays_as_quoted(start, edit):
    saved = edit(start("supplier", SUPPLIER | {"years": "2"}), {"remove.years": "yes"})
    assert "years" not in saved.deal.space.names
    assert gain(saved, 45, 30, 0) == pytest.approx(2 * 3000 + 2000)


def test_a_term_that_cannot_go_says_why_beside_its_box(store, edit, send):
    saved = edit(store.create(CAR), {"name": "mats", "now": "no", "far": "yes", "me": "9"}, "terms")
    errors = Page(send(f"/deals/{saved.id}/edit", {"remove.price": "yes"})).errors
    assert errors["remove.price"].startswith("The deal cannot do without price.")


@pytest.mark.parametrize("stale_limit", [{}, {"walk_away.me.price": "8,400"}])
def test_a_stale_form_sent_twice_keeps_the_newer_limit(client, start, store, edit, stale_limit):
    saved = start("price", {"asking": "9,200", "limit": "8,500"})
    path = f"/deals/{saved.id}/edit"
    other_tab = Page(client.get(path)).values | {"title": "Van"} | stale_limit
    edit(saved, {"walk_away.me.price": "8,000"})
    refused = client.post(path, data=other_tab)
    assert refused.status_code == 409
    assert "Your price: now 8,000, was 8,500." in refused.text
    assert ("You typed 8,400" in refused.text) == bool(stale_limit)
    client.post(path, data=Page(refused).values, follow_redirects=False)
    saved = store.get(saved.id)
    assert (saved.deal.title, gain(saved, 8000)) == ("Van", 0)


def test_a_stale_correction_sent_twice_keeps_the_newer_limit(client, start, store, edit):
    saved = start("price", {"asking": "9,200", "limit": "8,500"})
    path = f"/deals/{saved.id}/walk-away"
    other_tab = Page(client.get(path)).values
    edit(saved, {"walk_away.me.price": "8,000"})
    client.post(path, data=Page(client.post(path, data=other_tab)).values, follow_redirects=False)
    assert gain(store.get(saved.id), 8000) == 0


@pytest.mark.parametrize(
    ("kind", "typed", "figure"),
    [
        ("price", {"asking": "14,500", "limit": "1,320"}, 1320),
        ("price", {"asking": "14,500", "limit": "132,000"}, 132_000),
        ("job", JOB | {"other_salary": "12,500"}, 12_500),
        ("supplier", SUPPLIER | {"other_price": "480"}, 480),
    ],
)
def test_a_new_deals_likely_typo_is_queried_until_ticked(send, start, store, kind, typed, figure):
    asked = send(f"/deals/new/{kind}", typed)
    assert f"{figure:,} is far from" in asked.text
    assert send(f"/deals/new/{kind}", Page(asked).values).status_code == 400
    assert not store.all()
    assert start(kind, typed | {"right": str(figure)}).deal.confirmed == (figure,)


def test_an_edits_likely_typo_is_queried_once(store, send, edit):
    saved, typed = store.create(CAR), {"walk_away.me.price": "85,000"}
    assert "Did you mean 8,500 EUR?" in send(f"/deals/{saved.id}/edit", typed).text
    assert store.get(saved.id).text == CAR
    saved = edit(edit(saved, typed | {"right": "85000"}), {"title": "Van"})
    assert (saved.deal.confirmed, gain(saved, 85_000)) == ((85_000,), 0)


def test_a_cost_is_shown_and_typed_without_its_minus_sign(store, client, send, edit):
    saved = store.create((EXAMPLES / "deals" / "job-offer.yaml").read_text())
    name, page = "issues.vacation days.them.cost", client.get(f"/deals/{saved.id}/edit")
    assert "What one more vacation day costs them" in page.text
    assert Page(page).values[name] == "300 to 900"
    assert send(f"/deals/{saved.id}/edit", {name: "-500"}).status_code == 400
    guess = edit(saved, {name: "100 to 500"}).deal.guesses[1]
    assert (guess.low, guess.high) == (-500, -100)


def test_a_firm_limit_and_an_expected_length_replace_each_other(store, edit):
    deal = (saved := edit(store.create(CAR), {"deadline": "3"})).deal
    assert (deal.rounds, deal.has_deadline) == ((3, 3), True)
    deal = edit(saved, {"rounds": "4 to 8"}).deal
    assert (deal.rounds, deal.has_deadline) == ((4, 8), False)


def test_only_a_plain_amount_brings_up_a_keypad(client, store):
    def keypads(path):
        rows = client.get(path).text.splitlines()
        return {row.split('name="')[1].split('"')[0] for row in rows if "inputmode" in row}

    assert keypads("/deals/new/price") == {"asking", "limit"}
    editing = keypads(f"/deals/{store.create(CAR).id}/edit")
    assert "walk_away.me.price" in editing
    assert not editing & {"walk_away.them.price", "rounds", "issues.price.them"}


def test_a_long_calendar_is_read_in_a_windows_zone_and_outlasts_an_error(client, store):
    week = (EXAMPLES / "calendars" / "week.ics").read_bytes()
    old = b"BEGIN:VEVENT\nUID:%d\nDTSTART:20200106T090000Z\nDESCRIPTION:%s\nEND:VEVENT\n"
    past = b"".join(old % (n, b"agenda " * 700) for n in range(1000))
    files = {"calendar": ("all.ics", week.replace(b"END:VCALENDAR", past + b"END:VCALENDAR"))}
    typed = {"title": "Budget", "minutes": "60", "start": "2027-01-04", "hours": "whenever"}
    typed["timezone"] = "Pacific Standard Time"
    asked = Page(client.post("/deals/new/meeting", data=typed, files=files))
    assert list(asked.errors) == ["hours"]
    client.post("/deals/new/meeting", data=asked.values | {"hours": "9-17"}, follow_redirects=False)
    assert store.all()[0].deal.meeting.timezone.key == "America/Los_Angeles"


def test_a_calendar_past_the_limit_gets_a_page_that_says_what_to_do(client):
    response = client.post("/deals/new/meeting", headers={"Content-Length": str(2**27)})
    assert response.status_code == 413
    assert "limit of 64 MiB, so nothing was saved. Export fewer" in html.unescape(response.text)
