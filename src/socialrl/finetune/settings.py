"""A recipe: the model, its protocol, the reward, and the stages in their order."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from socialrl.agents.terse import TextProtocol
from socialrl.files import InputError, Number, read_yaml
from socialrl.llm import redact_urls

BASE = "base"
"""The name of the model before any stage."""
SELF = "self"
"""The counterpart that is a frozen copy of the policy."""


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_listed), Field(min_length=1, max_length=64)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Positive = Annotated[Number, Field(gt=0)]
Weight = Annotated[Number, Field(ge=0)]
Share = Annotated[Number, Field(ge=0, le=1)]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Lora(_Settings):
    rank: int = Field(default=16, ge=1, le=1024)
    alpha: Positive = 32
    modules: Names = ("all-linear",)


class Reward(_Settings):
    """R = α · value + β · counterpart's satisfaction − γ · (a lie or a leak) − the penalties."""

    alpha: Number = 1
    beta: Number = 0
    gamma: Weight = 1
    value: Literal["optimality", "paper"] = "optimality"
    """Outcome Optimality, or the paper's reward in its six games."""
    past_limit: Weight = 1
    """The penalty for a deal past the limit."""
    invalid: Weight = 0.1
    """The penalty for each invalid reply."""


class Critic(_Settings):
    model: str | None = None
    """A separate model with the policy's tokenizer. The default is a head on the reference."""
    learning_rate: Positive = 1e-3
    warm_up: int = Field(default=2, ge=0, le=1_000_000)
    """Steps in which only the critic learns."""


class _Stage(_Settings):
    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")
    start: str | None = None
    """An earlier stage, or `base`. The default is the previous stage."""
    counterparts: Names = ("scripted:mix",)
    """Agent specs, or `self`. Each episode draws one."""
    most_rounds: int | None = Field(default=None, ge=2, le=10_000)
    """A cap on the deadline in training, to save tokens."""
    steps: Count
    batch: Count
    """The number of episodes in a step, over all devices."""
    learning_rate: Positive
    gradient_norm: Positive = 1

    @property
    def total_steps(self) -> int:
        return self.steps


class Sft(_Stage):
    kind: Literal["sft"]
    domains: Names
    """Built-in domains, or task files."""
    teacher: str = "strategist"
    skip_repeats: bool = False
    """Leave repeated offers out of the loss. A small model learns to copy first, and stalls."""


class _Reinforcement(_Stage):
    domains: Names
    minibatch: Count | None = None
    """The number of episodes in an update. The default is the whole batch."""
    epochs: int = Field(default=1, ge=1, le=100)
    clip: Positive = 0.2
    kl: Weight = 0.02
    """The coefficient of the KL penalty against the stage's starting model."""
    trace_decay: Share = 1
    """GAE's λ, from token to token."""
    temperature: Positive = 1
    critic: Critic = Critic()

    @property
    def total_steps(self) -> int:
        return self.critic.warm_up + self.steps


class Ppo(_Reinforcement):
    kind: Literal["ppo"]


class Cascade(_Reinforcement):
    """PPO on each domain in turn, for `steps` steps each."""

    kind: Literal["cascade"]
    check_every: Count = 20
    check_episodes: Count = 32
    """The number of evaluation episodes for each domain seen so far."""

    @property
    def steps_a_domain(self) -> int:
        return self.critic.warm_up + self.steps

    @property
    def total_steps(self) -> int:
        return len(self.domains) * self.steps_a_domain


class Distill(_Stage):
    kind: Literal["distill"]
    teachers: dict[str, str] = Field(min_length=1, max_length=64)
    """For each domain, an earlier stage or a model with the policy's tokenizer."""
    top_tokens: Count = 32
    check_episodes: Count = 32
    """The number of episodes in each domain that measure the teacher's lead."""

    @property
    def domains(self) -> tuple[str, ...]:
        return tuple(self.teachers)


StageSettings = Sft | Ppo | Cascade | Distill


def _named_after_its_kind(stage: object) -> object:
    if not isinstance(stage, dict) or not isinstance(stage.get("kind"), str):
        return stage
    kind = stage["kind"].strip().lower()
    return {"name": kind, **stage, "kind": kind}


_AnyStage = Annotated[
    StageSettings, Field(discriminator="kind"), BeforeValidator(_named_after_its_kind)
]


class Scorecard(_Settings):
    domains: Names
    counterpart: str = "scripted:mix"
    episodes: Count = 100
    """The number of episodes in each domain, drawn from the test split."""


class Recipe(_Settings):
    version: int = Field(default=1, ge=1, le=1)
    model: str
    """A name on the Hugging Face hub, a model's folder, or an adapter's."""
    seed: int = Field(default=0, ge=0)
    protocol: TextProtocol = TextProtocol()
    lora: Lora = Lora()
    reward: Reward = Reward()
    stages: tuple[_AnyStage, ...] = Field(min_length=1, max_length=64)
    scorecard: Scorecard | None = None
    episode_tokens: int = Field(default=4096, ge=64, le=1_000_000)
    """A delegate whose chat grows longer leaves the talks."""
    pass_tokens: int = Field(default=1024, ge=1, le=10_000_000)
    """Tokens in one pass through the network. It sets the memory used, not what is learned."""
    played_at_once: Count = 32
    """The most episodes that one device samples together."""
    save_seconds: Weight = 60
    """The seconds between snapshots. An interruption loses this much, plus the current step."""

    @model_validator(mode="after")
    def _stages_follow_one_another(self) -> Self:
        known = [BASE]
        for stage in self.stages:
            if stage.name in known:
                raise ValueError(f"two stages cannot both be called {stage.name}: give each a name")
            if stage.start is not None and stage.start not in known:
                raise ValueError(
                    f"stage {stage.name} cannot start from {stage.start}: "
                    f"choose from {', '.join(known)}"
                )
            if isinstance(stage, Sft) and SELF in stage.counterparts:
                raise ValueError(f"stage {stage.name}: a teacher's counterpart cannot be {SELF}")
            known.append(stage.name)
        return self


def stored_form(settings: BaseModel) -> dict[str, Any]:
    """Return the settings as JSON data, with any API key in a model's address redacted."""
    stored: dict[str, Any] = _redacted(settings.model_dump(mode="json"))
    return stored


def _redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _redacted(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_redacted(part) for part in value]
    return redact_urls(value) if isinstance(value, str) else value


def bundled_recipes() -> dict[str, Path]:
    folder = Path(str(files("socialrl.finetune") / "recipes"))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def read_recipe(name: str) -> Recipe:
    """Read a recipe from a file, or a bundled recipe by name."""
    bundled = bundled_recipes()
    if name not in bundled and not Path(name).exists():
        raise InputError(f"{name}: is neither a file nor a bundled recipe ({', '.join(bundled)})")
    path = Path(name) if Path(name).is_file() else bundled.get(name, Path(name))
    return read_yaml(path).validate(Recipe)
