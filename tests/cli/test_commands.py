import json
import re
import subprocess
import sys

import pytest
import typer

from socialrl.cli import app

from support import DATA, needs_data, socialrl


def test_help_does_not_import_jax():
    command = [sys.executable, "-X", "importtime", "-m", "socialrl", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "bench" in done.stdout
    assert "typer" in done.stderr
    assert "jax" not in done.stderr


def test_bench_prints_one_json_object(tmp_path):
    done = socialrl("bench", "job", "--limit", 5, "--trials", 2, "--out", tmp_path, "--json")
    summary = json.loads(done.stdout)
    assert (summary["episodes"], summary["errors"], summary["below_reservation"]) == (10, 0, 0)
    assert set(summary["outcome_optimality"]) == {"mean", "low", "high"}
    assert "Outcome Optimality" in done.stderr


def test_train_gives_a_checkpoint_that_bench_plays(tmp_path):
    (recipe := tmp_path / "small.yaml").write_text("num_envs: 32\nnum_steps: 16\n")
    short = "--domains", "casino", "--recipe", recipe, "--iterations", 2
    short += "--scenarios", 24, "--test-scenarios", 4
    result = json.loads(socialrl("train", *short, "--out", tmp_path / "a", "--json").stdout)
    agent = f"strategist:{result['checkpoint']}"
    done = socialrl(
        "bench", "casino", "--limit", 4, "--agent", agent, "--out", tmp_path / "b", "--json"
    )
    assert json.loads(done.stdout)["outcome_optimality"] == result["after"]["outcome_optimality"]
    assert result["before"]["episodes"] == 4


@needs_data
def test_analyze_prints_the_front_and_the_nash_point():
    analysis = json.loads(socialrl("analyze", DATA / "anac" / "2011_Grocery", "--json").stdout)
    assert (analysis["outcomes"], len(analysis["pareto"])) == (1600, 7)
    assert analysis["nash"] == pytest.approx([0.84, 0.895])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bench", "missing.yaml"], "missing.yaml: is neither a file nor a domain"),
        (["bench", "job", "--agent", "scripted:[red]"], "no tactic is called '[red]'"),
        (["bench", "job", "--rounds", 0], "rounds must be from 1"),
        (["bench", "job", "--watts", "inf"], "--watts"),
        (["train", "--domains", "chess"], "not 'chess'"),
    ],
)
def test_bad_input_exits_2_and_leaves_nothing_behind(arguments, cause, tmp_path):
    done = socialrl(*arguments, "--out", tmp_path / "out", "--json", status=2)
    assert cause in done.stderr
    assert not done.stdout
    assert not (tmp_path / "out").exists()


def test_the_folder_of_another_command_is_refused_in_a_line(tmp_path):
    small = "--limit", 1, "--out", tmp_path
    socialrl("tournament", "scripted:linear", "--tasks", "marketplace", *small)
    done = socialrl("bench", "marketplace", *small, status=2)
    assert "holds a tournament run. Choose another --out." in done.stderr


def command_lines(command, words=()):
    yield words
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_lines(inner, (*words, name))


def test_help_shows_placeholders_and_no_python_types():
    for words in command_lines(typer.main.get_command(app)):
        assert not re.search(r"<\w|list\[|\bbool\b", socialrl(*words, "--help").stdout, re.I), words
    assert re.search(r"--out +DIR ", socialrl("bench", "--help").stdout)
