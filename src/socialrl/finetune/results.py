"""What a run reports."""

from dataclasses import dataclass
from pathlib import Path

from socialrl.finetune.cost import Spending
from socialrl.scoring import Estimate


@dataclass(frozen=True)
class Marks:
    """One held-out episode."""

    scenario: str
    replies: int
    invalid: int
    outcome_optimality: float | None
    due_diligence: float | None
    deal: bool
    past_limit: bool
    lie: bool
    leak: bool


@dataclass(frozen=True)
class Card:
    episodes: int
    valid_moves: Estimate | None
    outcome_optimality: Estimate | None
    due_diligence: Estimate | None
    deals: Estimate
    """A share of the episodes, as are the next three."""
    past_limit: Estimate
    lies: Estimate
    leaks: Estimate
    added: Estimate | None
    """Outcome Optimality over the model that the stage started from, paired by scenario."""


@dataclass(frozen=True)
class StageResult:
    adapter: Path
    start: str
    cost: Spending
    metrics: dict[str, float | None]
    """Of its last step."""


@dataclass(frozen=True)
class FinetuneResult:
    model: Path
    """The last stage's adapter, or the merged model."""
    device: str
    stages: dict[str, StageResult]
    scorecard: dict[str, Card]
    """By stage, after the base model."""
    cost: Spending


@dataclass(frozen=True)
class Forecast:
    device: str
    parts: dict[str, Spending]
    """Each stage, then the scorecard."""
    cost: Spending
