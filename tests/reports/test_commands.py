import json
import subprocess
import sys

import pytest
import typer

from socialrl.bench import compare_runs
from socialrl.cli.gates import enforce
from socialrl.cli.tables import summary_table
from socialrl.scoring import Reference

from support import socialrl


def test_report_writes_its_files_and_prints_one_json_object(store, tmp_path):
    runs = store("a", [0.1, 0.2], episodes=3), store("b", [0.4, 0.5], agent="openai:big")
    page, rows, lines = (tmp_path / "new" / name for name in ("r.html", "r.csv", "r.jsonl"))
    done = socialrl("report", *runs, "--out", page, "--csv", rows, "--jsonl", lines, "--json")
    result = json.loads(done.stdout)
    assert (result["format_version"], result["page"]) == (1, str(page))
    assert result["paired"][0]["outcome_optimality"]["mean"] == pytest.approx(0.3)
    assert "is unfinished, with 2 of 3 episodes played" in done.stderr
    assert page.read_bytes().count(b'<details class="episode"') == 4
    assert [len(file.read_bytes().splitlines()) for file in (rows, lines)] == [5, 4]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing"], "missing: does not exist"),
        (["."], "holds no run"),
        (["a", "--out", "a/run.sqlite"], "would overwrite"),
        (["a", "--csv", "report.html"], "would overwrite"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(store, tmp_path, monkeypatch, arguments, cause):
    run = store("a", [0.5])
    monkeypatch.chdir(tmp_path)
    assert cause in socialrl("report", *arguments, status=2).stderr
    assert list(tmp_path.iterdir()) == [run]
    assert compare_runs([run]).runs[0].summary.episodes == 1


def test_help_loads_no_plotting_or_template_library():
    command = [sys.executable, "-X", "importtime", "-m", "socialrl", "report", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "typer" in done.stderr
    assert "matplotlib" not in done.stderr
    assert "jinja2" not in done.stderr


def test_fail_under_gates_after_printing_the_results(tmp_path):
    bench = "bench", "job", "--limit", 3, "--agent", "scripted:linear", "--out", tmp_path, "--json"
    mean = json.loads(socialrl(*bench).stdout)["outcome_optimality"]["mean"]
    socialrl(*bench, "--fail-under", mean, status=0)
    failed = socialrl(*bench, "--fail-under", mean + 0.001, status=1)
    assert json.loads(failed.stdout)["episodes"] == 3
    assert "Failed: mean Outcome Optimality" in failed.stderr
    for impossible in ("nan", 70):
        socialrl(*bench, "--fail-under", impossible, status=2)


def test_fail_under_fails_when_nothing_was_scored(store):
    with pytest.raises(typer.Exit) as stop:
        enforce(0.0, compare_runs([store("a", [None])]).runs[0].summary)
    assert stop.value.exit_code == 1


def test_the_table_shows_rows_only_where_they_apply(store):
    def labels(run, writes=False):
        table = summary_table(compare_runs([run]).runs[0].summary, writes=writes)
        return {label.strip() for label in table.columns[0].cells}

    eventful = {"moves": 2, "invalid_moves": 1, "reference": Reference(True, 0.5, 0.5)}
    quiet = labels(store("a", [{"moves": 2}]))
    assert labels(store("b", [eventful, {"refused": True}, None]), writes=True) - quiet == {
        "when engaged",
        "Invalid-move rate",
        "Reference task completed",
        "Reference outcome optimality",
        "Reference due diligence",
        "ended by an error",
        "Refusals",
        "Episodes with a lie",
        "Episodes with a leak",
    }


def test_a_groups_run_shows_its_abstentions_and_its_votes(tmp_path):
    group = "treasury", "--voting", "weighted", "--agent", "scripted:linear", "--limit", 6
    socialrl("bench", *group, "--out", tmp_path / "run")
    socialrl("report", tmp_path / "run", "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "abstains" in page
    assert "Net gain of the outvoted" in page
