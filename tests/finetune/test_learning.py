"""Each way of learning reaches an optimum that is known."""

import math

import pytest

from support import skip_unless_slow, skip_without_extra

skip_without_extra("peft", "finetune")
skip_unless_slow()

import torch

from socialrl.finetune.critic import advantages
from socialrl.finetune.job import finetune
from socialrl.finetune.matches import draw_matches
from socialrl.finetune.stages.distill import gap_left, reverse_kl, sampling_weights
from socialrl.finetune.stages.ppo import clipped_loss

from finetune_support import context_for, recipe, save_choice, stage

COUNTERPART = "scripted:pushover"


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    return (
        save_choice(folder / "blue.yaml", "colour", red=1, green=2, blue=8),
        save_choice(folder / "red.yaml", "hue", red=8, green=2, blue=1),
    )


@pytest.fixture(scope="module")
def run(tiny_model, games, tmp_path_factory):
    """Run SFT on random offers, then train from it with each method."""
    blue, red = games
    table = {"counterparts": COUNTERPART, "batch": 16}
    ppo = {**table, "start": "sft", "steps": 20, "learning_rate": 0.0005, "kl": 0}
    stages = [
        stage("sft", domains=games, teacher="scripted:random", steps=80, **table),
        stage("ppo", name="blue", domains=blue, **ppo),
        stage("ppo", name="red", domains=red, **ppo),
        stage("ppo", name="tethered", domains=blue, **ppo | {"kl": 2}),
        stage(
            "distill",
            start="sft",
            teachers={blue: "blue", red: "red"},
            steps=80,
            learning_rate=0.001,
            check_episodes=2,
            **table,
        ),
        stage("cascade", domains=games, check_every=4, check_episodes=2, **ppo),
    ]
    return finetune(recipe(tiny_model, *stages), tmp_path_factory.mktemp("run"))


def optimality(run, name, game):
    """Score sampled play. Random offers score (1 + 2 + 8) / 3 / 8 = 0.46, and the best one 1."""
    context = context_for(run.stages[name].adapter)
    counterparts = {COUNTERPART: context.agent(COUNTERPART)}
    matches = draw_matches([game] * 100, counterparts, seed=99)
    rollouts = context.play(matches, counterparts, temperature=1.0)
    return context.describe(rollouts)["outcome_optimality"]


def test_sft_copies_its_teacher(run, games):
    for game in games:
        assert optimality(run, "sft", game) == pytest.approx(11 / 24, abs=0.15)


def test_ppo_finds_the_best_offer(run, games):
    assert optimality(run, "blue", games[0]) > 0.9
    assert optimality(run, "red", games[1]) > 0.9


def test_the_kl_penalty_holds_it_near_its_start(run, games):
    assert optimality(run, "tethered", games[0]) < 0.7


def test_distillation_takes_each_teachers_best_offer_in_that_teachers_game(run, games):
    for game in games:
        assert optimality(run, "distill", game) > 0.9


def test_a_cascade_ends_on_its_best_checkpoint_over_all_domains(run, games):
    context = context_for(run.stages["cascade"].adapter)
    counterparts = {COUNTERPART: context.agent(COUNTERPART)}
    rollouts = context.play(draw_matches(games, counterparts, seed=0), counterparts)
    reward = context.describe(rollouts)["reward"]
    assert reward == pytest.approx(run.stages["cascade"].metrics["best_reward"])
    assert reward > 0.55


def test_advantages_run_from_one_step_errors_to_whole_returns():
    rewards, values = torch.tensor([0.0, 0.0, 1.0]), torch.tensor([0.5, 0.25, 0.75])
    assert advantages(rewards, values, 0.0).tolist() == [-0.25, 0.5, 0.25]
    assert advantages(rewards, values, 1.0).tolist() == [0.5, 0.75, 0.25]


def test_the_clip_only_ever_removes_a_gain():
    ratios, gains = torch.tensor([2.0, 2.0, 0.5, 0.5]), torch.tensor([1.0, -1.0, 1.0, -1.0])
    assert clipped_loss(ratios, gains, 0.25).tolist() == [-1.25, 2.0, -0.5, 0.75]


def test_reverse_kl_counts_the_mass_off_the_teachers_list():
    student = torch.tensor([[0.1, 0.2, 0.3, 0.4]]).log()
    teacher = torch.tensor([[0.6, 0.2, 0.1, 0.1]]).log()
    known = 0.1 * math.log(0.1 / 0.6) + 0.7 * math.log(0.7 / 0.2)
    assert reverse_kl(student, teacher, top=2).item() == pytest.approx(known)


def test_domains_are_drawn_by_the_gap_left_within_bounds():
    assert [gap_left(0.4, 0.1), gap_left(0.4, 0.5), gap_left(0.01, 0.0)] == [0.75, 0, 0]
    assert sampling_weights([1, 0, 0.35]) == pytest.approx([0.4, 0.1, 0.4 / 1.5])
