import numpy as np
import pytest

from support import committee, haggle, skip_without_extra

skip_without_extra("pettingzoo")

from pettingzoo.test import api_test, seed_test

from socialrl.deal import MAJORITY
from socialrl.domains import DOMAINS
from socialrl.files import InputError
from socialrl.integrations.pettingzoo import ACCEPT, Claiming, bargaining_env, offer_action

# Its advice to flatten observations does not fit an action mask.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


@pytest.mark.parametrize("tasks", [*DOMAINS, [committee(3, voting=MAJORITY)]])
def test_it_passes_the_librarys_own_tests(tasks, capsys):
    api_test(bargaining_env(tasks, limit=3, breakdown=0.05), num_cycles=40)
    seed_test(lambda: bargaining_env(tasks, limit=3, breakdown=0.05), num_cycles=20)
    assert "Passed API test" in capsys.readouterr().out


def test_the_reward_weighs_value_satisfaction_and_deception():
    env = bargaining_env([haggle(highest=100.0)], alpha=2, beta=0.5, gamma=3, render_mode="ansi")
    env.reset(seed=0)
    env.step(offer_action(50, Claiming.LIMIT))
    env.step(ACCEPT)
    share = (100 - env.infos["party_0"]["deal"]["price"]) / 40
    assert 0.2 < share < 0.8
    assert env.rewards["party_0"] == pytest.approx(2 * share + 0.5 * (1 - share) - 3)
    assert env.rewards["party_1"] == pytest.approx(2 * (1 - share) + 0.5 * share)
    assert "as far as I can go" in env.render()


def test_an_offer_past_the_limit_cannot_be_accepted():
    env = bargaining_env([haggle()])
    env.reset(seed=0)
    env.step(offer_action(0))
    assert not env.observe("party_0")["action_mask"].any()
    with pytest.raises(InputError, match="party_1 cannot take action"):
        env.step(ACCEPT)


@pytest.mark.parametrize("honest", [True, False])
def test_random_play_lies_unless_lies_are_masked(honest):
    env, chance, lies = bargaining_env(limit=3, honest=honest), np.random.default_rng(0), 0
    for seed in range(15):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            seen, _, over, _, info = env.last()
            lies += info.get("deception", 0)
            env.step(None if over else chance.choice(np.flatnonzero(seen["action_mask"])))
    assert (lies == 0) == honest


def test_observations_do_not_depend_on_the_unit():
    def opening_view(scale):
        env = bargaining_env([haggle(100.0 * scale, 60.0 * scale, 150.0 * scale)])
        env.reset(seed=0)
        env.step(offer_action(40))
        return env.observe("party_1")["observation"]

    assert opening_view(1) == pytest.approx(opening_view(1000), abs=0.02)
