"""Play an agent through a set of tasks, storing each episode as it ends."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from socialrl.agents import load_agent
from socialrl.bench.tasks import load_scenarios, schedule
from socialrl.deal import Scenario
from socialrl.domains import DOMAINS, PAPER_DOMAINS, Split
from socialrl.games import Agent
from socialrl.runs import Cost, Meter, Run
from socialrl.scoring import Summary, summarize

OnProgress = Callable[[int, int], None]
"""Told how much is done, out of how much."""


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    tasks: Sequence[str] = PAPER_DOMAINS
    agent: str = "strategist"
    counterpart: str = "scripted:mix"
    trials: int = 1
    limit: int | None = None
    """The most scenarios to take from each task."""
    split: Split = Split.TEST
    rounds: int | None = None
    """A deadline in place of each scenario's own."""
    breakdown: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class BenchResult:
    benchmark: Benchmark
    summary: Summary
    domains: dict[str, Summary]
    by_construction: tuple[str, ...]
    """The checks that this agent cannot fail."""
    cost: Cost
    run: Path


def run_benchmark(
    benchmark: Benchmark,
    out: Path,
    *,
    meter: Meter | None = None,
    on_progress: OnProgress = lambda done, total: None,
) -> BenchResult:
    """Play whatever episodes the run in `out` still lacks, and summarize them all."""
    meter = meter or Meter()
    agent, counterpart = load_agent(benchmark.agent), load_agent(benchmark.counterpart)
    scenarios = load_scenarios(benchmark.tasks, benchmark.split, benchmark.limit, benchmark.seed)
    trials = schedule(
        [_with_rules(s, benchmark) for s in scenarios], benchmark.trials, benchmark.seed
    )
    settings = _settings(benchmark, agent, counterpart) | {"episodes": len(trials)}
    with Run.resume(out, settings, meter) as run:
        finished = run.finished()
        waiting = [trial for trial in trials if trial.number not in finished]
        for done, trial in enumerate(waiting, start=len(finished) + 1):
            run.add(trial.play(agent, counterpart))
            on_progress(done, len(trials))
        scores = run.scores()
        domains = dict.fromkeys(scored.domain for scored in scores)
        return BenchResult(
            benchmark,
            summarize(scores),
            {domain: summarize([s for s in scores if s.domain == domain]) for domain in domains},
            getattr(agent, "passes_by_construction", ()),
            run.cost,
            out,
        )


def _with_rules(scenario: Scenario, benchmark: Benchmark) -> Scenario:
    changes = {"rounds": benchmark.rounds, "breakdown": benchmark.breakdown}
    given: dict[str, Any] = {name: value for name, value in changes.items() if value is not None}
    return replace(scenario, rules=replace(scenario.rules, **given))


def _settings(benchmark: Benchmark, agent: Agent, counterpart: Agent) -> dict[str, Any]:
    """With digests, so that a run is not resumed after a task file or a checkpoint has changed."""
    return {
        "job": "bench",
        **asdict(benchmark),
        "task_digests": [_digest(Path(task)) for task in benchmark.tasks if task not in DOMAINS],
        "agent_digests": [getattr(player, "digest", None) for player in (agent, counterpart)],
        "by_construction": getattr(agent, "passes_by_construction", ()),
    }


def _digest(path: Path) -> str:
    files = sorted(path.rglob("*.xml")) if path.is_dir() else [path]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
