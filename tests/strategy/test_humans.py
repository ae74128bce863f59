"""The habits of human-like counterparts, one at a time, with known answers."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from socialrl.agents.players import Scripted
from socialrl.deal import NumericIssue, Space
from socialrl.games import Bargaining, Move, play
from socialrl.strategy.choices import ACCEPT
from socialrl.strategy.clock import Clock
from socialrl.strategy.families import FAMILIES, stack
from socialrl.strategy.humans import DRAWS, FITTED, humans_from
from socialrl.strategy.memory import blank_memory, hear
from socialrl.strategy.shortlist import roundness_of, value_space
from socialrl.strategy.tactics import Tactic, tactic_decision
from socialrl.strategy.trust import SeasonState

from support import haggle, offers_by, price

# A seller whose limit is 100, so that it would open at 140.
PERSON = Tactic(ambition=0.4, anchoring=0.25, leave_below=-9.0, patience=1.0)


def sale(highest=200, opener=0):
    space = Space((NumericIssue("price", 1, highest, 1),))
    return replace(haggle(budget=200, cost=100, opener=opener), space=space)


def asks(tactic, *bids, **setting):
    moves = iter([*map(price, bids), Move.walk_away()])
    episode = play(
        Bargaining(sale(**setting), seed=0), [lambda _: next(moves), Scripted(lambda _: tactic)]
    )
    return [offer["price"] for offer in offers_by(episode, 1)]


@pytest.mark.parametrize("highest", [150, 220])
def test_the_opening_depends_on_the_limit_and_not_on_the_range(highest):
    assert asks(PERSON, highest=highest, opener=1) == [140]


@pytest.mark.parametrize(("bid", "ask"), [(120, 135), (80, 125), (60, 120), (5, 120)])
def test_a_lower_first_offer_pulls_further_until_it_is_absurd(bid, ask):
    assert asks(PERSON, bid) == [ask]


def test_it_splits_the_difference_only_after_a_concession():
    assert asks(PERSON._replace(splitting=0.5), 100, 100, 110, 105) == [130, 130, 120, 120]


def test_it_returns_a_share_of_each_concession():
    assert asks(PERSON._replace(reciprocity=0.5), 100, 104, 114) == [130, 128, 123]


def test_it_prefers_a_round_number_nearby():
    assert asks(PERSON, 108) == [132]
    assert asks(PERSON._replace(rounding=0.1), 108) == [130]


def test_it_leaves_when_insulted():
    touchy = PERSON._replace(leave_below=-1.0)
    assert asks(touchy, 64) == [121]
    assert asks(touchy, 56) == []


def test_roundness_counts_the_round_units_that_divide_an_amount():
    amounts = np.array([0, 19.99, 0.35, 7, 15, 150, 1e9])
    assert roundness_of(amounts).tolist() == [0, 0, 1, 4, 5, 7, 22]


@pytest.mark.parametrize(("bid", "share"), [(99, 0.0), (100, 0.8), (125, 1.0)])
def test_most_people_take_a_last_offer_within_their_limit(bid, share):
    scenario = sale()
    valuation = value_space(scenario.space, scenario.parties[1])
    shortlist, offer = valuation.shortlist(), valuation.offers(np.array([float(bid)]))
    memory = hear(blank_memory(shortlist, SeasonState()), shortlist, offer, np.int32(0))
    people = humans_from(np.random.default_rng(0).random((DRAWS, 2000), dtype=np.float32))
    clock = Clock(*np.float32([0, 0, 1, 0, 0]))
    choices = tactic_decision(people, shortlist, memory, clock, np.float32(0)).choice
    assert np.mean(choices == ACCEPT) == pytest.approx(share, abs=0.05)


def test_a_batch_is_drawn_like_the_family():
    chance = Random(0)
    singly = stack([FAMILIES["human"](chance) for _ in range(2000)])
    batch = humans_from(np.random.default_rng(0).random((DRAWS, 2000), dtype=np.float32))
    for trait, (low, high) in FITTED.items():
        for drawn in (singly, batch):
            quartiles = np.quantile(getattr(drawn, trait), [0, 0.25, 0.5, 0.75, 1])
            assert quartiles == pytest.approx(np.linspace(low, high, 5), abs=0.05 * (high - low))
