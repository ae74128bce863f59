"""`socialrl train`: learn a strategist, then score it and the baselines on unseen scenarios."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from threading import Event

from socialrl.bench import Benchmark, BenchResult, run_benchmark
from socialrl.domains import PAPER_DOMAINS
from socialrl.files import write_atomically
from socialrl.runs import Cost, Meter, Run
from socialrl.scoring.reward import SocialReward, Terms
from socialrl.strategy.checkpoint import CHECKPOINT_NAME, save_policy
from socialrl.training.settings import Recipe, Training

BASELINES = ("random", "linear", "boulware", "adaptive")
_STATE_NAME = "training-state.safetensors"
_HISTORY_NAME = "rewards.csv"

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
    from socialrl.training.league import new_league  # these two import JAX
    from socialrl.training.loop import learn, training_scenarios

    def report(done: int) -> None:
        run.save_cost()
        on_progress("Training", done, training.iterations)

    league = new_league(training_scenarios(training), training.seed)
    state_file = checkpoint.with_name(_STATE_NAME)
    policy, history = learn(league, training, Recipe(), state_file=state_file, on_iteration=report)
    write_atomically(checkpoint.with_name(_HISTORY_NAME), _as_csv(history, training.reward))
    save_policy(checkpoint, policy, run.settings)
    state_file.unlink(missing_ok=True)


def _as_csv(history: Terms, reward: SocialReward) -> str:
    rows = enumerate(zip(*history, reward.of(history), strict=True), start=1)
    lines = (",".join([str(n), *(f"{value:.4f}" for value in row)]) for n, row in rows)
    return "\n".join([",".join(["iteration", *Terms._fields, "reward"]), *lines, ""])
