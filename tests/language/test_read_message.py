"""`read_message` on cases with known answers, and on messages by writers who never saw its code."""

from collections import Counter

import pytest

from socialrl import ME, THEM, Action, InputError, Talk, parse_deal, read_message

from language_samples import read_craigslist
from message_samples import cases, deal, frontier_offers, mark, mark_price, read_case
from support import needs_data, slow

TYRES = parse_deal("""
unit: EUR
issues:
  price: {min: 6000, max: 10000, step: 50, me: -1, them: 1}
  winter tyres: {options: {not included: {}, included: {me: 400, them: -200}}}
walk_away: {me: {worth: -8500}, them: {worth: [7000, 9000]}}
""")
UNIT_PRICE = parse_deal("""
unit: USD
issues: {unit price: {min: 9, max: 15, step: 0.05, me: -1, them: 1}}
walk_away: {me: 12.40, them: [10, 12]}
""")
START = parse_deal("""
unit: USD a year
issues:
  salary: {min: 150000, max: 210000, step: 1000, me: 1, them: -1}
  start date: {min: 2027-03-01, max: 2027-05-31, me: 50, them: [-200, -50]}
  sabbatical: {min: 0, max: 12, unit: weeks, aliases: [study break], me: 900, them: -700}
walk_away: {me: {worth: 172000}, them: {worth: [-205000, -180000]}}
""")
# Each deal, with the speaker's last offer and the one that it answers.
TALKS = {
    "car": (deal("car"), (7000,), (8400,)),
    "tyres": (TYRES, (7000, "not included"), (8400, "not included")),
    "job": (deal("job"), (195_000, 28, "full", 20_000), (170_000, 20, "two days", 10_000)),
    "parts": (deal("parts"), (13, 5000, 30), (11, 5000, 60)),
    "unit price": (UNIT_PRICE, (13,), (11,)),
    "rent": (deal("rent"), (2000, 12), (2300, 12)),
    "saas": (deal("saas"), (90, 300, 1), (120, 300, 2)),
    "start": (START, (195_000, "2027-05-03", 8), (170_000, "2027-03-15", 0)),
}


def read(name, text):
    about, *offers = TALKS[name]
    terms = (dict(zip(about.space.names, values, strict=True)) for values in offers)
    return read_message(about, text, [Talk(THEM, next(terms)), Talk(ME, next(terms))])


@pytest.mark.parametrize(
    ("name", "text", "stated"),
    [
        ("car", "knock 500 off and we have a deal", [7900]),
        ("car", "7.3k... actually make that 7.2", [7200]),
        ("car", "I don't suppose you'd take 7500?", [7500]),
        ("car", "seven and a half grand", [7500]),
        ("car", "Can you do 5% less?", [7980]),
        ("car", "Let's meet halfway.", [7700]),
        ("car", "I can come up another 250.", [7250]),
        ("car", "My last offer stands.", [7000]),
        ("tyres", "7500 if you throw in the winter tyres", [7500, "included"]),
        (
            "job",
            "if you can do 190k and 25 days vacation I'd give up fully remote",
            [190_000, 25, "two days"],
        ),
        ("job", "185k and 5 weeks of holiday", [185_000, 25]),
        ("job", "185k, 25 days PTO and 2 days WFH", [185_000, 25, "two days"]),
        ("job", "185k plus a 15k signing bonus", [185_000, 15_000]),
        ("job", "I'm on 168k now so I'd need 182k", [182_000]),
        ("parts", "We can do $11.60 on net 15.", [11.6, 15]),
        ("parts", "If you can commit to 10,000 units, we can do $11.60.", [11.6, 10_000]),
        ("parts", "$11.60, payment in advance.", [11.6, 0]),
        ("parts", "5% off $13.00.", [12.35]),
        ("parts", "We can do $60,000 in total for 5,000 units.", [12, 5000]),
        ("parts", "We can do $12.50.\n\nOn Monday, Ada wrote:\n> We offer $11 on net 60.", [12.5]),
        ("parts", "We can do $12.50.\n\nAda Example\nSales\nTel: 555-0120", [12.5]),
        ("unit price", "We can do $11.90 per unit.", [11.9]),
        ("rent", "I pay 2000 now, and similar flats go for 2050. Could we do 2075?", [2075]),
        ("rent", "I could do 2,150 on a two-year lease.", [2150, 24]),
        ("saas", "We would do 3 years at 96 per seat", [96, 3]),
        ("saas", "We can offer $1,320 per seat per year.", [110]),
        ("start", "I could start on 1 April for 185k.", [185_000, "2027-04-01"]),
        ("start", "Could we make the start date April 12th?", ["2027-04-12"]),
        ("start", "I can start two weeks earlier.", ["2027-04-19"]),
        ("start", "I could do 185k with 6 weeks of study break.", [185_000, 6]),
    ],
)
def test_an_offer_is_read_in_the_light_of_the_deal(name, text, stated):
    reading = read(name, text)
    assert (reading.action, reading.doubt) == (Action.OFFER, None)
    assert list(reading.stated.values()) == stated
    assert reading.terms == reading.stated | reading.carried


def test_what_is_not_said_stays_as_in_the_speakers_own_last_offer():
    assert read("parts", "We can do $12.50.").carried == {"volume": 5000, "payment days": 30}
    answering = [Talk(ME, {"unit price": 11, "volume": 4000, "payment days": 60})]
    first = read_message(deal("parts"), "We can do $12.50.", answering)
    assert first.carried == {"volume": 4000, "payment days": 60}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("car", "Did you pay 7900 for it?"),
        ("car", "My wife will kill me if I spend 7900"),
        ("car", "Drop the price or I'll walk away"),
        ("parts", "Sounds good, let me check with my director."),
    ],
)
def test_no_move_is_recognised(name, text):
    assert read(name, text).action is Action.SAY


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("car", "Fill the tank and it's a deal", "fill the tank"),
        ("car", "I can do £6,900.", "£6,900"),
        ("job", "185k plus 10k relocation", "relocation"),
        ("parts", "5,000 units at $11.90 each, for a total of $54,500.", "$54,500"),
        ("car", "Ich kann Ihnen achttausend anbieten, aber nicht mehr.", ""),
        ("start", "I could start on 4/5.", "4/5"),
    ],
)
def test_a_doubt_names_the_words_at_fault(name, text, words):
    reading = read(name, text)
    assert (reading.action, reading.terms) == (None, None)
    assert words in reading.words


def test_a_doubt_offers_the_candidate_readings():
    candidates = read("car", "I could do 7,400 or 7,600.").candidates
    assert {each.terms["price"] for each in candidates} == {7400, 7600}
    [misquoted] = read("car", "Agreed at 8,100.").candidates
    assert (misquoted.action, misquoted.terms) == (Action.OFFER, {"price": 8100})


def test_what_cannot_be_read_at_all_is_refused():
    with pytest.raises(InputError, match="speaker"):
        read_message(deal("car"), "Deal.", speaker=2)
    with pytest.raises(InputError, match=r"talks\[0\]"):
        read_message(deal("car"), "Deal.", [Talk(ME, {"cost": 7000})])


@pytest.mark.parametrize("name", ["examples", "held-out"])
def test_it_is_seldom_wrong_without_a_doubt(name):
    read = [(case, read_case(case)) for case in cases(f"{name}-incoming")]
    marks = Counter(mark(case, reading) for case, reading in read)
    assert marks["wrong"] <= 0.03 * len(read)
    assert marks["right"] >= 0.5 * sum(case["label"]["action"] != "unsure" for case, _ in read)
    assert all(c["label"]["action"] == "accept" for c, r in read if r.action is Action.ACCEPT)


@slow
@needs_data
def test_frontier_models_prices_are_read_or_doubted():
    offers = [each for half in (False, True) for each in frontier_offers(held_out=half)]
    marks = Counter(mark_price(price, reading) for _, price, reading in offers)
    assert marks["wrong"] <= 0.05 * len(offers)
    assert marks["right"] >= 0.75 * len(offers)


@slow
@needs_data
def test_craigslist_is_seldom_read_wrongly():
    messages = read_craigslist(held_out=True)
    wrong = [each for each in messages if each.mark == "wrong"]
    assert len(wrong) <= 0.0349 * len(messages)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("job", "170, got it. I'll take that to the VP and come back Thursday."),
        ("job", "make it 25 and we're good"),
        ("parts", "Our minimum on this die is 4,500 pieces. We offer it at $12.90 apiece."),
    ],
)
def test_a_deferral_or_a_loose_value_is_never_passed_over(name, text):
    reading = read(name, text)
    assert reading.action in (None, Action.SAY) or reading.stated.get("volume") == 4500


def test_the_other_sides_price_beside_a_new_one_is_only_cited():
    assert read("car", "8,400 would ruin us. I must insist on 7,600.").terms == {"price": 7600}


def test_an_option_is_read_even_where_its_name_is_also_one_for_its_issue():
    job = parse_deal("""
issues:
  salary: {min: 150000, max: 210000, step: 1000, me: 1, them: -1}
  remote: {options: {office: {}, hybrid: {me: 5000}, full: {me: 9000}}}
walk_away: {me: {worth: 172000}, them: {worth: [-205000, -180000]}}
""")
    assert read_message(job, "190k, and hybrid").terms == {"salary": 190_000, "remote": "hybrid"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("saas", "perfect, 3pm works. sending an invite now"),
        ("car", "My offer is 7,900 (seven thousand four hundred euros)."),
        ("car", "is 7,400 Swiss francs ok?"),
        ("rent", "2160 for 9 mnths?"),
    ],
)
def test_what_is_left_over_is_a_doubt(name, text):
    assert read(name, text).action is None
