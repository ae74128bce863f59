"""Run a recipe's stages into a folder, or resume the run that is there."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from socialrl.domains import own_digests
from socialrl.files import InputError
from socialrl.finetune.context import Metrics, TrainerContext
from socialrl.finetune.cost import Power, ResourceUsage
from socialrl.finetune.folder import Progress, RunFolder, ScoreRecord, Snapshot
from socialrl.finetune.process_group import ProcessGroup
from socialrl.finetune.results import EpisodeScores, FinetuneResult, StageResult
from socialrl.finetune.schedule import ScheduledStage, check_matchups, schedule_stages
from socialrl.finetune.scorecard import play_held_out, summarize
from socialrl.finetune.settings import BASE, Recipe, Scorecard, StageSettings, stored_form
from socialrl.finetune.stages import new_stage
from socialrl.runs.folder import exclusive_lock

OnProgress = Callable[[str, int, int], None]
"""A callback that takes a stage's name, its finished steps and its total steps."""


def finetune(
    recipe: Recipe,
    out: Path,
    *,
    stages: Sequence[str] | None = None,
    merge: bool = False,
    power: Power | None = None,
    on_progress: OnProgress = lambda stage, done, total: None,
) -> FinetuneResult:
    group = ProcessGroup()
    with _opened(out, recipe, group) as folder:
        schedule = schedule_stages(recipe, stages, folder.is_finished)
        check_matchups(recipe, schedule)
        for stage, start in schedule:
            folder.expect(stage.name, _with_digests(stage) | {"start": start})
        context = TrainerContext(recipe, group, power or Power())
        folder.save_manifest()
        job = _Job(context, folder, on_progress)
        for scheduled in schedule:
            job.train(scheduled)
        return job.conclude(schedule, merge=merge)


def _with_digests(settings: StageSettings | Scorecard) -> dict[str, Any]:
    """Add the digests of the user's own domains, so that a changed domain is never resumed."""
    digests = own_digests(settings.domains)
    return stored_form(settings) | ({"domain_digests": digests} if digests else {})


@contextmanager
def _opened(out: Path, recipe: Recipe, group: ProcessGroup) -> Iterator[RunFolder]:
    shared = {"model", "seed", "protocol", "lora", "reward", "episode_tokens"}
    settings = {name: value for name, value in stored_form(recipe).items() if name in shared}
    try:
        out.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            if group.is_main:
                stack.enter_context(exclusive_lock(out))
            folder = RunFolder(out, settings, writes=group.is_main)
            group.barrier()
            yield folder
    except OSError as error:
        raise InputError(f"{error.filename or out}: {error.strerror or error}") from error


class _Job:
    def __init__(self, context: TrainerContext, folder: RunFolder, on_progress: OnProgress) -> None:
        self._context, self._folder, self._on_progress = context, folder, on_progress
        self._policy, self._group = context.policy, context.group

    def train(self, scheduled: ScheduledStage) -> None:
        name, folder = scheduled.stage.name, self._folder
        if not folder.is_finished(name):
            self._restore(scheduled.start)
            progress = self._take_steps(scheduled.stage)
            if self._group.is_main:
                self._policy.save(folder.adapter(name))
            folder.finish(name, progress)
            self._group.barrier()
        self._context.adapters[name] = folder.adapter(name)

    def conclude(self, schedule: Sequence[ScheduledStage], *, merge: bool) -> FinetuneResult:
        manifest, starts = self._folder.manifest, {stage.name: start for stage, start in schedule}
        episodes = self._score_all([BASE, *starts])
        scores = {n: summarize(episodes[n], episodes.get(starts.get(n, ""), ())) for n in episodes}
        results = {
            name: StageResult(self._folder.adapter(name), start, record.spending, record.metrics)
            for name, start in starts.items()
            for record in [manifest.stages[name]]
        }
        costs = [r.cost for r in results.values()] + [manifest.scores[n].spending for n in episodes]
        self._restore(schedule[-1].stage.name)
        model = self._folder.path / ("merged" if merge else "adapter")
        if self._group.is_main:
            (self._policy.save_merged if merge else self._policy.save)(model)
        return FinetuneResult(
            model, self._group.hardware, results, scores, sum(costs, ResourceUsage())
        )

    def _take_steps(self, settings: StageSettings) -> Progress:
        name, total, spent = settings.name, settings.total_steps, self._context.stopwatch()
        stage, progress = new_stage(settings, self._context), Progress()
        if snapshot := self._folder.snapshot(name):
            progress = snapshot.progress
            stage.load(snapshot.state, progress.memory)
        earlier, saved_at = progress.spending, time.monotonic()
        self._on_progress(name, progress.steps, total)
        with self._log(name, progress.steps) as log:
            for number in range(progress.steps, total):
                metrics = stage.step(number)
                progress = Progress(
                    steps=number + 1,
                    spending=earlier + spent(),
                    memory=stage.memory,
                    metrics={k: v if math.isfinite(v) else None for k, v in metrics.items()},
                )
                log(
                    metrics | {f"cost/{k}": v for k, v in asdict(progress.spending).items()}, number
                )
                if time.monotonic() - saved_at >= self._context.recipe.save_seconds:
                    self._folder.save_snapshot(name, Snapshot(progress, stage.state()))
                    saved_at = time.monotonic()
                self._on_progress(name, number + 1, total)
        return progress

    @contextmanager
    def _log(self, stage: str, first_step: int) -> Iterator[Callable[[Metrics, int], None]]:
        """Yield a TensorBoard logger, purging any steps that an interruption lost."""
        if not self._group.is_main:
            yield lambda metrics, step: None
            return

        def log(metrics: Metrics, step: int) -> None:
            for name, value in metrics.items():
                writer.add_scalar(name, value, step)
            writer.flush()

        with SummaryWriter(self._folder.path / "logs" / stage, purge_step=first_step) as writer:
            yield log

    def _score_all(self, names: Sequence[str]) -> dict[str, list[EpisodeScores]]:
        settings = self._context.recipe.scorecard
        if settings is None:
            return {}
        scores, stored = self._folder.manifest.scores, _with_digests(settings)
        for done, name in enumerate(names):
            self._on_progress("scorecard", done, len(names))
            if name not in scores or scores[name].settings != stored:
                self._restore(name)
                spent = self._context.stopwatch()
                episodes = play_held_out(settings, self._context)
                scores[name] = ScoreRecord(settings=stored, episodes=episodes, spending=spent())
                self._folder.save_manifest()
            self._on_progress("scorecard", done + 1, len(names))
        return {name: scores[name].episodes for name in names}

    def _restore(self, stage: str) -> None:
        self._policy.restore(None if stage == BASE else self._folder.adapter(stage))
