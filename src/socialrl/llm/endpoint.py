"""Send one JSON request, retrying transient errors.

`faults` says which errors those are. The SDKs' own retries are off, because they would bypass the
shared rate limiter.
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
from socialrl.llm.error_bodies import ErrorBody
from socialrl.llm.errors import EpisodeError, ModelFault, RunStopped
from socialrl.llm.faults import Fault, Owner, fault_for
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


class BadRequestError(EpisodeError):
    """The server refuses this request, though it may accept a changed one."""

    def __init__(self, message: str, fault: Fault, body: ErrorBody) -> None:
        super().__init__(message)
        self.fault, self.body = fault, body


class _TransientError(Exception):
    status = 0
    retry_after = 0.0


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
            raise self._error_in(response)
        try:
            document = json.loads(response.content)
            if document.get("error"):
                raise self._error_in(response)
            return self._read(document, len(content) + len(response.content))
        except RunStopped:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            # The body may hold the model's reasoning, so it is not quoted.
            raise _TransientError("the reply is not in the expected form") from None

    def error_for(self, fault: Fault, details: str) -> Exception:
        message = f"{self._name}: {fault.cause} ({details})"
        return {
            Owner.AGENT: ModelFault(fault.cause),
            Owner.RUN: RunStopped(message),
            Owner.SERVER: _TransientError(f"{fault.cause} ({details})"),
        }.get(fault.owner, EpisodeError(message))

    def lost(self, message: str, details: str = "") -> Exception:
        """Count a request that failed for good. `details` are shown only if the run stops."""
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            return RunStopped(f"{message}. Request after request has failed. {details}".strip())
        return EpisodeError(message)

    def _error_in(self, response: Response) -> Exception:
        status, body = response.status_code, ErrorBody.of(response.text)
        # A gateway that has begun to answer puts its upstream's status in the body.
        coded = (int(code) for code in body.codes if re.fullmatch(r"[45]\d\d", code))
        fault = fault_for(next(coded, status) if response.is_success else status, body.signal)
        details = f"status {status}: {body.in_full if fault.owner is Owner.RUN else body.in_short}"
        error = self.error_for(fault, details.removesuffix(": "))
        if isinstance(error, _TransientError):
            error.status, error.retry_after = status, _retry_after(response)
        return BadRequestError(str(error), fault, body) if fault.owner is Owner.REQUEST else error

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
        raise self.lost(f"{cause} (after {state.attempt_number} attempts)")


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
