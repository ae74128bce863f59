import runpy
from pathlib import Path

from socialrl.bench import read_runs
from socialrl.runs import Run

from support import slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "research.py"


@slow
def test_the_example_trains_plays_benchmarks_and_reads_the_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run = runpy.run_path(str(EXAMPLE))["run"]
    assert "50 episodes: Estimate(" in capsys.readouterr().out
    (random,) = read_runs([Path("runs/research/train/scorecard/random")])
    assert run.summary.outcome_optimality.low > random.summary.outcome_optimality.mean
    with Run.read(Path("runs/research/train")) as training:
        assert training.settings["recipe"] == {"learning_rate": 5e-3, "gae_lambda": 0.9}
