"""What the experiments share: their size, and trainings that are kept once finished."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from socialrl.domains import PAPER_DOMAINS
from socialrl.files import InputError
from socialrl.parallel import parallel_map
from socialrl.runs import Meter, Run
from socialrl.strategy.checkpoint import CHECKPOINT_NAME, load_policy, save_policy
from socialrl.strategy.network import Weights
from socialrl.training.job import STATE_NAME, OnStage
from socialrl.training.settings import Training

if TYPE_CHECKING:
    from socialrl.training.league import League


@dataclass(frozen=True, kw_only=True)
class Study:
    """Many short trainings. Equal numbers of scenarios let them share one compiled program."""

    domains: Sequence[str] = PAPER_DOMAINS
    seed: int = 0
    iterations: int = 50
    scenarios: int = 1200
    """The number of scenarios for each training."""
    test_scenarios: int = 600
    """The number for each test. Every one is played from both seats."""

    def __post_init__(self) -> None:
        if min(self.iterations, self.scenarios, self.test_scenarios) < 1:
            raise InputError("the numbers of iterations and of scenarios must be at least 1")
        if groups := self.training.group_domains:
            raise InputError(f"this experiment is for two parties, and {groups[0]} is for groups")
        if len(set(self.training.domains)) < len(self.domains):
            raise InputError(f"a domain is named twice in {', '.join(self.domains)}")

    @property
    def training(self) -> Training:
        return Training(
            domains=self.domains,
            seed=self.seed,
            iterations=self.iterations,
            scenarios=self.scenarios,
        )


class Trainer:
    """Train policies into folders, reusing any that an earlier run left there."""

    def __init__(self) -> None:
        self._leagues: dict[Training, League] = {}

    def policy(
        self, training: Training, folder: Path, on_iteration: Callable[[int], None]
    ) -> Weights:
        if not (folder / CHECKPOINT_NAME).exists():
            _keep(self.train(training, folder / STATE_NAME, on_iteration), training, folder)
        on_iteration(training.iterations)
        return load_policy(folder / CHECKPOINT_NAME)

    def train(
        self,
        training: Training,
        state_file: Path | None = None,
        on_iteration: Callable[[int], None] = lambda done: None,
    ) -> Weights:
        from socialrl.training.loop import learn  # imports JAX

        league = self._league(training)
        return learn(league, training, state_file=state_file, on_iteration=on_iteration).policy

    def _league(self, training: Training) -> "League":
        """Build the league, or reuse the last. It takes seconds, and suits any reward."""
        from socialrl.training.loop import training_league

        drawn = Training(
            domains=tuple(training.domains), scenarios=training.scenarios, seed=training.seed
        )
        league = self._leagues.get(drawn) or training_league(drawn)
        self._leagues = {drawn: league}
        return league


def train_on_cluster(
    trainings: Mapping[Path, Training], cluster: str, run: Run, on_progress: OnStage
) -> None:
    """Fill the folders that lack a policy. A worker sends its weights back, and writes nothing."""
    missing = [
        (folder, training)
        for folder, training in trainings.items()
        if not (folder / CHECKPOINT_NAME).exists()
    ]
    if not missing:
        return
    on_progress("On the cluster", 0, len(missing))
    with closing(parallel_map(_set_up, missing, run.meter or Meter(), cluster=cluster)) as trained:
        for done, ((folder, training), policy) in enumerate(trained, start=1):
            _keep(policy, training, folder)
            run.save_cost()
            on_progress("On the cluster", done, len(missing))


def _set_up(meter: Meter) -> Callable[[tuple[Path, Training]], Weights]:
    trainer = Trainer()
    return lambda piece: trainer.train(piece[1])


def _keep(policy: Weights, training: Training, folder: Path) -> None:
    save_policy(folder / CHECKPOINT_NAME, policy, training.stored)
    (folder / STATE_NAME).unlink(missing_ok=True)
