"""Trainings here have the shape of test_job.py's, and tests have one shape, to share compiles."""

import json
import subprocess
import sys

import jax
import numpy as np
import pytest

from socialrl.agents import load_agent
from socialrl.domains import Split, generate
from socialrl.files import InputError
from socialrl.games import Bargaining, play
from socialrl.runs import Run
from socialrl.scoring import score_episode
from socialrl.strategy.checkpoint import load_policy
from socialrl.strategy.families import FAMILIES
from socialrl.strategy.policy import HONEST
from socialrl.strategy.shortlist import SHORTLIST_SIZE
from socialrl.training import exploitability, loop
from socialrl.training.evaluation import evaluate, evaluate_scripts, unseen_league
from socialrl.training.recipe import Recipe

from support import slow, socialrl

TESTS = 12
SMALL = "--domains", "casino,marketplace", "--scenarios", 200, "--test-scenarios", TESTS
SWEEP = "sweep", *SMALL, "--iterations", 2, "--seeds", 2, "--alpha", 1, "--beta", 1, "--gamma", 0


@pytest.fixture(scope="module")
def league():
    return unseen_league(["job"], TESTS, seed=0).against(FAMILIES["boulware"], 0)


def scores_in_the_game(agent):
    """From each seat of each scenario, against Boulware."""
    agents = load_agent(agent), load_agent("scripted:boulware")
    for player in agents:
        player.shortlist_size = SHORTLIST_SIZE
    return [
        score_episode(scenario, play(Bargaining(scenario), order), seat).outcome_optimality
        for scenario in generate("job", Split.TEST, TESTS)
        for seat, order in enumerate([agents, agents[::-1]])
    ]


@slow
def test_the_evaluator_agrees_with_the_game(league):
    for agent, meetings in {
        "strategist": evaluate(load_policy(), league, seed=0),
        "scripted:boulware": evaluate_scripts(league, seed=0),
    }.items():
        expected = scores_in_the_game(agent)
        assert meetings.has_zone.tolist() == [score is not None for score in expected]
        agree = np.isclose(meetings.deal_value, [score or 0 for score in expected], atol=1e-4)
        assert agree.mean() > 0.9  # the arena draws lots between two moves that all but tie


def test_a_season_counts_each_meeting_once_and_lies_wear_trust_down(league):
    policy = load_policy()
    always_limit = (
        policy["actor.2.bias"] + 100 * np.eye(len(policy["actor.2.bias"]), dtype="f4")[-5]
    )
    liar = policy | {"actor.2.bias": always_limit, HONEST: np.array(0, np.float32)}
    honest, lying = (evaluate(p, league.with_season(3), seed=0) for p in (policy, liar))
    assert np.bincount(lying.scenario).tolist() == [2 * 3] * TESTS
    assert not honest.lied.any()
    assert lying.lied[::3].all()
    assert lying.trust[::3].max() <= 0.7 + 1e-6  # half of lies come out, and cost 60%
    assert lying.trust[2::3].mean() < lying.trust[::3].mean()


@slow
def test_a_sweep_writes_its_page_and_resumes_without_training(tmp_path, monkeypatch):
    command = *SWEEP, "--season", 2, "--out", tmp_path, "--json"
    result = json.loads(socialrl(*command).stdout)
    assert [(*row["point"].values(), len(row["seeds"])) for row in result["points"]] == [
        (1, 0, None, 1, 2),
        (1, 1, None, 1, 2),
        (1, 0, 0, 1, 2),
        (1, 0, 0, 2, 2),
    ]
    assert result["points"][0]["performance"]["lie_rate"] == {"mean": 0, "low": 0, "high": 0}
    page = (tmp_path / "sweep.html").read_text(encoding="utf-8")
    assert "Reputation alone curbs lying" in page
    assert "predators" not in page  # one value of α tests nothing
    assert page.count("<svg") == 2 + 3
    with Run.read(tmp_path) as run:
        assert run.settings["seasons"] == [2]
        assert run.cost.cpu_seconds > 0

    monkeypatch.setattr(loop, "learn", None)
    assert json.loads(socialrl(*command).stdout)["points"] == result["points"]


@slow
def test_transfer_tests_every_policy_on_every_domain(tmp_path):
    done = socialrl("transfer", *SMALL, "--iterations", 2, "--out", tmp_path, "--json")
    result = json.loads(done.stdout)
    scores, gaps = result["scores"], result["gaps"]
    away = evaluate(load_policy(tmp_path / "casino"), unseen_league(["marketplace"], TESTS, 0), 0)
    assert scores["casino"]["marketplace"] == vars(away.performance.deal_value)
    home = scores["marketplace"]["marketplace"]["mean"]
    assert gaps["casino"]["marketplace"]["mean"] == pytest.approx(
        away.performance.deal_value.mean - home, abs=1e-6
    )
    assert gaps["casino"]["casino"] == {"mean": 0, "low": 0, "high": 0}
    assert (tmp_path / "transfer.html").read_text(encoding="utf-8").count('class="home"') == 4


@slow
def test_a_best_response_meets_only_its_target(monkeypatch):
    """The shipped policy stands in for the learner, whose program is slow to compile."""
    asked = {}

    def learn(league, training, *, target, on_iteration):
        asked.update(league=league, recipe=training.recipe, target=target)
        return loop.Learned(load_policy(), None)

    monkeypatch.setattr(loop, "learn", learn)
    result = exploitability("scripted:boulware", scenarios=6, test_scenarios=TESTS)
    assert (asked["recipe"].self_play_envs, asked["target"]) == (0, None)
    assert set(asked["league"].tactics.exponent.tolist()) == {4}
    assert result.gain.mean == pytest.approx(result.best_response.mean - result.against_itself.mean)
    assert result.gain.low > 0

    result = exploitability("strategist", scenarios=6, test_scenarios=TESTS)
    assert asked["recipe"].self_play_envs == Recipe().num_envs
    assert jax.tree.all(jax.tree.map(np.array_equal, asked["target"], load_policy()))
    assert vars(result.gain) == {"mean": 0, "low": 0, "high": 0}


@pytest.mark.parametrize("spec", ["openai:gpt", "scripted:random", "scripted:", "boulware"])
def test_only_the_arena_s_players_can_be_exploited(spec):
    with pytest.raises(InputError, match="cannot play in the arena"):
        exploitability(spec)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sweep", "--alpha", "1,two"], "--alpha takes numbers"),
        (["sweep", "--season", "1.5"], "--season takes whole numbers"),
        (["transfer", "--domains", "chess"], "not 'chess'"),
    ],
)
def test_bad_input_exits_2_and_leaves_nothing_behind(arguments, cause, tmp_path):
    assert cause in socialrl(*arguments, "--out", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_importing_training_imports_no_jax():
    check = "import sys, socialrl.training; print('jax' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
