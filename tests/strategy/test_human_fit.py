"""The shipped human-like counterparts against recorded games that they were not fitted to."""

import sys
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "benchmarks"))

from human_fit.corpus import casino, craigslist, offers_in
from human_fit.planner import checks
from human_fit.planner.model import Model
from human_fit.tactic.checks import forecast_acceptance, forecast_prices
from human_fit.tactic.model import LIMITS

from socialrl.domains.readers.human_game import HumanGame
from socialrl.games import Move
from socialrl.strategy.counterpart import Habits
from socialrl.strategy.humans import FITTED

from support import DATA, haggle, needs_data, price, slow

SHIPPED = {**FITTED, **LIMITS}


def test_echoes_revisions_and_stray_figures_are_not_offers():
    turns = (
        (0, Move.say("I can offer $80.")),
        (0, Move.say("Or how about $90?")),
        (1, Move.say("How about $2?")),
        (1, Move.say("I can do $120.")),
        (0, price(120)),
    )
    game = HumanGame(haggle(opener=1, opening={"price": 150}), turns, {"price": 120}, listing="a")
    assert [(seat, o["price"]) for seat, o in offers_in(game)] == [(1, 150), (0, 90), (1, 120)]


@slow
@needs_data
@pytest.mark.parametrize("corpus", [craigslist, casino])
def test_the_chance_of_acceptance_beats_the_base_rate(corpus):
    chance, accepted, _ = forecast_acceptance(SHIPPED, corpus(DATA / "corpora", held_out=True))
    assert np.mean((chance - accepted) ** 2) < np.var(accepted)


@slow
@needs_data
def test_the_range_holds_the_final_price_about_four_times_in_five():
    prices = forecast_prices(SHIPPED, craigslist(DATA / "corpora", held_out=True))
    assert 0.7 <= prices.held.mean() <= 0.9


@slow
@needs_data
@pytest.mark.parametrize(("corpus", "most"), [(craigslist, 0.191), (casino, 0.211)])
def test_the_planners_people_forecast_acceptance(corpus, most):
    games = corpus(DATA / "corpora", held_out=True)
    chance, accepted, _ = checks.forecast_acceptance(Model(Habits()), games)
    assert np.mean((chance - accepted) ** 2) < most
