"""Runs that are spread over threads, stopped, killed and resumed."""

import json
import signal
import subprocess
import sys
import threading
from itertools import count

import pytest

from socialrl.runs import Run

from fake_server import FakeServer, Raw, calls, calls_in_json, fails, haggler, says
from support import slow, socialrl

EPISODES = 8

# A job in the background inherits "ignore" for Ctrl-C.
HEEDING_CTRL_C = """
import signal
from socialrl.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


def arguments(server, out, *more):
    tasks = "marketplace", "--limit", EPISODES
    return "bench", *tasks, "--agent", server.spec, "--out", out, "--json", *more


def bench(server, out, *more, status=0):
    done = socialrl(*arguments(server, out, *more), status=status)
    return json.loads(done.stdout) if done.stdout else done.stderr


def records(folder):
    with Run.read(folder) as run:
        return list(run.records())


def without_tools(body):
    if "tools" in body:
        return says("What a fine laptop.")
    return calls_in_json("walk_away", message=str(body["seed"]))


@pytest.mark.parametrize("answer", [haggler, without_tools])
def test_results_do_not_depend_on_concurrency(answer, tmp_path):
    with FakeServer(answer) as server:
        for threads in (1, 4):
            bench(server, tmp_path / str(threads), "--concurrency", threads)
    assert len(records(tmp_path / "1")) == EPISODES
    assert records(tmp_path / "1") == records(tmp_path / "4")


def test_episodes_are_played_at_once(tmp_path):
    together = threading.Barrier(4, timeout=60)
    with FakeServer(lambda body: (together.wait(), calls("walk_away"))[1]) as server:
        summary = bench(server, tmp_path, "--concurrency", 4)
    used = summary["cost"]["models"]
    assert (summary["errors"], used["calls"]) == (0, EPISODES)
    assert (used["input_tokens"], used["output_tokens"]) == (100 * EPISODES, 10 * EPISODES)


def test_a_servers_fault_has_no_score_and_is_played_again(tmp_path):
    with FakeServer(*[Raw(500)] * 5, calls("walk_away")) as server:
        first = bench(server, tmp_path)
        assert (first["errors"], records(tmp_path)[0].score) == (1, None)
        second = bench(server, tmp_path)
    assert (second["episodes"], second["errors"]) == (EPISODES, 0)
    assert len(server.bodies) == 5 + EPISODES


@pytest.mark.parametrize("threads", [1, 3])
def test_a_spent_quota_stops_the_run_and_leaves_it_resumable(threads, tmp_path):
    spent = fails(429, "Top up", code="insufficient_quota")
    with FakeServer(*[calls("walk_away")] * 3, spent) as server:
        message = bench(server, tmp_path, "--concurrency", threads, status=2)
        assert "quota is spent" in message
        assert f"--out {tmp_path}" in message
        assert len(records(tmp_path)) == 3
        assert len(server.bodies) <= 3 + threads
        server.answers = [calls("walk_away")]
        summary = bench(server, tmp_path)
    assert summary["episodes"] == summary["cost"]["models"]["calls"] == EPISODES


def test_the_cap_counts_the_tokens_from_before_a_resume(tmp_path):
    with FakeServer(calls("walk_away")) as server:
        for _ in range(2):
            summary = bench(server, tmp_path, "--max-tokens", 300, status=3)
            assert (summary["episodes"], summary["unplayed"], len(server.bodies)) == (3, 5, 3)
        summary = bench(server, tmp_path, "--max-tokens", 9999, "--requests-per-minute", 1e6)
    assert (summary["unplayed"], len(server.bodies)) == (0, EPISODES)


def test_the_cap_holds_where_tokens_are_unknown(tmp_path):
    with FakeServer(calls("walk_away") | {"usage": None}) as server:
        summary = bench(server, tmp_path, "--max-tokens", 100, status=3)
    assert (summary["episodes"], summary["cost"]["models"]["input_tokens"]) == (1, None)


@pytest.mark.parametrize(
    "option",
    [
        ("--max-tokens", 0),
        ("--requests-per-minute", -1),
        ("--timeout", 0),
    ],
)
def test_a_senseless_limit_is_bad_input(option, tmp_path):
    with FakeServer(haggler) as server:
        assert " must be " in bench(server, tmp_path, *option, status=2)


@slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_killed_run_resumes_with_nothing_lost_or_counted_twice(name, status, tmp_path):
    requests, stuck, over = count(), threading.Event(), threading.Event()

    def answer(body):
        if next(requests) >= 10 and not over.is_set():
            stuck.set()
            over.wait()
        return haggler(body)

    cut = tmp_path / "cut"
    with FakeServer(answer) as server:
        command = [
            sys.executable,
            "-c",
            HEEDING_CTRL_C,
            *arguments(server, cut, "--concurrency", 2),
        ]
        with subprocess.Popen(list(map(str, command))) as process:
            try:
                assert stuck.wait(60)
                assert "in use by another process" in bench(server, cut, status=2)
                process.send_signal(getattr(signal, name))
                assert process.wait(60) == status
            finally:
                process.kill()
                over.set()
        assert 0 < len(records(cut)) < EPISODES
        bench(server, cut)
        bench(server, tmp_path / "whole")
    assert records(cut) == records(tmp_path / "whole")
