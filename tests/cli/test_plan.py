import json
import shutil
from pathlib import Path

import pytest

from support import socialrl

DEALS = Path(__file__).parents[2] / "examples" / "deals"
LAST_OFFER = DEALS / "last-offer.yaml"
BUYING = "--buy", "--asking", "9,200", "--limit", "8.5k", "--unit", "EUR"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_it_shows_the_first_screen_and_says_where_the_page_is(folder):
    shown = " ".join(socialrl("plan", LAST_OFFER).stdout.split())
    assert "Walk away above: 100 USD" in shown
    assert "These odds are a model’s" in shown
    assert shown.endswith("last-offer-brief.html")
    assert "Take it or leave it" in (folder / "last-offer-brief.html").read_text(encoding="utf-8")


def test_json_is_one_object_and_writes_a_page_only_when_asked(folder):
    result = json.loads(socialrl("plan", LAST_OFFER, "--json").stdout)
    assert result["opening"] == [{"price": pytest.approx(50, abs=2)}]
    assert result["zone_probability"] == pytest.approx(1, abs=0.01)
    assert result["deal_probability"] == pytest.approx(0.5, abs=0.03)
    assert result["expected_gain"] == pytest.approx(25, abs=1)
    assert result["tree"]["action"] == "offer"
    assert not list(folder.iterdir())
    again = json.loads(socialrl("plan", LAST_OFFER, "--json", "--out", "a.html").stdout)
    assert again == result | {"page": "a.html"}
    assert (folder / "a.html").exists()


def test_a_must_have_sets_the_walk_away_point_and_offers_that_break_it_have_no_gain(folder):
    text = LAST_OFFER.read_text(encoding="utf-8").replace("opens: me", "opens: them")
    (folder / "strict.yaml").write_text(
        text.replace("rounds: 1", "rounds: 2") + "must_have:\n  - price <= 60\n"
    )
    done = socialrl("plan", "strict.yaml", "--json", "--out", "strict.html")
    offers = [answer["package"] for answer in json.loads(done.stdout)["tree"]["answers"]]
    assert None in [offer["gain"] for offer in offers if offer]
    assert "Walk away above: 60 USD" in done.stderr


def test_history_reaches_the_plan(folder):
    (folder / "past.csv").write_text("price,accepted\n" + "20,yes\n" * 8)
    result = json.loads(socialrl("plan", LAST_OFFER, "--history", "past.csv", "--json").stdout)
    assert result["opening"][0]["price"] < 45


def test_two_prices_print_their_assumptions_and_save_a_deal_that_plans_the_same():
    done = socialrl("plan", *BUYING, "--save", "car.yaml", "--json")
    assert "Assumptions" in done.stderr
    assert "8,500 EUR" in done.stderr
    assert json.loads(socialrl("plan", "car.yaml", "--json").stdout) == json.loads(done.stdout)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "give a deal file, or"),
        (("--sell", *BUYING), "one of --buy and --sell"),
        (("--asking", "9200", "--limit", "8500"), "say which side you are on"),
        (("--buy", "--asking", "9200"), "add --limit, the most you would pay"),
        (("--sell", "--limit", "9200"), "add --asking"),
        (("past.csv",), "is a table, not a deal file"),
        (("Mine",), "did you mean mine.yaml?"),
        (("mine.yaml", "--out", "brief.pdf"), "name it brief.html"),
        (("--buy", "--asking", "9200", "--limit", "8.500"), "--limit: 8.500 is ambiguous"),
        (("mine.yaml", "--limit", "80"), "a deal file alone"),
        (("missing.yaml",), "missing.yaml"),
        (("mine.yaml", "--out", "mine.yaml"), "would overwrite"),
        ((*BUYING, "--save", "mine.yaml"), "already holds something else"),
    ],
)
def test_bad_input_exits_2_and_harms_no_file(folder, arguments, cause):
    shutil.copy(LAST_OFFER, "mine.yaml")
    assert cause in socialrl("plan", *arguments, status=2).stderr
    assert [file.read_bytes() for file in folder.iterdir()] == [LAST_OFFER.read_bytes()]
