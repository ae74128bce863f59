"""Jobs on a real scheduler, with workers that share neither this process's folder nor its keys."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from socialrl.bench import Benchmark, Limits, Tournament, run_benchmark, run_tournament
from socialrl.files import InputError
from socialrl.market.collusion import Experiment, run_collusion
from socialrl.market.q_learning import QLearning
from socialrl.parallel.versions import VERSIONS
from socialrl.runs import Meter, Run
from socialrl.strategy.checkpoint import SHIPPED
from socialrl.training import Sweep, run_sweep

from cluster_support import Cluster, wait_until
from fake_server import FakeServer, haggler
from support import SAMPLES, skip_without_extra, slow, socialrl

skip_without_extra("distributed", "cluster")

SMALL = Benchmark(tasks=["casino"], limit=6, agent="scripted:linear")
AGENT = """
import os, pathlib, time
from socialrl import Move

def play(view):
    {}
    return Move.walk_away()
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    shared.have_workers(2)
    return shared


def records(folder):
    with Run.read(folder) as run:
        return list(run.records())


def own_agent(folder, body):
    (folder / "travelling.py").write_text(AGENT.format(body))
    shutil.rmtree(folder / "__pycache__", ignore_errors=True)
    sys.modules.pop("travelling", None)
    return replace(SMALL, agent="python:travelling:play")


def on(cluster, benchmark, out, **options):
    return run_benchmark(benchmark, out, limits=Limits(cluster=cluster.address), **options)


def test_task_files_and_checkpoints_travel_and_results_are_equal(cluster, tmp_path):
    shutil.copytree(SAMPLES / "tasks", "tasks")
    shutil.copy(SHIPPED, "mine.safetensors")
    files = [f"tasks/{name}" for name in ("market.yaml", "calendar.yaml", "picnic", "campers.json")]
    tasks = [*files, "job", "craigslist", "dealornodeal", "calendar", "treasury"]
    benchmark = Benchmark(tasks=tasks, limit=2, agent="strategist:mine.safetensors", seed=5)
    alone, apart = run_benchmark(benchmark, tmp_path / "a"), on(cluster, benchmark, tmp_path / "b")
    assert records(tmp_path / "a") == records(tmp_path / "b")
    assert (alone.summary, alone.shared) == (apart.summary, apart.shared)


def test_a_tournament_of_seasons_is_equal(cluster, tmp_path):
    agents = ["strategist", "scripted:bluffer"]
    tournament = Tournament(agents=agents, tasks=["marketplace"], limit=2, season=2)
    alone = run_tournament(tournament, tmp_path / "a")
    apart = run_tournament(tournament, tmp_path / "b", limits=Limits(cluster=cluster.address))
    assert records(tmp_path / "a") == records(tmp_path / "b")
    assert alone.matrix == apart.matrix


@slow
def test_collusion_is_equal(cluster):
    learning = QLearning(cooling=4e-4, patience=3000)
    experiment = Experiment(runs=4, variant_runs=0, learning=learning)
    assert run_collusion(experiment, cluster=cluster.address) == run_collusion(experiment)


@slow
def test_a_sweep_trains_the_same_weights(cluster, tmp_path):
    size = {"iterations": 2, "scenarios": 200, "test_scenarios": 20, "seeds": 1}
    sweep = Sweep(domains=("casino",), alphas=(), betas=(), gammas=(), seasons=(), **size)
    alone = run_sweep(sweep, tmp_path / "a")
    assert run_sweep(sweep, tmp_path / "b", cluster=cluster.address).points == alone.points
    here, there = (sorted((tmp_path / name).rglob("*.safetensors")) for name in "ab")
    assert len(here) == 2
    assert [file.read_bytes() for file in here] == [file.read_bytes() for file in there]


def test_an_interrupted_run_resumes_with_or_without_the_cluster(cluster, tmp_path):
    played = []

    def interrupt(done, total):
        played.append(done)
        if done in (2, 4):
            raise KeyboardInterrupt

    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            on(cluster, SMALL, tmp_path / "cut", on_progress=interrupt)
    run_benchmark(SMALL, tmp_path / "cut", on_progress=interrupt)
    run_benchmark(SMALL, tmp_path / "whole")
    assert played == [1, 2, 3, 4, 5, 6]
    assert records(tmp_path / "cut") == records(tmp_path / "whole")


def test_tokens_are_counted_and_keys_stay_here(cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-stays-here")
    with FakeServer(haggler) as server:
        tasks = [str(SAMPLES / "tasks" / "market.yaml")]
        benchmark = Benchmark(tasks=tasks, agent=server.spec, trials=2)
        apart = on(cluster, benchmark, tmp_path / "a").cost.models
        assert apart.calls == len(server.bodies) > 0
        assert "sk-stays-here" not in repr([dict(headers) for headers in server.headers])
        assert apart == run_benchmark(benchmark, tmp_path / "b").cost.models


def test_an_edited_agent_replaces_the_one_that_workers_have(cluster, tmp_path):
    for word in ("first", "second"):
        benchmark = own_agent(tmp_path, f"raise ValueError({word!r})")
        (error,) = on(cluster, benchmark, tmp_path / word).errors
        assert f"ValueError: {word} (travelling.py, line 6)" in error


def test_what_a_worker_lacks_is_named(cluster, tmp_path):
    (tmp_path / "stays_here.py").touch()
    with pytest.raises(InputError, match=r"on a worker.*'stays_here'.*Only this one file is sent"):
        on(cluster, own_agent(tmp_path, "return\nimport stays_here\ndef unused():"), tmp_path / "a")
    shutil.copy(SHIPPED, "mine.safetensors")
    attacker = replace(SMALL, counterpart="attacker:urgency:strategist:mine.safetensors")
    with pytest.raises(InputError, match=r"on a worker: mine.safetensors: no such file"):
        on(cluster, attacker, tmp_path / "b")


@pytest.mark.parametrize(("package", "whose"), [("socialrl", "worker"), ("python", "scheduler")])
def test_other_versions_are_refused(package, whose, cluster, tmp_path, monkeypatch):
    monkeypatch.setitem(VERSIONS, package, "0.0")
    with pytest.raises(InputError, match=rf"{whose} has other versions \({package} .* 0.0 here"):
        on(cluster, SMALL, tmp_path)


@slow
def test_a_killed_worker_loses_no_episode_and_its_cost_is_kept(cluster, tmp_path):
    """The victim spends a CPU-second in its first episode, and is killed before it can reply."""
    victim, busy, played = cluster.workers[0].pid, tmp_path / "busy", []
    benchmark = own_agent(
        tmp_path,
        f"""if os.getpid() == {victim}:
        start = time.process_time()
        while time.process_time() < start + 1: pass
        time.sleep(2.5); pathlib.Path({str(busy)!r}).touch(); time.sleep(600)""",
    )

    def kill():
        wait_until(busy.exists)
        os.kill(victim, signal.SIGKILL)

    threading.Thread(target=kill, daemon=True).start()
    meter, start = Meter(), os.times()
    on(cluster, benchmark, tmp_path / "a", meter=meter, on_progress=lambda n, _: played.append(n))
    assert meter.read().cpu_seconds - (sum(os.times()[:2]) - sum(start[:2])) > 0.95
    assert cluster.workers[0].wait() == -signal.SIGKILL
    run_benchmark(benchmark, tmp_path / "b")
    assert played == [1, 2, 3, 4, 5, 6]
    assert records(tmp_path / "a") == records(tmp_path / "b")


@slow
def test_an_idle_scheduler_and_a_lost_one_are_explained(tmp_path, monkeypatch):
    monkeypatch.setattr("socialrl.parallel.cluster.WAIT_FOR_WORKERS_SECONDS", 0.5)
    with Cluster(tmp_path) as empty:
        with pytest.raises(InputError, match="has had no workers"):
            on(empty, SMALL, tmp_path / "run")
        monkeypatch.setattr("socialrl.parallel.cluster.WAIT_FOR_WORKERS_SECONDS", 600)
        threading.Timer(3, empty.scheduler.kill).start()
        with pytest.raises(InputError, match=r"stopped answering|no Dask scheduler answers"):
            on(empty, SMALL, tmp_path / "run")


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_where_nothing_answers_is_explained(listens, tmp_path, monkeypatch):
    monkeypatch.setattr("socialrl.parallel.connection.ANSWER_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        arguments = "bench", "job", "--limit", 1, "--out", tmp_path, "--cluster", address
        assert "no Dask scheduler answers" in socialrl(*arguments, status=2).stderr


@pytest.mark.parametrize("address", ["", "locl", "8786", "inproc://a:1", "127.0.0.1:99999"])
def test_a_mistyped_address_is_refused(address):
    refusal = socialrl("market", "collude", "--cluster", address, status=2)
    assert "names no cluster" in refusal.stderr


@slow
def test_a_local_cluster_touches_no_address_but_loopback(tmp_path):
    """Every process of it logs each address that it would bind, reach or look up."""
    (tmp_path / "sitecustomize.py").write_text(f"""
import os, sys
def watch(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.getaddrinfo"):
        host = arguments[0] if event.endswith("info") else arguments[1][0]
        with open({str(tmp_path / "hosts")!r}, "a") as log:
            print(os.getpid(), host, file=log)
        if host != "127.0.0.1":
            raise OSError("only loopback")
sys.addaudithook(watch)
os.sched_getaffinity = lambda process: {{0}}
""")
    path = os.pathsep.join([str(tmp_path), *sys.path])
    bench = "bench casino --limit 6 --agent scripted:linear --cluster local --json --out a"
    command = [sys.executable, "-m", "socialrl", *bench.split()]
    printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path})
    run_benchmark(SMALL, tmp_path / "b")
    assert json.loads(printed)["episodes"] == 6
    assert records(tmp_path / "a") == records(tmp_path / "b")
    lines = [line.partition(" ") for line in (tmp_path / "hosts").read_text().splitlines()]
    assert {host for _, _, host in lines} == {"127.0.0.1"}
    assert len({process for process, _, _ in lines}) == 2
