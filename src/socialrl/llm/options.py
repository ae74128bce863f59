"""Options that apply to every kind of model."""

from dataclasses import dataclass, field

from socialrl.llm.rate_limiter import RateLimiter


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    temperature: float | None = None
    """None uses the model's default."""
    reply_tokens: int = 4096
    """The longest reply, reasoning included, unless a request sets its own limit."""
    thinking: bool = True
    """False asks a local model's chat template, if it has the switch, for no reasoning."""
    timeout: float = 300.0
    """Seconds to wait for one reply."""
    limiter: RateLimiter = field(default_factory=RateLimiter)
    """Every model in a run shares one limiter."""
