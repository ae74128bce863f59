"""What to train on, and how."""

from collections.abc import Sequence
from dataclasses import dataclass

from socialrl.domains import DOMAINS


@dataclass(frozen=True, kw_only=True)
class Training:
    domains: Sequence[str] = DOMAINS
    seed: int = 0
    iterations: int = 400
    scenarios: int = 4000
    """How many training scenarios to draw, over all domains."""
    test_scenarios: int = 500
    """How many unseen scenarios of each domain the scorecard plays."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The learner's hyperparameters, chosen on the tuning split."""

    iterations: int
    courts: int = 128
    """Episodes played side by side. More would no longer fit in a core's cache."""
    rival_courts: int = 24
    """How many of them meet the learner itself or a frozen past self."""
    past_selves: int = 3
    freeze_every: int = 40
    """Iterations between one past self and the next."""
    steps: int = 128
    """Exchanges on each court in an iteration."""
    minibatches: int = 16
    epochs: int = 1
    learning_rate: float = 3e-3
    """At first; it falls linearly to zero, as does the entropy bonus."""
    entropy_bonus: float = 0.03
    smoothing: float = 0.8
    """GAE's lambda."""
    vary_rules: bool = True
    """Play each scenario under many deadlines and risks of breakdown."""
