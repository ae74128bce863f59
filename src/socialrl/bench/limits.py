"""How hard one sitting may press on a server. A run may be resumed under other limits."""

from dataclasses import dataclass

from socialrl.files import InputError
from socialrl.language.models import ModelOptions


@dataclass(frozen=True, kw_only=True)
class Limits:
    concurrency: int = 1
    """Episodes played at once."""
    requests_per_minute: float | None = None
    max_tokens: int | None = None
    """For the whole run, earlier sittings included."""
    timeout: float = ModelOptions.timeout
    """Seconds to wait for one reply."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and not 0 < value < 1e15:
                raise InputError(f"{name.replace('_', ' ')} must be a positive number, not {value}")
