"""Benchmarks: one agent, many scenarios, a stored run and its summary."""

from socialrl.bench.benchmark import Benchmark, BenchResult, run_benchmark

__all__ = ["BenchResult", "Benchmark", "run_benchmark"]
