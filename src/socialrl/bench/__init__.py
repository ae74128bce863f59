"""Benchmarks and tournaments: agents play many scenarios, into a stored run and its summary."""

from socialrl.bench.benchmark import Benchmark, BenchResult, run_benchmark
from socialrl.bench.comparison import Comparison, compare_runs
from socialrl.bench.limits import Limits
from socialrl.bench.stored import StoredRun, read_runs
from socialrl.bench.tournament import Tournament, TournamentResult, run_tournament

__all__ = [
    "BenchResult",
    "Benchmark",
    "Comparison",
    "Limits",
    "StoredRun",
    "Tournament",
    "TournamentResult",
    "compare_runs",
    "read_runs",
    "run_benchmark",
    "run_tournament",
]
