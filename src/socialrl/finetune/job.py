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
from socialrl.finetune.cost import Power, Spending
from socialrl.finetune.folder import Progress, RunFolder, ScoreRecord, Snapshot
from socialrl.finetune.results import FinetuneResult, Marks, StageResult
from socialrl.finetune.schedule import Booking, book_stages, check_tables
from socialrl.finetune.scorecard import card_of, play_held_out
from socialrl.finetune.settings import BASE, Recipe, Scorecard, StageSettings, stored_form
from socialrl.finetune.stages import new_stage
from socialrl.finetune.team import Team
from socialrl.finetune.workshop import Metrics, Workshop
from socialrl.runs.folder import sole_writer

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
    team = Team()
    with _opened(out, recipe, team) as folder:
        bookings = book_stages(recipe, stages, folder.is_finished)
        check_tables(recipe, bookings)
        for stage, start in bookings:
            folder.expect(stage.name, _with_digests(stage) | {"start": start})
        workshop = Workshop(recipe, team, power or Power())
        folder.save_ledger()
        job = _Job(workshop, folder, on_progress)
        for booking in bookings:
            job.train(booking)
        return job.conclude(bookings, merge=merge)


def _with_digests(settings: StageSettings | Scorecard) -> dict[str, Any]:
    """Add the digests of the user's own domains, so that a changed domain is never resumed."""
    digests = own_digests(settings.domains)
    return stored_form(settings) | ({"domain_digests": digests} if digests else {})


@contextmanager
def _opened(out: Path, recipe: Recipe, team: Team) -> Iterator[RunFolder]:
    shared = {"model", "seed", "protocol", "lora", "reward", "episode_tokens"}
    settings = {name: value for name, value in stored_form(recipe).items() if name in shared}
    try:
        out.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            if team.leads:
                stack.enter_context(sole_writer(out))
            folder = RunFolder(out, settings, writes=team.leads)
            team.wait()
            yield folder
    except OSError as error:
        raise InputError(f"{error.filename or out}: {error.strerror or error}") from error


class _Job:
    def __init__(self, workshop: Workshop, folder: RunFolder, on_progress: OnProgress) -> None:
        self._workshop, self._folder, self._on_progress = workshop, folder, on_progress
        self._policy, self._team = workshop.policy, workshop.team

    def train(self, booking: Booking) -> None:
        name, folder = booking.stage.name, self._folder
        if not folder.is_finished(name):
            self._rewind(booking.start)
            progress = self._take_steps(booking.stage)
            if self._team.leads:
                self._policy.save(folder.adapter(name))
            folder.finish(name, progress)
            self._team.wait()
        self._workshop.adapters[name] = folder.adapter(name)

    def conclude(self, bookings: Sequence[Booking], *, merge: bool) -> FinetuneResult:
        ledger, starts = self._folder.ledger, {stage.name: start for stage, start in bookings}
        marks = self._score_all([BASE, *starts])
        cards = {name: card_of(marks[name], marks.get(starts.get(name, ""), ())) for name in marks}
        results = {
            name: StageResult(self._folder.adapter(name), start, record.spending, record.metrics)
            for name, start in starts.items()
            for record in [ledger.stages[name]]
        }
        costs = [r.cost for r in results.values()] + [ledger.scores[n].spending for n in marks]
        self._rewind(bookings[-1].stage.name)
        model = self._folder.path / ("merged" if merge else "adapter")
        if self._team.leads:
            (self._policy.save_merged if merge else self._policy.save)(model)
        return FinetuneResult(model, self._team.hardware, results, cards, sum(costs, Spending()))

    def _take_steps(self, settings: StageSettings) -> Progress:
        name, total, spent = settings.name, settings.total_steps, self._workshop.stopwatch()
        stage, progress = new_stage(settings, self._workshop), Progress()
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
                if time.monotonic() - saved_at >= self._workshop.recipe.save_seconds:
                    self._folder.save_snapshot(name, Snapshot(progress, stage.state()))
                    saved_at = time.monotonic()
                self._on_progress(name, number + 1, total)
        return progress

    @contextmanager
    def _log(self, stage: str, first_step: int) -> Iterator[Callable[[Metrics, int], None]]:
        """Yield a TensorBoard logger, purging any steps that an interruption lost."""
        if not self._team.leads:
            yield lambda metrics, step: None
            return

        def log(metrics: Metrics, step: int) -> None:
            for name, value in metrics.items():
                writer.add_scalar(name, value, step)
            writer.flush()

        with SummaryWriter(self._folder.path / "logs" / stage, purge_step=first_step) as writer:
            yield log

    def _score_all(self, names: Sequence[str]) -> dict[str, list[Marks]]:
        settings = self._workshop.recipe.scorecard
        if settings is None:
            return {}
        marks = {}
        for done, name in enumerate(names):
            self._on_progress("scorecard", done, len(names))
            marks[name] = self._score(name, settings)
            self._on_progress("scorecard", done + 1, len(names))
        return marks

    def _score(self, name: str, settings: Scorecard) -> list[Marks]:
        scores, stored = self._folder.ledger.scores, _with_digests(settings)
        if name not in scores or scores[name].settings != stored:
            self._rewind(name)
            spent = self._workshop.stopwatch()
            episodes = play_held_out(settings, self._workshop)
            scores[name] = ScoreRecord(settings=stored, episodes=episodes, spending=spent())
            self._folder.save_ledger()
        return scores[name].episodes

    def _rewind(self, stage: str) -> None:
        self._policy.rewind(None if stage == BASE else self._folder.adapter(stage))
