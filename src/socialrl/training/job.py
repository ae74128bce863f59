"""`socialrl train`: learn a strategist, then score it and the baselines on unseen scenarios."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from threading import Event

from socialrl.bench import Benchmark, BenchResult, Limits
from socialrl.bench.benchmark import run_on
from socialrl.domains import PAPER_DOMAINS, is_own
from socialrl.files import write_atomically
from socialrl.runs import Cost, Meter, Run
from socialrl.scoring.reward import SocialReward, Terms
from socialrl.strategy.checkpoint import (
    CHECKPOINT_NAME,
    GROUP_CHECKPOINT_NAME,
    save_group_policy,
    save_policy,
)
from socialrl.training.settings import Training

BASELINES = ("random", "linear", "boulware", "adaptive")
STATE_NAME = "training-state.safetensors"
_HISTORY_NAME = "rewards.csv"

OnStage = Callable[[str, int, int], None]
"""A progress callback, which takes the stage's name, the work done and the total."""


@dataclass(frozen=True)
class TrainResult:
    checkpoint: Path
    """A file, or the folder if there are two policies: for two parties and for groups."""
    after: BenchResult
    baselines: dict[str, BenchResult]
    cost: Cost

    @property
    def before(self) -> BenchResult:
        """The result of uniformly random play within the limit."""
        return self.baselines["random"]


def train(
    training: Training,
    out: Path,
    *,
    meter: Meter | None = None,
    on_progress: OnStage = lambda stage, done, total: None,
) -> TrainResult:
    """Train into the folder `out`, resuming any unfinished run there."""
    from socialrl.training.scorecard import Batches  # imports JAX

    batches = Batches()
    for_two, for_groups = training.two_party_domains, training.group_domains
    shares = {out / CHECKPOINT_NAME: for_two, out / GROUP_CHECKPOINT_NAME: for_groups}
    files = {file: domains for file, domains in shares.items() if domains}
    checkpoint, stopped = out if len(files) > 1 else next(iter(files)), Event()
    settings = {"job": "train", **training.stored}
    # The scorecard stays with the paper's games and the user's, unless none of them was trained on.
    tasks = [domain for domain in for_two if domain in PAPER_DOMAINS or is_own(domain)] or for_two
    scorecard = Benchmark(
        tasks=tasks + for_groups,
        limit=training.test_scenarios,
        parties=training.parties,
        voting=training.voting,
        seed=training.seed,
    )

    def score(name: str, agent: str) -> BenchResult:
        def report(done: int, total: int) -> None:
            if stopped.is_set():
                raise InterruptedError
            on_progress(f"Scoring {name}", done, total)

        benchmark = replace(scorecard, agent=agent)
        folder = out / "scorecard" / name
        return run_on(
            batches.scenarios, benchmark, folder, Limits(), Meter(), report, batches.decide
        )

    with Run.resume(out, settings, meter or Meter()) as run, ThreadPoolExecutor(1) as spare_core:

        @cache
        def baselines() -> dict[str, Future[BenchResult]]:
            return {name: spare_core.submit(score, name, f"scripted:{name}") for name in BASELINES}

        def on_training(stage: str, done: int, total: int) -> None:
            # Tracing needs the interpreter's lock, so the baselines wait for the first iteration.
            if done:
                baselines()
            on_progress(stage, done, total)

        try:
            for file in files:
                if not file.exists():
                    _learn(training, run, file, on_training)
            scored = {name: result.result() for name, result in baselines().items()}
            after = score("strategist", f"strategist:{checkpoint.resolve()}")
        finally:
            stopped.set()
        return TrainResult(checkpoint, after, scored, run.cost)


def _learn(training: Training, run: Run, checkpoint: Path, on_progress: OnStage) -> None:
    for_groups = checkpoint.name == GROUP_CHECKPOINT_NAME
    stage, prefix = ("Training for groups", "group-") if for_groups else ("Training", "")
    on_progress(stage, 0, training.iterations)
    from socialrl.training.groups.job import learn_for_groups  # these import JAX
    from socialrl.training.loop import learn, training_league

    def report(done: int) -> None:
        run.save_cost()
        on_progress(stage, done, training.iterations)

    state = checkpoint.with_name(prefix + STATE_NAME)
    if for_groups:
        policy, history = learn_for_groups(training, state_file=state, on_iteration=report)
    else:
        league = training_league(training)
        policy, history = learn(league, training, state_file=state, on_iteration=report)
    rewards = _as_csv(history, training.reward)
    write_atomically(checkpoint.with_name(prefix + _HISTORY_NAME), rewards)
    (save_group_policy if for_groups else save_policy)(checkpoint, policy, run.settings)
    state.unlink(missing_ok=True)


def _as_csv(history: Terms, reward: SocialReward) -> str:
    rows = enumerate(zip(*history, reward.of(history), strict=True), start=1)
    lines = (",".join([str(n), *(f"{value:.4f}" for value in row)]) for n, row in rows)
    return "\n".join([",".join(["iteration", *Terms._fields, "reward"]), *lines, ""])
