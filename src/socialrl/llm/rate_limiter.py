"""The request rate, token count and token limit that all the models in a run share."""

import threading
import time
from dataclasses import dataclass, field
from typing import Self

from socialrl.llm.errors import CapReached, RunStopped
from socialrl.llm.sent import Sent, tally

_CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    input_tokens: int | None = 0
    """This and `output_tokens` are None once any reply has come without a count."""
    output_tokens: int | None = 0
    estimated_tokens: int = 0
    """The token limit applies to this. A reply with no count is estimated from its length."""
    sent: tuple[Sent, ...] = field(default=(), compare=False)

    @classmethod
    def of_call(cls, input_tokens: object, output_tokens: object, characters: int) -> Self:
        if isinstance(input_tokens, int) and isinstance(output_tokens, int) and input_tokens > 0:
            return cls(1, input_tokens, output_tokens, input_tokens + output_tokens)
        return cls(1, None, None, characters // _CHARACTERS_PER_TOKEN)

    def __add__(self, later: Self) -> Self:
        return type(self)(
            self.calls + later.calls,
            _sum_if_known(self.input_tokens, later.input_tokens),
            _sum_if_known(self.output_tokens, later.output_tokens),
            self.estimated_tokens + later.estimated_tokens,
            tally([*self.sent, *later.sent]),
        )


class RateLimiter:
    """Call `acquire` before each request and `record` after it. Both are thread-safe."""

    def __init__(self, requests_per_minute: float | None = None) -> None:
        self.usage = Usage()
        self._gap = 60 / requests_per_minute if requests_per_minute else 0.0
        self._next_request = 0.0
        self._most_tokens: int | None = None
        self._spent_earlier = 0
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def set_token_limit(self, most_tokens: int | None, spent_earlier: int = 0) -> None:
        self._most_tokens, self._spent_earlier = most_tokens, spent_earlier

    def acquire(self) -> None:
        """Wait for this request's turn. Raises `RunStopped` if it may not be sent."""
        while not self._stopped.is_set():
            with self._lock:
                spent = self._spent_earlier + self.usage.estimated_tokens
                if self._most_tokens is not None and spent >= self._most_tokens:
                    raise CapReached(f"the cap of {self._most_tokens:,} tokens is spent")
                now = time.monotonic()
                wait = self._next_request - now
                if wait <= 0:
                    self._next_request = now + self._gap
                    return
            self.sleep(wait)
        raise RunStopped("the run has stopped")

    def record(self, usage: Usage) -> None:
        with self._lock:
            self.usage += usage

    def defer(self, seconds: float) -> None:
        """Delay the next request of every thread, as a server's Retry-After asks."""
        with self._lock:
            self._next_request = max(self._next_request, time.monotonic() + seconds)

    def sleep(self, seconds: float) -> None:
        """Sleep, but wake at once if the run stops."""
        self._stopped.wait(seconds)

    def stop(self) -> None:
        self._stopped.set()


def _sum_if_known(first: int | None, second: int | None) -> int | None:
    return None if first is None or second is None else first + second
