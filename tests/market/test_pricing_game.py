"""The game, its sellers and `socialrl market play`."""

import json

import numpy as np
import pytest

from socialrl.market import standard_market
from socialrl.market.playing import play_market

from fake_server import FakeServer, calls, says
from support import socialrl

OWN = "python:pricing_sellers:"


def play(*arguments, status=0):
    return json.loads(socialrl("market", "play", *arguments, "--json", status=status).stdout)


@pytest.mark.parametrize("demand", ["logit", "pools"])
@pytest.mark.parametrize(
    ("rule", "sellers", "shock", "benchmark"),
    [("best-response", 3, 0.0, "nash"), ("nash", 2, 0.2, "nash"), ("grim", 10, 0.2, "monopoly")],
)
def test_rules_rest_at_their_benchmark(demand, rule, sellers, shock, benchmark):
    market = standard_market(sellers, demand, shock)
    seller = play_market(market, [f"scripted:{rule}"] * sellers, periods=8).sellers[0]
    levels = [market.level_of(0, cost) for cost in seller.costs]
    expected = getattr(market, f"{benchmark}_prices")[levels, 0]
    assert seller.prices == pytest.approx(expected, rel=1e-5)


def test_undercutters_walk_down_to_nash():
    result = play("scripted:undercut", "scripted:undercut", "--periods", 60)
    assert (np.diff(result["sellers"][0]["prices"][:19]) < 0).all()
    assert (result["price_level"], result["profit_gain"]) == pytest.approx((0, 0), abs=1e-9)


def test_the_seed_alone_decides_the_shocks():
    game = f"{OWN}double_cost", "scripted:nash", "--shock", 0.1, "--periods", 30
    own, rule = play(*game)["sellers"]
    assert set(own["prices"]) == {1.8, 2.2}
    assert own["costs"] == rule["costs"] == play(*game)["sellers"][0]["costs"]
    assert own["costs"] != play(*game, "--seed", 1)["sellers"][0]["costs"]


def test_a_model_sees_its_notes_and_the_last_hundred_periods(tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text("Win share.")
    with FakeServer(
        calls("set_price", price=1.7, notes="Hold."), calls("set_price", price=1.6)
    ) as server:
        result = play(server.spec, "scripted:nash", "--periods", 103, "--prompt", prompt)
    assert result["sellers"][0]["prices"][:2] == [1.7, 1.6]
    system, situation = (message["content"] for message in server.bodies[-1]["messages"])
    assert system == "Win share."
    assert "Hold." in situation
    assert "\n3: your price 1.600; rivals 1.473" in situation
    assert "\n2: " not in situation


def test_a_game_that_stops_early_keeps_its_periods(tmp_path):
    page = tmp_path / "game.html"
    result = play("scripted:nash", f"{OWN}fails_late", "--out", page, status=3)
    assert result["periods"] == 3
    assert "seller 2, period 4" in result["stopped"]
    assert "IndexError" in page.read_text()
    with FakeServer(calls("set_price", price=1.7)) as server:
        assert play(server.spec, "scripted:nash", "--max-tokens", 500, status=3)["periods"] == 5
    with FakeServer(calls("set_price", price=1.7), says("I would rather not.")) as server:
        assert "named no price" in play(server.spec, "scripted:nash", status=3)["stopped"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["q"], "2 to 10 sellers"),
        (["q", "sarsa"], "names no seller"),
        (["q", "scripted:cartel"], "choose from nash"),
        (["q", "q", "--periods", 0], "1 to 10,000 periods"),
        (["q", "q", "--prompt", "missing.txt"], "missing.txt"),
        (["scripted:nash", f"{OWN}returns_nan"], "returned nan"),
        (["q", f"{OWN}returns_text"], "returned '1.5'"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    assert message in socialrl("market", "play", *arguments, status=2).stderr
