"""Q-learners and PPO learners, and the collusion experiment."""

import json
import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

from socialrl.market import q_learning, standard_market
from socialrl.market.collusion import Experiment, run_collusion
from socialrl.market.collusion_runs import Chunk, run_chunk
from socialrl.market.entrant import left_by_entrant
from socialrl.market.grid import Grid, Learned, parts_of, states_after
from socialrl.market.limit_cycle import long_run
from socialrl.market.lineup import ModelSetup, line_up
from socialrl.market.playing import play_market
from socialrl.market.ppo_learning import PPOLearning, learn_ppo
from socialrl.market.q_learning import QLearning
from socialrl.reports.markets import collusion_page

from support import slow, socialrl

MARKET = standard_market()
GRID = Grid(MARKET)
QUICK = QLearning(cooling=4e-4, patience=3000)
_, OWN, RIVAL = parts_of(np.arange(GRID.states))


def test_the_grid_is_that_of_calvano_et_al():
    assert GRID.prices[[0, -1]] == pytest.approx([1.42773, 1.97018], abs=1e-5)


def test_a_state_holds_the_own_price_and_the_lowest_other():
    level, own, lowest = parts_of(states_after(np.array([14, 3, 9]), 1))
    assert (list(level), list(own), list(lowest)) == ([1] * 3, [14, 3, 9], [3, 9, 3])


def test_the_fixed_point_update_is_plain_q_learning():
    batch, periods = q_learning._BATCH_SIZE, q_learning._BLOCK
    noise = np.random.default_rng(0).integers(15, size=(batch, periods, 3), dtype=np.uint32)
    naive = q_learning._naive_values(GRID, QUICK)
    entries, zeros = np.stack([q_learning._entries(naive, {})] * batch), np.zeros(batch, np.int32)
    start = q_learning._Batch(entries.astype(np.int32), np.stack([zeros] * 2, 1), *[zeros] * 3)
    # Draws this small always explore, so they are the actions played.
    learned = q_learning._play_block(GRID, QUICK, (True, True), start, noise).values[0, 0] >> 4

    profit = MARKET.profits(np.stack(np.meshgrid(*[GRID.prices] * 2, indexing="ij"), -1), 1)[..., 0]
    values, last = np.tile(profit.mean(axis=1) / (1 - 0.95), (15, 15, 1)), (0, 0)
    unit = naive[0, 0, 0] / values[0, 0, 0]
    for own, rival, _ in noise[0].tolist():
        target = profit[own, rival] + 0.95 * values[own, rival].max()
        values[last][own] += 0.15 * (target - values[last][own])
        last = own, rival
    assert np.asarray(learned) / unit == pytest.approx(values.reshape(-1, 15), abs=1e-4)


def test_a_run_does_not_depend_on_its_chunk():
    whole = Chunk("baseline", MARKET, QUICK, seed=3, runs=range(18))
    parts = [replace(whole, runs=range(17, 18)), replace(whole, runs=range(17))]
    apart = {run.number: run for part in parts for run in run_chunk(part)}
    job, chunk = pickle.loads(pickle.dumps((run_chunk, whole)))
    for run in job(chunk):
        assert run.long_run == apart[run.number].long_run
        assert (run.learned.policies == apart[run.number].learned.policies).all()
    assert len({run.learned.periods for run in apart.values()}) == 18


@pytest.mark.parametrize(
    ("policy", "unprofitable", "answer"),
    [
        (np.full(GRID.states, 13), 0.0, 13),
        (np.where((OWN == 13) & (RIVAL == 13), 13, 1), 1.0, 1),
    ],
    ids=["constant", "grim"],
)
def test_a_cut_loses_only_where_it_is_punished(policy, unprofitable, answer):
    end = long_run(GRID, Learned(np.stack([policy] * 2), np.array([13, 13]), periods=0))
    assert end.profit_gain == pytest.approx(1, abs=0.001)
    assert end.cuts.unprofitable == unprofitable
    assert end.cuts.cutter[1] == pytest.approx(1.68, abs=0.02)
    assert end.cuts.rivals[:3] == pytest.approx(GRID.prices[[13, 13, answer]])


def test_no_cut_tempts_a_seller_at_the_nash_price():
    assert long_run(GRID, Learned(np.ones((2, GRID.states), int), np.array([9, 4]), 0)).cuts is None


@pytest.mark.parametrize("demand", ["logit", "pools"])
def test_an_entrant_leaves_the_nash_price_of_the_larger_market(demand):
    whole = standard_market(3, demand)
    left = left_by_entrant(whole)
    assert left.nash.prices == pytest.approx(whole.nash.prices[:2], rel=1e-4)
    assert left.nash.prices[0] < left.monopoly.prices[0] < whole.monopoly.prices[0]


def test_the_remedies_bring_prices_down():
    result = run_collusion(Experiment(runs=16, penalty=20, learning=QUICK))
    assert list(result.variants) == ["strangers", "shared", "penalty", "entrant"]
    assert result.variants["penalty"].price_change.high < 0
    assert result.variants["entrant"].price_change.high < 0
    assert result.unsettled == 0
    assert collusion_page(result).count("<svg") == 7


@slow
def test_collude_lands_on_the_published_profit_gain():
    done = socialrl("market", "collude", "--runs", 8, "--variant-runs", 0, "--json")
    result = json.loads(done.stdout)
    assert result["profit_gain"]["mean"] == pytest.approx(0.849, abs=3 * 0.112 / math.sqrt(8))
    assert result["cut_unprofitable"] > 0.7
    assert 1e6 < result["mean_periods"] < 2.5e6


def test_a_q_learner_learns_to_keep_a_matcher_high(monkeypatch):
    slow_enough = QLearning(cooling=2e-5, patience=20_000)
    monkeypatch.setattr(q_learning, "QLearning", lambda shared: slow_enough)
    assert play_market(MARKET, ["scripted:match", "q"], periods=20).profit_gain > 0.5


def test_sellers_that_share_a_table_end_with_one_policy(monkeypatch):
    monkeypatch.setattr(q_learning, "QLearning", lambda shared: replace(QUICK, shared=shared))
    for spec, same in (("q", False), ("q:shared", True)):
        ((seller, _),) = line_up(MARKET, [spec] * 2, [0], ModelSetup())
        assert np.array_equal(*seller.learned.policies) is same


def test_ppo_learns_the_best_response_to_a_constant_price():
    learned = learn_ppo(GRID, PPOLearning(iterations=80), {0: np.full(GRID.states, 13)}, seed=0)
    best = MARKET.demand.best_responses(GRID.prices[[13, 13]], np.ones(2))[1]
    assert GRID.prices[learned.policies[1, RIVAL == 13]] == pytest.approx(best, abs=0.06)
    assert (learned.policies[0] == 13).all()
