import html
import re
from dataclasses import replace
from pathlib import Path

import pytest

from socialrl import ME, THEM, Talk
from socialrl.dealfile import parse_deal
from socialrl.planner import Advice, plan
from socialrl.planner.results import Answer, Package, Step
from socialrl.reports import brief_page, headlines

DEALS = Path(__file__).parents[2] / "examples" / "deals"


def example(name, *changes):
    text = (DEALS / name).read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return parse_deal(text, Path(name))


def words(page):
    body = re.sub(r"<[^>]+>", "", page[page.index("<body>") : page.index("</main>")])
    return " ".join(html.unescape(body).split())


def sections(page):
    return re.findall(r"<h2>(.*?)</h2>", page)


def first_screen(deal, result):
    return {line.label: line.text for line in headlines(deal, result)}


@pytest.fixture(scope="module")
def job():
    deal = example("job-offer.yaml")
    return deal, plan(deal)


@pytest.fixture(scope="module")
def last_offer():
    deal = example("last-offer.yaml")
    return deal, plan(deal)


def test_the_brief_has_every_part_in_order_and_no_jargon(job):
    page = brief_page(*job)
    assert sections(page) == [
        "Open with",
        "Aim for",
        "Walk away if worse than",
        "Chance of a deal",
        "What to say",
        "Is there room for a deal?",
        "What to trade",
        "Give them a choice",
        "How it may go",
        "Your ladder of concessions",
        "Firm, balanced or quick?",
        "What to find out first",
    ]
    assert "These odds are a model’s" in words(page)
    assert not re.search(r"utility|reservation|policy|simulat|strategist|\bnan\b|None", words(page))


def test_a_lone_price_is_told_in_prices_and_empty_sections_are_left_out(last_offer):
    deal, result = last_offer
    page = brief_page(deal, replace(result, their_limit=(10, 40, 90)))
    assert first_screen(deal, result)["Walk away above"] == "100 USD"
    assert "probably near 60 USD, and four times in five between 10 USD and 90 USD" in words(page)
    assert not {"What to trade", "Give them a choice"} & set(sections(page))


def test_a_sellers_limit_is_exact_off_the_steps(last_offer):
    deal = example(
        "last-offer.yaml",
        ("max: 100, step: 1, me: -1, them: 1", "max: 1000000000, step: 1000, me: 1, them: -1"),
        ("me: {price: 100}", "me: {price: 987654321.07}"),
    )
    assert first_screen(deal, last_offer[1])["Walk away below"] == "987,654,321.07 USD"


@pytest.mark.parametrize(
    ("action", "label", "text", "still_open"),
    [
        ("accept", "Accept", "70 USD", False),
        ("counter", "Counter with", "70 USD", True),
        ("wait", "Your move", "Wait", True),
        ("walk away", "Your move", "Walk away", False),
    ],
)
def test_the_move_comes_first_with_its_reason(last_offer, action, label, text, still_open):
    deal, result = last_offer
    advice = Advice(action, Package({"price": 70}, 30, 0.7), "Because.")
    move, *rest = headlines(deal, replace(result, advice=advice))
    assert (move.label, move.text, move.detail) == (label, text, "Because.")
    assert ("Aim for" in [line.label for line in rest]) == still_open


@pytest.mark.parametrize(
    ("price", "label"), [(70, "Hold to your last offer"), (65, "Counter with")]
)
def test_the_same_terms_again_are_not_called_a_counter(last_offer, price, label):
    deal, result = last_offer
    deal = replace(deal, talks=(Talk(ME, {"price": price}), Talk(THEM, {"price": 95})))
    advice = Advice("counter", Package({"price": 70}, 30, 0.7), "Because.")
    assert headlines(deal, replace(result, advice=advice))[0].label == label


def test_where_no_deal_can_pay_it_gives_the_gap_and_what_would_close_it():
    deal = example("last-offer.yaml", ("me: {price: 100}", "me: {price: 20}"), ("[0, 100]", "60"))
    result = plan(deal)
    page = brief_page(deal, result)
    assert first_screen(deal, result)["The gap"] == "40 USD"
    assert "If your walk-away point were 60 USD instead of 20 USD." in words(page)
    assert sections(page)[-1] == "What would make a deal possible"


def test_the_tree_names_only_what_changes_and_sums_up_a_last_offer(job):
    deal, result = job
    first = {"salary": 195_000, "vacation days": 30, "remote": "full"}
    endings = Answer("accept", 0.7, 9000), Answer("no deal", 0.3, 0)
    last = Step("offer", Package(first | {"salary": 180_000}, 9000, 0.8), 6300, endings)
    theirs = Package({"salary": 160_000, "vacation days": 20, "remote": "none"}, -18_000, 1)
    tree = Step("offer", Package(first, 1, 1), 6300, (Answer("poor offer", 1, 6300, theirs, last),))
    assert (
        "remote none (18,000 worse than no deal) Offer salary 180,000 USD, "
        "the rest as you last offered "
        "They accept 70% of the time; otherwise there is no deal."
    ) in words(brief_page(deal, replace(result, tree=tree)))


def test_text_from_the_file_stays_text():
    deal = example(
        "last-offer.yaml",
        ("Take it or leave it", "<script>alert(1)</script>"),
        ("unit: USD", "unit: <u>$a$</u>"),
        ("price", "<em>"),
    )
    page = brief_page(deal, replace(plan(deal), notes=("<img src=x>",)))
    assert page.count("<script") == 1  # the brief's own
    assert not re.search("<u>|<em>|<img", page)
    assert "<script>alert(1)</script>" in words(page)
    assert "<img src=x>" in words(page)


def test_guesses_are_named_in_plain_words(job):
    assert "what one more vacation day costs them is near" in words(brief_page(*job))
    deal = example("supplier-contract.yaml")
    assert "If stay is near" in words(brief_page(deal, plan(deal)))


def test_a_limit_out_of_range_is_not_said_to_be_agreeable():
    deal = example("used-car.yaml", ("[7000, 9000]", "[11000, 12000]"))
    gap = headlines(deal, plan(deal))[1]
    assert gap.text == "2,500 EUR"
    assert gap.detail.startswith("The closest you can come is 8,500 EUR")


def test_the_brief_and_its_tree_say_which_answer_to_accept():
    deal = example("used-car.yaml")
    result = plan(deal)
    least = f"{result.tree.threshold.terms['price']:,} EUR"
    assert first_screen(deal, result)["Accept if they offer"] == least
    assert f"Then accept {least} or better." in words(brief_page(deal, result))
