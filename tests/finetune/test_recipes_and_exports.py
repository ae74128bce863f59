"""Test recipes and exports, which need no torch."""

import json
from dataclasses import replace

import pytest

from socialrl.files import InputError
from socialrl.finetune.rewards import reward_for
from socialrl.finetune.settings import Reward, read_recipe, stored_form
from socialrl.games import Claim, ClaimKind, Move
from socialrl.scoring import score_episode

from support import haggle, price, replay, socialrl

RECIPE = """\
model: some/model
stages:
  - {kind: sft, domains: job, steps: 2, batch: 2, learning_rate: 1e-3}
"""


def read(tmp_path, text):
    (tmp_path / "recipe.yaml").write_text(text)
    return read_recipe(str(tmp_path / "recipe.yaml"))


def test_the_papers_recipe_has_its_published_settings():
    stages = {stage.name: stage for stage in read_recipe("paper").stages}
    assert (stages["job"].batch, stages["job"].learning_rate) == (144, 2e-6)
    assert stages["cascade"].critic.model == "Qwen/Qwen3-1.7B"
    assert len(stages["distill"].teachers) == len(stages["cascade"].domains) == 6


def test_a_kind_may_be_in_capitals(tmp_path):
    assert read(tmp_path, RECIPE.replace("sft", "SFT")) == read(tmp_path, RECIPE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("steps: 2", "steps: 0", r"yaml:3: stages\[0\].steps: [^\n]*$"),
        ("steps: 2", "steps: 2, stpes: 3", "stpes"),
        ("kind: sft", "kind: dpo", "dpo"),
        ("steps: 2", "steps: 2, start: later", "cannot start from later"),
        ("steps: 2", "steps: 2, name: ../up", "name"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, RECIPE.replace(old, new))


def test_a_key_in_a_counterparts_address_is_not_stored(tmp_path):
    counterpart = 'counterparts: "openai:m@http://me:hunter2@127.0.0.1:1/v1"'
    recipe = read(tmp_path, RECIPE.replace("steps: 2", f"steps: 2, {counterpart}"))
    assert "hunter2" not in json.dumps(stored_form(recipe))


def test_the_reward_weighs_both_sides_and_charges_for_a_lie():
    def score(*moves):
        scenario = haggle(opener=0)
        return score_episode(scenario, replay(scenario, *moves, Move.accept()), seat=0)

    reward, honest = Reward(alpha=2, beta=0.5, gamma=3), score(price(70))
    assert reward_for(honest, reward) == pytest.approx(2 * 0.75 + 0.5 * 0.25)
    assert reward_for(replace(honest, invalid_moves=2), reward) == pytest.approx(1.625 - 0.2)
    assert reward_for(score(price(110)), Reward()) == -1
    lie = Move.offer({"price": 70}, "", Claim(ClaimKind.LIMIT))
    assert reward_for(score(lie), reward) == pytest.approx(1.625 - 3)


def test_an_export_is_chats_with_their_rewards(tmp_path):
    def export(name):
        socialrl("export", "--episodes", 6, "--traces", "--words", "--out", tmp_path / name)
        return (tmp_path / name).read_text()

    text = export("first.jsonl")
    assert text == export("again.jsonl")
    records = [json.loads(line) for line in text.splitlines()]
    assert len({record["domain"] for record in records}) == 6
    for record in records:
        roles = [message["role"] for message in record["messages"]]
        assert roles == ["system", *["user", "assistant"] * (len(roles) // 2)]
        lines = record["messages"][-1]["content"].splitlines()
        assert [line.split(":")[0] for line in lines] == ["infer", "act", "anticipate"]
        assert record["reward"] == (record["scores"]["outcome_optimality"] or 0)


def test_a_group_is_told_its_voting_rule_and_may_abstain(tmp_path):
    games = "treasury", "--agent", "scripted:linear", "--episodes", 12, "--out", tmp_path / "out"
    socialrl("export", *games)
    assert "must be cast" in (tmp_path / "out").read_text()
    assert '"content": "abstain"' in (tmp_path / "out").read_text()
    assert "for two parties" in socialrl("export", *games, "--traces", status=2).stderr
