from dataclasses import replace

import pytest

from socialrl.bench import Benchmark, Limits, run_benchmark
from socialrl.bench.benchmark import run_on
from socialrl.domains import DOMAINS
from socialrl.runs import Meter, Run
from socialrl.training.scorecard import Batches


def records(result):
    with Run.read(result.run) as run:
        return list(run.records())


@pytest.mark.parametrize("agent", ["strategist", "scripted:adaptive", "scripted:random"])
def test_batches_store_the_episodes_that_bench_plays(agent, tmp_path):
    benchmark = replace(Benchmark(), tasks=[*DOMAINS, "project"], agent=agent, limit=10)
    batches = Batches()
    together = run_on(
        batches.scenarios, benchmark, tmp_path / "a", Limits(), Meter(), max, batches.decide
    )
    assert records(together) == records(run_benchmark(benchmark, tmp_path / "b"))
