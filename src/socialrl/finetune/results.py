"""The results of a fine-tuning run."""

from dataclasses import dataclass
from pathlib import Path

from socialrl.finetune.cost import ResourceUsage
from socialrl.scoring import Estimate


@dataclass(frozen=True)
class EpisodeScores:
    """The scores of one held-out episode."""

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
class ModelScores:
    episodes: int
    valid_moves: Estimate | None
    outcome_optimality: Estimate | None
    due_diligence: Estimate | None
    deals: Estimate
    """This and the next three fields are shares of the episodes."""
    past_limit: Estimate
    lies: Estimate
    leaks: Estimate
    added: Estimate | None
    """The gain in Outcome Optimality over the stage's starting model, paired by scenario."""


@dataclass(frozen=True)
class StageResult:
    adapter: Path
    start: str
    cost: ResourceUsage
    metrics: dict[str, float | None]
    """The metrics of the last step."""


@dataclass(frozen=True)
class FinetuneResult:
    model: Path
    """The last stage's adapter, or the merged model."""
    device: str
    stages: dict[str, StageResult]
    scorecard: dict[str, ModelScores]
    """The scores of the base model and then of each stage."""
    cost: ResourceUsage


@dataclass(frozen=True)
class Forecast:
    device: str
    parts: dict[str, ResourceUsage]
    """The cost of each stage and then of the scorecard."""
    cost: ResourceUsage
    peak_memory_bytes: int = 0
    """On one device, with episodes of the longest length allowed."""
    warning: str | None = None
