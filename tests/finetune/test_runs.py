"""Every stage runs and resumes, and what it leaves can be played and loaded."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support import SAMPLES, skip_unless_slow, skip_without_extra, socialrl

skip_without_extra("peft", "finetune")
skip_unless_slow()

import peft
import torch
import transformers
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from socialrl.files import InputError
from socialrl.finetune.folder import RunFolder
from socialrl.finetune.job import finetune
from socialrl.finetune.settings import stored_form

from finetune_support import recipe, stage

SCORECARD = {"domains": "marketplace", "counterpart": "scripted:published", "episodes": 4}


class InterruptionError(Exception):
    pass


@pytest.fixture(scope="module")
def every_stage(tiny_model):
    critic = {"model": str(tiny_model), "warm_up": 1}
    short = {"batch": 2, "learning_rate": 0.001}
    return recipe(
        tiny_model,
        stage("sft", steps=40, counterparts="scripted:published"),
        stage("ppo", counterparts=["self", "strategist"], critic=critic, minibatch=1, **short),
        stage("cascade", domains=["marketplace", "craigslist"], steps=1, check_episodes=1, **short),
        stage("distill", start="sft", teachers={"marketplace": "ppo"}, check_episodes=1, **short),
        scorecard=SCORECARD,
        save_seconds=0,
        episode_tokens=160,
    )


@pytest.fixture(scope="module")
def whole(every_stage, tmp_path_factory):
    return finetune(every_stage, tmp_path_factory.mktemp("whole"))


def weights(adapter):
    return load_file(adapter / "adapter_model.safetensors")


def written(settings, folder):
    (folder / "recipe.yaml").write_text(json.dumps(stored_form(settings)))
    return folder / "recipe.yaml"


def test_a_run_stopped_in_every_stage_ends_on_the_same_weights(every_stage, whole, tmp_path):
    stops = {("sft", 7), ("ppo", 2), ("cascade", 3), ("cascade", 4), ("distill", 1)}

    def stop_once(name, done, total):
        if (name, done) in stops:
            stops.remove((name, done))
            raise InterruptionError

    while stops:
        with pytest.raises(InterruptionError):
            finetune(every_stage, tmp_path, on_progress=stop_once)
    resumed = finetune(every_stage, tmp_path)
    for name, result in whole.stages.items():
        torch.testing.assert_close(
            weights(resumed.stages[name].adapter), weights(result.adapter), rtol=0, atol=0
        )
        assert resumed.stages[name].cost.tokens_trained == result.cost.tokens_trained > 0
    assert resumed.scorecard == whole.scorecard


def test_each_step_is_logged_for_tensorboard(whole):
    log = EventAccumulator(str(whole.model.parent / "logs" / "sft")).Reload()
    losses = [event.value for event in log.Scalars("loss")]
    assert len(losses) == 40
    assert losses[-1] < losses[0] / 2


def test_bench_plays_the_adapter_as_the_scorecard_did(whole, tmp_path):
    bench = ["bench", "marketplace", "--counterpart", "scripted:published", "--limit", 4, "--json"]
    done = socialrl(*bench, "--agent", f"hf:{whole.model}", "--out", tmp_path)
    summary, card = json.loads(done.stdout), whole.scorecard["distill"]
    assert summary["errors"] == 0
    assert card.valid_moves.mean > 0.5
    assert summary["deals"] == 4 * card.deals.mean
    assert summary["outcome_optimality"]["mean"] == pytest.approx(card.outcome_optimality.mean)


def test_the_adapter_and_the_merged_model_load_without_us(every_stage, whole, tmp_path):
    shutil.copytree(whole.model.parent, tmp_path / "run")
    merged = finetune(every_stage, tmp_path / "run", merge=True).model
    tokens = torch.tensor([[5, 6, 7]])
    adapted = peft.AutoPeftModelForCausalLM.from_pretrained(whole.model)(tokens).logits
    plain = transformers.AutoModelForCausalLM.from_pretrained
    torch.testing.assert_close(plain(merged)(tokens).logits, adapted, rtol=0, atol=1e-3)
    assert not torch.allclose(plain(every_stage.model)(tokens).logits, adapted, atol=0.1)


def test_a_stage_runs_alone_and_later_ones_follow_it(every_stage, tmp_path):
    with pytest.raises(InputError, match="distill needs stage sft"):
        finetune(every_stage, tmp_path, stages=["distill"])
    assert finetune(every_stage, tmp_path, stages=["ppo"]).stages["ppo"].start == "base"


def test_other_settings_cannot_go_on_with_a_run(every_stage, whole):
    with pytest.raises(InputError, match="seed"):
        finetune(every_stage.model_copy(update={"seed": 1}), whole.model.parent)


def test_a_mistyped_counterpart_is_found_before_any_training(tiny_model, tmp_path):
    settings = recipe(tiny_model, stage("sft"), stage("ppo", counterparts="scripted:nobody"))
    with pytest.raises(InputError, match="stage ppo: no tactic is called 'nobody'"):
        finetune(settings, tmp_path)
    assert not (tmp_path / "stages").exists()


def test_a_dry_run_foretells_the_tokens_and_writes_nothing(every_stage, whole, tmp_path):
    arguments = written(every_stage, tmp_path), "--dry-run", "--out", tmp_path / "run", "--json"
    parts = json.loads(socialrl("finetune", *arguments).stdout)["parts"]
    assert list(parts) == [*whole.stages, "scorecard"]
    spent = whole.stages["sft"].cost.tokens_trained
    assert parts["sft"]["tokens_trained"] == pytest.approx(spent, rel=0.25)
    assert not (tmp_path / "run").exists()


_ONE_OF_TWO = """
import sys, torch.distributed
from socialrl.cli import app
rank, meeting, *arguments = sys.argv[1:]
torch.distributed.init_process_group("gloo", f"file://{meeting}", rank=int(rank), world_size=2)
app(arguments)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_learn_what_one_does(tiny_model, tmp_path):
    settings = recipe(tiny_model, stage("sft", batch=3), stage("ppo", batch=3), scorecard=SCORECARD)
    command = ["finetune", written(settings, tmp_path), "--out", tmp_path / "two", "--json"]
    shared = os.environ | {"WORLD_SIZE": "2", "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    shared |= {"ACCELERATE_USE_CPU": "true", "MASTER_ADDR": "127.0.0.1", "LOCAL_WORLD_SIZE": "2"}
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", _ONE_OF_TWO, rank, tmp_path / "meeting", *command],
            env=shared | {"RANK": rank, "LOCAL_RANK": rank},
            stdout=subprocess.PIPE,
        )
        for rank in "01"
    ]
    try:
        leader, follower = (process.communicate(timeout=300)[0] for process in processes)
    finally:
        for process in processes:
            process.kill()
    assert json.loads(leader)["scorecard"]["ppo"]["episodes"] == 4
    assert not follower
    alone = finetune(settings, tmp_path / "one", stages=["sft"])
    together = weights(tmp_path / "two" / "stages" / "sft")
    torch.testing.assert_close(together, weights(alone.model), rtol=0, atol=1e-3)


def test_a_stored_run_of_format_1_opens():
    folder = SAMPLES / "stored" / "finetune-1"
    settings = json.loads((folder / "finetune.json").read_text())["settings"]
    run = RunFolder(folder, settings, writes=False)
    assert run.is_finished("sft")
    assert len(run.manifest.scores["sft"].episodes) == 2
    assert run.snapshot("ppo").progress.steps == 1


def test_a_stage_is_not_resumed_once_its_own_domain_has_changed(tiny_model, tmp_path, monkeypatch):
    module = tmp_path / "leases.py"
    shutil.copy(SAMPLES.parents[1] / "examples" / "own_domain.py", module)
    monkeypatch.syspath_prepend(tmp_path)
    own = {"domains": "python:leases:lease"}
    settings = recipe(tiny_model, stage("sft", **own), scorecard=own | {"episodes": 1})
    assert "sft" in finetune(settings, tmp_path / "run").stages
    module.write_text(module.read_text() + "LANDLORDS_SHARE[1] = 0.4\n")
    with pytest.raises(InputError, match="domain_digests was"):
        finetune(settings, tmp_path / "run")
