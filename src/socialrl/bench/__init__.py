"""Benchmarks: one agent, many scenarios, a stored run and its summary."""

from socialrl.bench.benchmark import Benchmark, BenchResult, run_benchmark
from socialrl.bench.comparison import Comparison, compare_runs
from socialrl.bench.limits import Limits
from socialrl.bench.stored import StoredRun

__all__ = [
    "BenchResult",
    "Benchmark",
    "Comparison",
    "Limits",
    "StoredRun",
    "compare_runs",
    "run_benchmark",
]
