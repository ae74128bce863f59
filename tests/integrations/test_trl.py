import json
import runpy
import sys
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import pytest

from socialrl.integrations.trl import Negotiation, Reward, TextEnvironment, episodes

from support import slow

CHOICE = """
rounds: 1
issues: {colour: {options: {red: {me: 4, them: 1}, blue: {me: 1, them: 1}}}}
walk_away: {me: {worth: 0}, them: {worth: 0}}
"""


@pytest.fixture
def choice(tmp_path):
    (tmp_path / "choice.yaml").write_text(CHOICE)
    return {"domains": [str(tmp_path / "choice.yaml")], "counterparts": ["scripted:pushover"]}


@pytest.mark.parametrize(
    ("replies", "reward"), [(["offer red"], 1), (["offer blue"], 0.25), (["?", "offer red"], 0.5)]
)
def test_the_reward_comes_at_the_end(choice, replies, reward):
    environment = TextEnvironment(**choice, reward=Reward(invalid=0.5))
    assert "red, blue" in environment.reset(0)
    *earlier, last = map(environment.step, replies)
    assert [(step.reward, step.done) for step in earlier] == [(0, False)] * len(earlier)
    assert (last.reward, last.done, last.score.deal) == (reward, True, True)
    assert environment.step("offer blue") == last


def test_a_seed_is_one_episode_and_the_splits_differ():
    def first(seed, split="train"):
        return TextEnvironment(["job"], split=split).reset(seed)

    assert first(1) == first(1)
    assert len({first(1), first(2), first(1, "test")}) == 3


def test_to_stop_calling_the_tool_is_to_leave(choice):
    negotiation = Negotiation(**choice)
    negotiation.reset(seed=0, prompt=[])
    assert negotiation.get_reward() == -0.1
    negotiation.reset(seed=0)
    negotiation.move("offer red")
    assert negotiation.get_reward() == 1


@slow
@pytest.mark.skipif(not find_spec("trl"), reason='needs an extra: pip install ".[trl]"')
def test_the_example_takes_real_steps_of_grpo(tmp_path, monkeypatch):
    import trl

    from finetune_support import save_tiny_model, teach

    template = files("trl").joinpath("chat_templates/qwen3.jinja").read_text()
    moves = ({"name": "move", "arguments": {"text": text}} for text in ("accept", "leave"))
    replies = [f"<tool_call>\n{json.dumps(move)}\n</tool_call>" for move in moves]
    folder = save_tiny_model(tmp_path / "model", "llama", template, "<|im_end|>", replies)
    talks = Negotiation(["casino", "marketplace"], most_rounds=8)
    chats = [
        [row["prompt"][0], {"role": "user", "content": talks.reset(**row)}] for row in episodes(60)
    ]
    teach(folder, chats, [talks.move], replies)  # a random model never calls a tool
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["grpo.py", str(folder), "2"])
    trainers, train = [], trl.GRPOTrainer.train
    monkeypatch.setattr(trl.GRPOTrainer, "train", lambda self: trainers.append(self) or train(self))
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "grpo.py"))
    (logged, *_), state = trainers[0].state.log_history, trainers[0].state
    assert state.global_step == 2
    assert logged["tools/call_frequency"] > 0.5
    assert logged["reward_std"] > 0
