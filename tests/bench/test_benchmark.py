import shutil
import sqlite3
from dataclasses import replace

import pytest

from socialrl.bench import Benchmark, run_benchmark
from socialrl.domains import Split, generate
from socialrl.files import InputError
from socialrl.runs import Run
from socialrl.scoring import score_episode, summarize

from support import DATA, SAMPLES, needs_data, slow

SMALL = Benchmark(tasks=["calendar", "casino"], limit=6, trials=2)


def records(folder):
    with Run.read(folder) as run:
        return list(run.records())


def test_scores_can_be_recomputed_from_the_stored_log(tmp_path):
    run_benchmark(SMALL, tmp_path)
    scenarios = {s.id: s for task in SMALL.tasks for s in generate(task, Split.TEST, 6)}
    stored = records(tmp_path)
    assert len(stored) == 24
    assert all(score_episode(scenarios[r.scenario], r.episode, r.seat) == r.score for r in stored)
    assert {(r.domain, r.seat) for r in stored} == {("calendar", 0), ("casino", 0), ("casino", 1)}


def test_an_interrupted_run_resumes_to_the_same_episodes(tmp_path):
    played = []

    def interrupt(done, total):
        played.append(done)
        if len(played) == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_benchmark(SMALL, tmp_path / "cut", on_progress=interrupt)
    run_benchmark(SMALL, tmp_path / "cut", on_progress=interrupt)
    run_benchmark(SMALL, tmp_path / "whole")
    assert played == list(range(1, 25))
    assert records(tmp_path / "cut") == records(tmp_path / "whole")


def test_other_settings_are_refused_and_nothing_is_lost(tmp_path):
    first = run_benchmark(SMALL, tmp_path)
    with pytest.raises(InputError, match="seed was 0, and is now 1"):
        run_benchmark(replace(SMALL, seed=1), tmp_path)
    again = run_benchmark(SMALL, tmp_path)
    assert again.summary == first.summary
    assert again.cost.cpu_seconds > first.cost.cpu_seconds


def test_a_run_of_format_1_opens(tmp_path):
    shutil.copy(SAMPLES / "stored" / "run-1.sqlite", tmp_path / "run.sqlite")
    with Run.read(tmp_path) as run:
        assert run.settings["agent"] == "scripted:linear"
        assert summarize(run.scores()).episodes == 2
        assert all(record.episode.events for record in run.records())


def test_a_newer_format_or_another_file_is_refused(tmp_path):
    run_benchmark(replace(SMALL, limit=1), tmp_path)
    database = sqlite3.connect(tmp_path / "run.sqlite")
    database.execute("PRAGMA user_version = 99")
    database.close()
    with pytest.raises(InputError, match="format 99"):
        records(tmp_path)
    (tmp_path / "run.sqlite").write_text("shopping list")
    with pytest.raises(InputError, match="cannot be used as a run"):
        run_benchmark(SMALL, tmp_path)


@slow
def test_the_shipped_strategist_beats_adaptive_on_unseen_scenarios(tmp_path):
    scores = [
        run_benchmark(
            Benchmark(agent=agent, limit=60), tmp_path / str(n)
        ).summary.outcome_optimality
        for n, agent in enumerate(["strategist", "scripted:adaptive"])
    ]
    assert scores[0].low > scores[1].mean


@slow
@needs_data
@pytest.mark.parametrize(
    "task",
    [
        "srbench/marketplace/medium.yaml",
        "srbench/marketplace/edge.yaml",
        "srbench/calendar-scheduling/medium.yaml",
        "srbench/calendar-scheduling/edge.yaml",
        "anac",
        "corpora/casino/casino_valid.json.gz",
        "corpora/craigslist/dev-luis-post-new.json.gz",
        "corpora/dealornodeal/selfplay.txt.gz",
        "corpora/jobinterview/ji.test.json.gz",
    ],
)
def test_real_scenarios_can_be_played(task, tmp_path):
    summary = run_benchmark(
        Benchmark(tasks=[str(DATA / task)], limit=14, trials=2), tmp_path
    ).summary
    assert summary.deals > 0
    assert (summary.errors, summary.below_reservation) == (0, 0)
