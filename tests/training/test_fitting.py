import json
from random import Random

import pytest
from typer.testing import CliRunner

from socialrl.bench import Benchmark, run_benchmark
from socialrl.cli import app
from socialrl.files import InputError
from socialrl.training import Training, train

from support import slow

DEAL = """
rounds: 8
issues: {price: {min: 5000, max: 10000, step: 10, me: -1, them: 1}}
walk_away: {me: {price: 9000}, them: {price: [6500, 7500]}}
"""


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), **options)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    run_benchmark(Benchmark(tasks=["job"], agent="scripted:linear", limit=80), folder / "run")
    result = run("fit", folder / "run", "--out", folder / "copy", "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@slow
def test_a_copy_predicts_held_out_games_and_plays_like_the_original(copy, tmp_path):
    assert (copy["games"], copy["held_out"]) == (80, 16)
    for each in copy["accuracy"].values():
        assert each["fitted"]["mean"] < 0.5 * each["naive"]["mean"]
    original, copied = (
        run_benchmark(
            Benchmark(tasks=["job"], agent="scripted:boulware", counterpart=spec, limit=40, seed=1),
            tmp_path / spec[:6],
        ).summary.outcome_optimality.mean
        for spec in ("scripted:linear", copy["spec"])
    )
    assert copied == pytest.approx(original, abs=0.05)


@slow
def test_train_and_spar_take_the_copy(copy, tmp_path):
    small = {"iterations": 2, "scenarios": 12, "test_scenarios": 2, "domains": ["marketplace"]}
    own, usual = (
        train(Training(counterpart=spec, **small), tmp_path / str(bool(spec))).checkpoint
        for spec in (copy["spec"], None)
    )
    assert own.read_bytes()[-1000:] != usual.read_bytes()[-1000:]
    (tmp_path / "deal.yaml").write_text(DEAL)
    result = run(
        "spar", tmp_path / "deal.yaml", "--counterpart", copy["spec"], input="6000\nquit\n"
    )
    assert result.exit_code == 0
    assert "Them" in result.output


@slow
def test_the_other_side_is_copied_from_transcripts(tmp_path):
    (tmp_path / "deal.yaml").write_text(DEAL)
    chance = Random(0)
    for n in range(40):  # the seller comes down by 400 a turn, and takes 8,000
        bids = sorted(chance.sample(range(6000, 8800, 50), 3))
        lines = ["speaker,text"]
        for turn, bid in enumerate(bids):
            lines += [f"me,I can offer ${bid}.", f"seller,I can do ${9800 - 400 * turn}."]
            if bid >= 8000:
                lines[-1] = "seller,Deal. I accept."
                break
        (tmp_path / f"{n}.csv").write_text("\n".join(lines))
    result = run("fit", tmp_path, "--whom", "counterpart", "--out", tmp_path / "copy", "--json")
    offers = json.loads(result.stdout)["accuracy"]["offers"]
    assert offers["fitted"]["mean"] < 0.5 * offers["naive"]["mean"]


def test_too_few_games_are_refused(tmp_path):
    run_benchmark(Benchmark(tasks=["casino"], limit=3), tmp_path / "run")
    result = run("fit", tmp_path / "run", "--out", tmp_path / "copy")
    assert result.exit_code == 2
    assert "3 different two-party talks" in " ".join(result.output.split())
    assert not (tmp_path / "copy").exists()


def test_training_calls_no_outside_agent():
    with pytest.raises(InputError, match="socialrl fit"):
        _ = Training(counterpart="openai:some-model").stored
