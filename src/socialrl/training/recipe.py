"""PPO's hyperparameters. The defaults were chosen on the tuning split."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from socialrl.files import InputError

TWO_PARTY_ONLY = {
    "self_play_envs",
    "num_snapshots",
    "snapshot_every",
    "theory_of_mind",
    "vary_rules",
}
GROUP_ONLY = {"no_deal_penalty"}
_GROUP_DEFAULTS = {
    "num_envs": 64,
    "num_steps": 64,
    "num_minibatches": 8,
    "ent_coef": 0.01,
    "gae_lambda": 0.6,
}
_LARGEST_BATCH = 2**20


class Recipe(BaseModel):
    """How a policy learns. Groups have their own defaults for some settings that are left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    learning_rate: float = Field(default=3e-3, gt=0, le=1)
    """Adam's first step size. It falls linearly to zero, as does `ent_coef`."""
    num_envs: int = Field(default=128, ge=1)
    """Episodes played side by side. More than 128 no longer fit in a core's cache."""
    num_steps: int = Field(default=128, ge=2)
    """The learner's turns in each environment in one iteration."""
    num_minibatches: int = Field(default=16, ge=1)
    update_epochs: int = Field(default=1, ge=1, le=100)
    gae_lambda: float = Field(default=0.8, ge=0, le=1)
    clip_coef: float = Field(default=0.2, gt=0, le=1)
    ent_coef: float = Field(default=0.03, ge=0, le=10)
    self_play_envs: int = Field(default=16, ge=0)
    """How many environments have the learner or a snapshot of it as the counterpart."""
    num_snapshots: int = Field(default=3, ge=1, le=100)
    snapshot_every: int = Field(default=40, ge=1, le=10**6)
    """Iterations between one snapshot of the policy and the next."""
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
        if self.self_play_envs % policies or self.self_play_envs > self.num_envs:
            raise InputError(
                f"recipe: self_play_envs is {self.self_play_envs}, but must be a multiple of "
                f"num_snapshots + 1 ({policies}) and at most num_envs ({self.num_envs})"
            )
