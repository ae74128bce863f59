import shutil
import sqlite3
from contextlib import closing
from dataclasses import astuple

import pytest

from socialrl.bench import Benchmark, compare_runs, run_benchmark
from socialrl.files import InputError
from socialrl.language.conduct import JUDGE_VERSION
from socialrl.reports import comparison_page

from support import SAMPLES


def test_a_paired_difference_has_the_textbook_interval(store):
    runs = store("a", [0.1, 0.5, 0.3]), store("b", [0.2, 0.7, 0.6], agent="openai:big")
    (pair,) = compare_runs(runs).paired
    margin = 4.302653 * 0.1 / 3**0.5  # t with two degrees of freedom, on 0.1, 0.2 and 0.3
    assert astuple(pair.outcome_optimality) == pytest.approx((0.2, 0.2 - margin, 0.2 + margin))
    assert pair.counterpart_satisfaction.mean == pytest.approx(-0.2)
    assert (pair.run, pair.baseline, pair.label) == (1, 0, "openai:big against openai:small")


def test_repeats_of_a_scenario_do_not_narrow_the_interval(store):
    def interval(repeats):
        def episodes(scores):
            return [
                {"scenario": f"s{n}", "seed": seed, "outcome_optimality": score}
                for n, score in enumerate(scores)
                for seed in range(repeats)
            ]

        before = store(f"a{repeats}", episodes([0.1, 0.5, 0.3]))
        after = store(f"b{repeats}", episodes([0.2, 0.7, 0.6]))
        return astuple(compare_runs([before, after]).paired[0].outcome_optimality)

    assert interval(5) == pytest.approx(interval(1))


def test_only_episodes_scored_in_both_with_one_seat_and_seed_are_paired(store):
    runs = store("a", [0.1] * 5), store("b", [0.4, None, {"seat": 1}, {"seed": 9}])
    (pair,) = compare_runs(runs).paired
    assert (pair.episodes, pair.outcome_optimality.mean) == (1, pytest.approx(0.3))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("change", "label"),
    [
        ({"prompt": "defensive"}, "defensive against basic"),
        ({"agent": "coached:openai:small"}, "coached against plain"),
    ],
)
def test_the_untreated_run_is_the_baseline_in_either_order(store, change, label, order):
    basic = {"prompt": "basic"}
    runs = [store("plain", [0.1, 0.2], **basic), store("treated", [0.6, 0.7], **basic | change)]
    (pair,) = compare_runs(runs[::order]).paired
    assert (pair.label, pair.outcome_optimality.mean) == (label, pytest.approx(0.5))


@pytest.mark.parametrize(
    ("change", "label"),
    [
        ({}, "the same settings, played again"),
        ({"prompt_digest": "edited"}, "two versions of the prompt mine.txt"),
        ({"temperature": 0.7}, "temperature 0.7 against the default"),
    ],
)
def test_the_label_says_what_differs(store, change, label):
    runs = store("a", [0.5], prompt="mine.txt"), store("b", [0.5], prompt="mine.txt", **change)
    assert compare_runs(runs).paired[0].label == label


@pytest.mark.parametrize(
    ("episode", "change", "reason"),
    [
        (0.5, {"counterpart": "scripted:hardliner"}, "different counterparts"),
        (0.5, {"agent_digests": [None, "new"]}, "different versions of scripted:mix"),
        (0.5, {"tasks": ["new/mine.yaml"], "task_digests": ["2"]}, "versions of mine.yaml"),
        ({"seed": 5}, {"seed": 1}, "different seeds, 1 and 0"),
        ({"scenario": "other"}, {}, "no scored episode in common"),
    ],
)
def test_runs_that_cannot_be_paired_say_why(store, episode, change, reason):
    first = store("a", [0.5], tasks=["mine.yaml"], task_digests=["1"])
    comparison = compare_runs([first, store("b", [episode], **change)])
    assert not comparison.paired
    assert reason in comparison.unpaired[0].reason


def test_an_interrupted_benchmark_knows_what_it_lacks(tmp_path):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    benchmark = Benchmark(tasks=["casino"], agent="scripted:linear", limit=5)
    with pytest.raises(KeyboardInterrupt):
        run_benchmark(benchmark, tmp_path, on_progress=interrupt)
    (run,) = compare_runs([tmp_path]).runs
    assert (run.summary.episodes, run.unplayed) == (2, 3)
    assert run.settings.by_construction == ("gathered_context", "checked_constraints")


def test_a_training_folder_stands_for_its_scorecard(store):
    training = store("train", [], job="train")
    with pytest.raises(InputError, match="no scorecard yet"):
        compare_runs([training])
    scorecard = [store(f"train/scorecard/{name}", [0.5]) for name in ("linear", "strategist")]
    runs = compare_runs([training, scorecard[0] / "run.sqlite"]).runs
    assert [run.path for run in runs] == scorecard


def test_a_report_says_when_it_compares_two_judges(tmp_path):
    shutil.copy(SAMPLES / "stored" / "run-1.sqlite", old := tmp_path / "run-1.sqlite")
    run_benchmark(
        Benchmark(tasks=("job",), agent="scripted:linear", limit=1), new := tmp_path / "new"
    )
    comparison = compare_runs([old, new])
    assert [run.judges for run in comparison.runs] == [[1], [JUDGE_VERSION]]
    assert "different versions of the judge" in comparison_page(comparison)
    assert compare_runs([new]).warnings == []


def test_a_run_from_the_first_release_can_be_compared(tmp_path):
    shutil.copy(SAMPLES / "stored" / "run-1.sqlite", tmp_path)
    (run,) = compare_runs([tmp_path / "run-1.sqlite"]).runs
    assert (run.settings.agent, run.summary.episodes, run.unplayed) == ("scripted:linear", 2, 0)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("UPDATE episodes SET episode = '{'", "is damaged"),
        ("UPDATE run SET settings = '{}'", "is damaged"),
        ("DELETE FROM run", "is damaged"),
        ("DROP TABLE episodes", "cannot be used as a run"),
        ("DELETE FROM episodes", "has no episodes yet"),
    ],
)
def test_a_damaged_or_empty_run_is_explained(store, damage, message):
    run = store("a", [0.5])
    with closing(sqlite3.connect(run / "run.sqlite", isolation_level=None)) as database:
        database.execute(damage)
    with pytest.raises(InputError, match=message):
        compare_runs([run])
