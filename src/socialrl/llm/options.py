"""Options that apply to every kind of model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from socialrl.files import InputError
from socialrl.llm.rate_limiter import RateLimiter

_NOT_EXTRA = {"model", "messages", "input", "system", "tools", "stream", "api_key", "authorization"}


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    temperature: float | None = None
    """None uses the model's default."""
    reply_tokens: int = 4096
    """The longest reply, reasoning included, unless a request sets its own limit."""
    reasoning_effort: str | None = None
    """In the server's own words, such as `low` or `high`. None uses the model's default."""
    extra: Mapping[str, Any] | None = None
    """Fields to add to each request. They override ours, and are stored with the run."""
    expected_turns: int = 0
    """If above 0, the first request is followed by a check that this many more turns would fit."""
    thinking: bool = True
    """False asks a local model's chat template, if it has the switch, for no reasoning."""
    timeout: float = 300.0
    """Seconds to wait for one reply."""
    limiter: RateLimiter = field(default_factory=RateLimiter)
    """Every model in a run shares one limiter."""

    def __post_init__(self) -> None:
        if names := _NOT_EXTRA & {name.lower() for name in self.extra or ()}:
            raise InputError(f"{min(names)!r} cannot be an extra parameter")
