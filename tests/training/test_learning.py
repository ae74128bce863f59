import math

import jax
import numpy as np
import pytest

from socialrl.agents.seat_state import SeatState
from socialrl.games import Bargaining
from socialrl.strategy.policy import policy_decision
from socialrl.strategy.tactics import Tactic
from socialrl.training import Recipe, Training
from socialrl.training.league import new_league
from socialrl.training.loop import learn

from support import haggle, slow

pytestmark = slow

ULTIMATUMS = [haggle(100, cost, 100, rounds=1) for cost in np.arange(0.25, 100, 0.5)]
RECIPE = Recipe(
    num_steps=16,
    num_minibatches=4,
    self_play_envs=0,
    fitted_share=0,
    people_share=0,
    vary_rules=False,
)


def learned_offer(*, by_zone):
    league = new_league(ULTIMATUMS, 0, hides=(False, False))
    league = league.against(lambda _: Tactic(endgame_threshold=0.0), 0)
    mine, theirs = jax.tree.map(lambda x: x[::2], league.sides)  # always as the buyer
    mine = mine if by_zone else mine._replace(ceiling=np.ones_like(mine.ceiling))
    policy, _ = learn(
        league._replace(sides=(mine, theirs)), Training(iterations=150, season=1, recipe=RECIPE)
    )
    view = Bargaining(ULTIMATUMS[0]).view()
    seat_state = SeatState(view)
    return seat_state.move(view, policy_decision(policy, *seat_state.observe(view))).outcome[
        "price"
    ]


def test_ppo_finds_the_best_take_it_or_leave_it_offer():
    """The seller's limit is uniform on 0–100, so an offer p gains (100 − p) · p / 100."""
    offer = learned_offer(by_zone=False)
    assert offer == pytest.approx(50, abs=6)
    assert (100 - offer) * offer / 100 > 0.985 * 25


def test_ppo_finds_the_offer_with_the_best_outcome_optimality():
    """As a share of each zone, an offer p earns −q ln q, with q = 1 − p / 100."""
    assert learned_offer(by_zone=True) == pytest.approx(100 * (1 - 1 / math.e), abs=6)
