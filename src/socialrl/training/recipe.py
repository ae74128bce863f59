"""PPO's hyperparameters. The defaults were chosen on the tuning split."""

from itertools import accumulate, pairwise, starmap
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from socialrl.files import InputError

TWO_PARTY_ONLY = {
    "self_play_envs",
    "num_snapshots",
    "snapshot_every",
    "theory_of_mind",
    "vary_rules",
    "fitted_share",
    "people_share",
    "guessed_share",
    "exploiter_every",
    "exploiter_iterations",
    "deal_bonus",
    "delay_penalty",
    "delay_risk_cap",
    "concession_penalty",
}
GROUP_ONLY = {"no_deal_penalty"}
_GROUP_DEFAULTS = {
    "learning_rate": 3e-3,
    "update_epochs": 1,
    "num_envs": 64,
    "num_steps": 64,
    "num_minibatches": 8,
    "ent_coef": 0.01,
    "gae_lambda": 0.6,
}
_LARGEST_BATCH = 2**20


class Seating(NamedTuple):
    """How many environments have each kind of counterpart, in order. The rest are scripted."""

    learned: int = 0
    fitted: int = 0
    people: int = 0

    @property
    def slices(self) -> tuple[slice, ...]:
        return tuple(starmap(slice, pairwise(accumulate(self, initial=0))))

    def masks(self, count: int) -> list[np.ndarray]:
        envs = np.arange(count)
        return [(part.start <= envs) & (envs < part.stop) for part in self.slices]


class Recipe(BaseModel):
    """How a policy learns. Groups have their own defaults for some settings that are left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    learning_rate: float = Field(default=1.2e-3, gt=0, le=1)
    """Adam's first step size. It falls linearly to zero, as does `ent_coef`."""
    num_envs: int = Field(default=128, ge=1)
    """Episodes played side by side. More than 128 no longer fit in a core's cache."""
    num_steps: int = Field(default=48, ge=2)
    """The learner's turns in each environment in one iteration."""
    num_minibatches: int = Field(default=8, ge=1)
    update_epochs: int = Field(default=2, ge=1, le=100)
    gae_lambda: float = Field(default=0.6, ge=0, le=1)
    clip_coef: float = Field(default=0.2, gt=0, le=1)
    ent_coef: float = Field(default=0.015, ge=0, le=10)
    self_play_envs: int = Field(default=8, ge=0)
    """How many environments have the learner or a snapshot of it as the counterpart."""
    num_snapshots: int = Field(default=3, ge=1, le=100)
    snapshot_every: int = Field(default=40, ge=1, le=10**6)
    """Iterations between one snapshot of the policy and the next."""
    fitted_share: float = Field(default=0.15, ge=0, le=1)
    """The share of the other environments that have a fitted counterpart."""
    people_share: float = Field(default=0.08, ge=0, le=1)
    """The share of them that have a person from the planner's model. The rest are scripted."""
    guessed_share: float = Field(default=0.375, ge=0, le=1)
    """The share of the `multi-issue` scenarios that give way to deals with guesses."""
    exploiter_every: int = Field(default=0, ge=0, le=10**6)
    """Iterations between best responses, each of which replaces the newest snapshot. 0 is never."""
    exploiter_iterations: int = Field(default=15, ge=1, le=10**4)
    deal_bonus: float = Field(default=0.01, ge=0, le=10)
    """Added to the reward for any deal."""
    delay_penalty: float = Field(default=7, ge=0, le=1000)
    """Each turn costs this multiple of the risk of breakdown. Without it, two copies wait for the
    deadline and lose one deal in five to win a little."""
    delay_risk_cap: float = Field(default=0.015, ge=0, le=1)
    """The most risk that `delay_penalty` counts."""
    concession_penalty: float = Field(default=0.1, ge=0, le=10)
    """Over packages without claims, the cost of conceding early, for the mean gain given up. Real
    agents punish what their fitted copies may let pass, so it should concede only if that pays."""
    theory_of_mind: bool = True
    """Whether to train the predictions about the counterpart. Turn it off for an ablation."""
    vary_rules: bool = True
    """Whether to play each scenario under many deadlines and risks of breakdown."""
    no_deal_penalty: float = Field(default=0.1, ge=0, le=10)
    """In groups, this keeps copies of one policy from holding out on each other."""

    @property
    def given(self) -> dict[str, object]:
        """The settings that were not left to their defaults."""
        return self.model_dump(exclude_unset=True)

    @property
    def seating(self) -> Seating:
        others = self.num_envs - self.self_play_envs
        shares = self.fitted_share, self.people_share
        return Seating(self.self_play_envs, *(int(share * others) for share in shares))

    def for_groups(self) -> Self:
        return self.model_validate(_GROUP_DEFAULTS | self.given | {"self_play_envs": 0})

    def check_sizes(self) -> None:
        """Raise `InputError` unless the batch and the self-play environments divide evenly."""
        batch, policies = self.num_envs * self.num_steps, self.num_snapshots + 1
        if batch % self.num_minibatches or batch > _LARGEST_BATCH:
            raise InputError(
                f"recipe: num_envs × num_steps is {batch:,}, but must be a multiple of "
                f"num_minibatches ({self.num_minibatches}) and at most {_LARGEST_BATCH:,}"
            )
        if self.fitted_share + self.people_share > 1:
            raise InputError("recipe: fitted_share and people_share must add up to at most 1")
        if self.self_play_envs % policies or self.self_play_envs > self.num_envs:
            raise InputError(
                f"recipe: self_play_envs is {self.self_play_envs}, but must be a multiple of "
                f"num_snapshots + 1 ({policies}) and at most num_envs ({self.num_envs})"
            )
