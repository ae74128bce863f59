"""Running tasks without Dask, and what is refused before a cluster is reached."""

import os
import sys
import threading
from dataclasses import replace

import pytest

from socialrl.llm import Usage
from socialrl.parallel import parallel_map, thread_map
from socialrl.runs import Cost, Meter

from cluster_support import name_the_process
from support import socialrl


def test_without_the_extra_other_processes_do_the_work(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = list(parallel_map(name_the_process, range(5), Meter(), processes=2))
    assert sorted(piece for piece, _ in done) == [0, 1, 2, 3, 4]
    assert os.getpid() not in {process for _, process in done}


def test_a_failure_on_one_thread_cancels_the_others_and_loses_no_result():
    both_started, cancelled, results = threading.Barrier(2, timeout=60), threading.Event(), []

    def run(task):
        both_started.wait()
        if task == 0:
            raise ValueError("the first failure")
        yield cancelled.wait(60)
        yield None

    with pytest.raises(ValueError, match="the first failure"):
        results.extend(thread_map(run, range(9), 2, cancelled.set))
    assert results == [True, None]


def test_a_late_or_repeated_report_counts_once():
    whole = Meter()
    meter, early = Meter(part_of=whole), Cost(1, 1000, models=Usage(1, 10, 5, 15))
    late = replace(early + early, wall_seconds=2)
    for worker, so_far in [("a", early), ("a", late), ("b", early), ("a", late), ("a", early)]:
        meter.record_worker(worker, so_far)
    for cost in (meter.read(), whole.read()):
        assert cost.models == Usage(3, 30, 15, 45)
        assert cost.cpu_seconds == pytest.approx(3000, abs=10)
        assert cost.watt_hours == pytest.approx(3000 * 10 / 3600, abs=0.1)
        assert cost.wall_seconds < 1000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], 'pip install "socialrl[cluster]"'),
        (["--max-tokens", 1000], "cannot be kept across a cluster"),
        (["--requests-per-minute", 60], "cannot be kept across a cluster"),
        (["--concurrency", 4], "leave out --concurrency"),
        (["--agent", "http://me:hunter2@127.0.0.1:9/"], "not sent to workers"),
    ],
)
def test_what_a_cluster_cannot_do_is_refused(options, message, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    arguments = "bench", "job", "--limit", 1, "--cluster", "local", "--out", tmp_path
    refusal = socialrl(*arguments, *options, status=2).stderr
    assert message in refusal
    assert "hunter2" not in refusal
