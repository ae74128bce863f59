import math

import jax
import numpy as np
import pytest

from socialrl.agents.seat_state import SeatState
from socialrl.arena.sides import sides_of
from socialrl.games import Bargaining
from socialrl.strategy.families import stack
from socialrl.strategy.policy import policy_decision
from socialrl.strategy.tactics import Tactic
from socialrl.training import Recipe, Training
from socialrl.training.league import League, interleave
from socialrl.training.loop import learn

from support import haggle, slow

pytestmark = slow

ULTIMATUMS = [haggle(100, cost, 100, rounds=1) for cost in np.arange(0.25, 100, 0.5)]
RECIPE = Recipe(num_steps=16, num_minibatches=4, self_play_envs=0, vary_rules=False)


def learned_offer(sides):
    league = jax.device_put(League(interleave(sides), stack([Tactic(endgame_threshold=0.0)]), None))
    policy, _ = learn(league, Training(iterations=150, season=1, recipe=RECIPE))
    view = Bargaining(ULTIMATUMS[0]).view()
    seat_state = SeatState(view)
    return seat_state.move(view, policy_decision(policy, *seat_state.observe(view))).outcome[
        "price"
    ]


def test_ppo_finds_the_best_take_it_or_leave_it_offer():
    """The seller's limit is uniform on 0–100, so an offer p gains (100 − p) · p / 100."""
    buyer, seller = sides_of(ULTIMATUMS)
    offer = learned_offer((buyer._replace(ceiling=np.ones_like(buyer.ceiling)), seller))
    assert offer == pytest.approx(50, abs=6)
    assert (100 - offer) * offer / 100 > 0.985 * 25


def test_ppo_finds_the_offer_with_the_best_outcome_optimality():
    """As a share of each zone, an offer p earns −q ln q, with q = 1 − p / 100."""
    assert learned_offer(sides_of(ULTIMATUMS)) == pytest.approx(100 * (1 - 1 / math.e), abs=6)
