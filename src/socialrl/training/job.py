"""`socialrl train`: learn a strategist, then score it and the baselines on unseen scenarios."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from threading import Event

from socialrl.bench import Benchmark, BenchResult, run_benchmark
from socialrl.domains import DOMAINS, PAPER_DOMAINS
from socialrl.files import InputError
from socialrl.runs import Cost, Meter, Run
from socialrl.strategy.checkpoint import CHECKPOINT_NAME, save_policy
from socialrl.training.settings import Recipe, Training

BASELINES = ("random", "linear", "boulware", "adaptive")
_STATE_NAME = "training-state.safetensors"

OnStage = Callable[[str, int, int], None]
"""Told what is going on, and how much of it is done out of how much."""


@dataclass(frozen=True)
class TrainResult:
    checkpoint: Path
    after: BenchResult
    baselines: dict[str, BenchResult]
    cost: Cost

    @property
    def before(self) -> BenchResult:
        """Uniformly random play within the limit."""
        return self.baselines["random"]


def train(
    training: Training,
    out: Path,
    *,
    meter: Meter | None = None,
    on_progress: OnStage = lambda stage, done, total: None,
) -> TrainResult:
    """Train into the folder `out`, going on from whatever an earlier try left there."""
    if not training.domains or not set(training.domains) <= set(DOMAINS):
        given = ", ".join(training.domains)
        raise InputError(f"the domains must be among {', '.join(DOMAINS)}, not {given!r}")
    checkpoint, stopped = out / CHECKPOINT_NAME, Event()
    settings = {"job": "train", **asdict(training)}
    # The scorecard stays with the paper's games, unless none of them was trained on.
    tasks = [domain for domain in training.domains if domain in PAPER_DOMAINS] or training.domains
    scorecard = Benchmark(tasks=tasks, limit=training.test_scenarios, seed=training.seed)

    def score(name: str, agent: str) -> BenchResult:
        def report(done: int, total: int) -> None:
            if stopped.is_set():
                raise InterruptedError
            on_progress(f"Scoring {name}", done, total)

        benchmark = replace(scorecard, agent=agent)
        return run_benchmark(benchmark, out / "scorecard" / name, on_progress=report)

    with Run.resume(out, settings, meter or Meter()) as run, ThreadPoolExecutor(1) as spare_core:
        try:
            baselines = {
                name: spare_core.submit(score, name, f"scripted:{name}") for name in BASELINES
            }
            if not checkpoint.exists():
                _learn(training, run, checkpoint, on_progress)
            after = score("strategist", f"strategist:{checkpoint.resolve()}")
            scored = {name: result.result() for name, result in baselines.items()}
        finally:
            stopped.set()
        return TrainResult(checkpoint, after, scored, run.cost)


def _learn(training: Training, run: Run, checkpoint: Path, on_progress: OnStage) -> None:
    on_progress("Training", 0, training.iterations)
    from socialrl.training.loop import learn, training_scenarios  # imports JAX

    def report(done: int) -> None:
        run.save_cost()
        on_progress("Training", done, training.iterations)

    recipe, state_file = Recipe(iterations=training.iterations), checkpoint.with_name(_STATE_NAME)
    policy = learn(training_scenarios(training), recipe, training.seed, state_file, report)
    save_policy(checkpoint, policy, run.settings)
    state_file.unlink(missing_ok=True)
