"""Send one JSON request, retrying transient errors.

An error that outlasts its retries ends the episode. One that every episode would meet stops the
run. The SDKs' own retries are off, because they would bypass the shared rate limiter.
"""

import json
import re
import time
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Generic, NoReturn, TypeVar, cast

from httpx2 import ConnectError, ConnectTimeout, RequestError, Response
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    wait_exponential,
    wait_random_exponential,
)

from socialrl.llm.credentials import redact
from socialrl.llm.errors import EpisodeError, RunStopped
from socialrl.llm.rate_limiter import RateLimiter

Answer = TypeVar("Answer")

FIRST_PAUSE = 0.5
"""The longest wait before the first retry, in seconds. It doubles with each attempt."""
ATTEMPTS = 5
ATTEMPTS_TO_CONNECT = 3
ATTEMPTS_WHEN_THROTTLED = 9
"""This many attempts outlast a per-minute rate limit."""
MOST_WAITING = 300.0
"""The most seconds that one request may spend waiting to be retried."""
MOST_FAILURES_IN_A_ROW = 10

_SPENT = re.compile(r"insufficient_quota|billing_hard_limit|credit balance|PerDay", re.I)
_WRONG_KEY = re.compile(
    r"api.key.(is.)?(not.valid|invalid)|(invalid|incorrect|valid).api.key", re.I
)
_NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|not a valid) model|model \S+ (not found|does not exist)",
    re.I,
)


class BadRequestError(EpisodeError):
    """The server refuses this request, though it may accept a changed one."""

    def __init__(self, message: str, body: str) -> None:
        super().__init__(message)
        self.body = body


class _TransientError(Exception):
    def __init__(self, cause: str, *, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.status, self.retry_after = status, retry_after


class Endpoint(Generic[Answer]):
    def __init__(
        self,
        name: str,
        post: Callable[[bytes], Response],
        read: Callable[[dict[str, Any], int], Answer],
        limiter: RateLimiter,
    ) -> None:
        """`read` is given the parsed reply and the number of bytes sent and received.

        If it fails on the reply's shape, the request is retried.
        """
        self._name, self._post, self._read, self._limiter = name, post, read, limiter
        self._reached = False
        self._failures_in_a_row = 0

    def ask(self, request: Mapping[str, Any]) -> Answer:
        retrying = Retrying(
            retry=retry_if_exception_type(_TransientError),
            wait=_wait,
            stop=self._should_give_up,
            before_sleep=lambda state: self._limiter.defer(_last_error(state).retry_after),
            sleep=self._limiter.sleep,
            retry_error_callback=self._give_up,
        )
        answer = retrying(self._attempt, json.dumps(request).encode())
        self._failures_in_a_row = 0
        return answer

    def _attempt(self, content: bytes) -> Answer:
        self._limiter.acquire()
        try:
            response = self._post(content)
        except RequestError as error:
            self._reached |= not isinstance(error, ConnectError | ConnectTimeout)
            raise _TransientError(f"no reply came: {error}") from None
        self._reached = True
        if not response.is_success:
            raise self._error_for(response)
        try:
            document = json.loads(response.content)
            if document.get("error"):
                raise self._error_for(response)
            return self._read(document, len(content) + len(response.content))
        except RunStopped:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            # The body may hold the model's reasoning, so it is not quoted.
            raise _TransientError("the reply is not in the expected form") from None

    def _error_for(self, response: Response) -> Exception:
        status, text = response.status_code, response.text
        cause = f"status {status}: {' '.join(redact(text).split())[:500]}"
        if status == 402 or _SPENT.search(text):
            return RunStopped(f"{self._name}: the quota is spent ({cause})")
        if status in (401, 403) or _WRONG_KEY.search(text):
            return RunStopped(f"{self._name}: the key is missing or was refused ({cause})")
        if status in (404, 405) or response.is_redirect or _NO_MODEL.search(text):
            return RunStopped(f"{self._name}: the model or the address is unknown ({cause})")
        unsupported = "not support" in text or "--jinja" in text  # llama.cpp says so with a 500
        if unsupported or (response.is_client_error and status not in (408, 409, 429)):
            return BadRequestError(f"{self._name}: the request was refused ({cause})", text)
        return _TransientError(cause, status=status, retry_after=_retry_after(response))

    def _should_give_up(self, state: RetryCallState) -> bool:
        most = ATTEMPTS_WHEN_THROTTLED if _last_error(state).status == 429 else ATTEMPTS
        if state.attempt_number >= (most if self._reached else ATTEMPTS_TO_CONNECT):
            return True
        return state.idle_for + state.upcoming_sleep > MOST_WAITING

    def _give_up(self, state: RetryCallState) -> NoReturn:
        error = _last_error(state)
        cause = f"{self._name}: {redact(str(error))}"
        if not self._reached:
            raise RunStopped(f"{cause}. Is the server running?")
        if error.retry_after > MOST_WAITING:
            raise RunStopped(f"{cause}. It asks for a wait of {error.retry_after:.0f} s")
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            raise RunStopped(f"{cause}. Request after request has failed")
        raise EpisodeError(f"{cause} (after {state.attempt_number} attempts)")


def _last_error(state: RetryCallState) -> _TransientError:
    return cast(_TransientError, state.outcome and state.outcome.exception())


def _wait(state: RetryCallState) -> float:
    backoff = wait_exponential(FIRST_PAUSE / 2) + wait_random_exponential(FIRST_PAUSE / 2)
    return max(backoff(state), _last_error(state).retry_after)


def _retry_after(response: Response) -> float:
    """The header holds seconds or a date."""
    given = response.headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", given):
        return float(given)
    date = parsedate_tz(given)
    return 0.0 if date is None else max(mktime_tz(date) - time.time(), 0.0)
