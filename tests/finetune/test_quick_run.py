"""The one test with torch in the default run. It imports late, so only its own worker pays."""

import json
from importlib.util import find_spec

import pytest

from support import socialrl

pytestmark = pytest.mark.skipif(
    find_spec("peft") is None, reason='needs an extra: pip install ".[finetune]"'
)


def test_a_tiny_model_is_trained_and_then_played(tiny_model, tmp_path):
    from socialrl.finetune.job import finetune

    from finetune_support import recipe, stage

    stages = stage("sft", steps=40, counterparts="scripted:published"), stage("ppo", steps=1)
    run = finetune(recipe(tiny_model, *stages, episode_tokens=160), tmp_path / "run")
    assert all(run.stages[name].cost.tokens_trained > 0 for name in ("sft", "ppo"))
    bench = "bench", "marketplace", "--counterpart", "scripted:published", "--limit", 4, "--json"
    agent = f"hf:{run.stages['sft'].adapter}"
    summary = json.loads(socialrl(*bench, "--agent", agent, "--out", tmp_path / "bench").stdout)
    assert (summary["episodes"], summary["errors"]) == (4, 0)
    assert summary["invalid_move_rate"]["mean"] < 0.5
