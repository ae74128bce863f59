"""Where a run plays, and how much it may ask of a server. These may change when it resumes."""

from dataclasses import dataclass

from socialrl.files import InputError
from socialrl.llm import ModelOptions


@dataclass(frozen=True, kw_only=True)
class Limits:
    concurrency: int = 1
    """The number of episodes played at once."""
    requests_per_minute: float | None = None
    max_tokens: int | None = None
    """The limit for the whole run, including tokens spent before it was resumed."""
    timeout: float = ModelOptions.timeout
    """Seconds to wait for one reply."""
    cluster: str | None = None
    """A Dask scheduler's address, or `local`."""
    check: bool = True
    """Whether a long run first checks that the talks will fit in a served model's context."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name != "check" and isinstance(value, int | float) and not 0 < value < 1e15:
                raise InputError(f"{name.replace('_', ' ')} must be a positive number, not {value}")
        if self.cluster is None:
            return
        if self.max_tokens or self.requests_per_minute:
            raise InputError(
                "--max-tokens and --requests-per-minute cannot be kept across a cluster's workers. "
                "To play many episodes at once under them, use --concurrency in place of --cluster."
            )
        if self.concurrency > 1:
            raise InputError(
                "leave out --concurrency: a cluster plays one episode on each worker's thread"
            )
