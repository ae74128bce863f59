"""`socialrl sweep`: train at every point of a design on several seeds, and test each policy."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from functools import partial
from pathlib import Path

from socialrl.runs import Cost, Meter, Run
from socialrl.training.job import OnStage
from socialrl.training.performance import Performance, mean_of
from socialrl.training.study import Trainer, train_on_cluster
from socialrl.training.sweep_design import ClaimTest, Point, Sweep, judge_claims


@dataclass(frozen=True)
class PointResult:
    point: Point
    performance: Performance
    """Its intervals are over seeds."""
    seeds: list[Performance]
    """Each one's intervals are over scenarios."""


@dataclass(frozen=True)
class SweepResult:
    settings: Sweep
    points: list[PointResult]
    findings: list[ClaimTest]
    cost: Cost


def run_sweep(
    sweep: Sweep,
    out: Path,
    *,
    cluster: str | None = None,
    meter: Meter | None = None,
    on_progress: OnStage = lambda stage, done, total: None,
) -> SweepResult:
    """Run the sweep into the folder `out`, resuming any unfinished run there."""
    seeds, points = range(sweep.seed, sweep.seed + sweep.seeds), sweep.points
    by_seed: dict[Point, list[Performance]] = {point: [] for point in points}

    def report(seed: int, finished: int, done: int) -> None:
        run.save_cost()
        total = len(points) * sweep.iterations
        on_progress(f"Seed {seed}", finished * sweep.iterations + done, total)

    with Run.resume(out, {"job": "sweep", **asdict(sweep)}, meter or Meter()) as run:
        if cluster is not None:
            trainings = {
                out / _folder_name(point, seed): sweep.training_at(point, seed)
                for seed in seeds
                for point in points
            }
            train_on_cluster(trainings, cluster, run, on_progress)
        report(sweep.seed, 0, 0)
        from socialrl.training.evaluation import evaluate, unseen_league  # imports JAX

        trainer, unseen = Trainer(), unseen_league(sweep.domains, sweep.test_scenarios, sweep.seed)
        for seed in seeds:
            for number, point in enumerate(points):
                training, folder = sweep.training_at(point, seed), out / _folder_name(point, seed)
                policy = trainer.policy(training, folder, partial(report, seed, number))
                meetings = evaluate(policy, unseen.with_season(point.season), sweep.seed)
                by_seed[point].append(meetings.performance)
        results = [PointResult(point, _over_seeds(each), each) for point, each in by_seed.items()]
        return SweepResult(sweep, results, judge_claims(sweep, by_seed), run.cost)


def _folder_name(point: Point, seed: int) -> str:
    gamma = "masked" if point.gamma is None else f"gamma{point.gamma}"
    return f"alpha{point.alpha}-beta{point.beta}-{gamma}-season{point.season}/seed{seed}"


def _over_seeds(performances: Sequence[Performance]) -> Performance:
    means = ([getattr(p, field.name).mean for p in performances] for field in fields(Performance))
    return Performance(*(mean_of(range(len(performances)), values) for values in means))
