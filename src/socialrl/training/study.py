"""What the experiments share: their size, and trainings that are kept once finished."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from socialrl.domains import PAPER_DOMAINS
from socialrl.files import InputError
from socialrl.strategy.checkpoint import CHECKPOINT_NAME, load_policy, save_policy
from socialrl.strategy.network import Weights
from socialrl.training.settings import Recipe, Training

if TYPE_CHECKING:
    from socialrl.training.league import League

_STATE_NAME = "training-state.safetensors"


@dataclass(frozen=True, kw_only=True)
class Study:
    """Many short trainings. Equal numbers of scenarios let them share one compiled program."""

    domains: Sequence[str] = PAPER_DOMAINS
    seed: int = 0
    iterations: int = 50
    scenarios: int = 1200
    """For each training."""
    test_scenarios: int = 600
    """For each test. Every one is played from both seats."""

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
    """Trains policies into folders, and reuses what an earlier try left there."""

    def __init__(self) -> None:
        self._leagues: dict[Training, League] = {}

    def policy(
        self, training: Training, folder: Path, on_iteration: Callable[[int], None]
    ) -> Weights:
        from socialrl.training.loop import learn  # imports JAX

        checkpoint, state_file = folder / CHECKPOINT_NAME, folder / _STATE_NAME
        if not checkpoint.exists():
            league = self._league(training)
            learned = learn(
                league, training, Recipe(), state_file=state_file, on_iteration=on_iteration
            )
            save_policy(checkpoint, learned.policy, asdict(training))
            state_file.unlink(missing_ok=True)
        on_iteration(training.iterations)
        return load_policy(checkpoint)

    def _league(self, training: Training) -> "League":
        """The last one is kept, since it takes seconds to build and is the same for any reward."""
        from socialrl.training.league import new_league
        from socialrl.training.loop import training_scenarios

        drawn = Training(
            domains=tuple(training.domains), scenarios=training.scenarios, seed=training.seed
        )
        if drawn not in self._leagues:
            self._leagues = {drawn: new_league(training_scenarios(drawn), drawn.seed)}
        return self._leagues[drawn]
