"""One JSON request to a server, seen through its faults.

A fault that may pass is retried, and then costs the episode. One that every episode would meet
stops the run. The SDKs' own retries are off, so that all waiting is paced and capped here.
"""

import json
import random
import re
import time
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from itertools import count
from typing import Any, Generic, TypeVar

from httpx2 import ConnectError, ConnectTimeout, RequestError, Response

from socialrl.llm.credentials import redact
from socialrl.llm.errors import EpisodeError, RunStopped
from socialrl.llm.traffic import Traffic

Answer = TypeVar("Answer")

FIRST_PAUSE = 0.5
"""Seconds. It doubles with each attempt."""
ATTEMPTS = 5
ATTEMPTS_WHEN_THROTTLED = 9
"""Enough to outlast a limit by the minute."""
MOST_WAITING = 300.0
"""Seconds between the attempts at one request, in all."""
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
    """The server will never take this request, though it may take a changed one."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__(message)
        self.said = said


class _PassingError(Exception):
    def __init__(self, cause: str, *, status: int = 0, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.status, self.retry_after = status, retry_after


class Endpoint(Generic[Answer]):
    def __init__(
        self,
        name: str,
        post: Callable[[bytes], Response],
        read: Callable[[dict[str, Any], int], Answer],
        traffic: Traffic,
    ) -> None:
        """`read` gets the reply, and the number of bytes that went both ways.

        If it trips over the reply's shape, that is the server's fault.
        """
        self._name, self._post, self._read, self._traffic = name, post, read, traffic
        self._reached = False
        self._failures_in_a_row = 0

    def ask(self, request: Mapping[str, Any]) -> Answer:
        content, waited = json.dumps(request).encode(), 0.0
        attempts = count(1)
        while True:
            self._traffic.admit()
            try:
                answer = self._attempt(content)
            except _PassingError as fault:
                waited += self._wait_or_give_up(fault, next(attempts), waited)
            else:
                self._failures_in_a_row = 0
                return answer

    def _attempt(self, content: bytes) -> Answer:
        try:
            response = self._post(content)
        except RequestError as error:
            self._reached |= not isinstance(error, ConnectError | ConnectTimeout)
            raise _PassingError(f"no reply came: {error}") from None
        self._reached = True
        if not response.is_success:
            raise self._fault(response)
        try:
            document = json.loads(response.content)
            if document.get("error"):
                raise self._fault(response)
            return self._read(document, len(content) + len(response.content))
        except RunStopped:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            # The body may hold the model's reasoning, so it is not quoted.
            raise _PassingError("the reply is not in the expected form") from None

    def _fault(self, response: Response) -> Exception:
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
        return _PassingError(cause, status=status, retry_after=_retry_after(response))

    def _wait_or_give_up(self, fault: _PassingError, attempt: int, waited: float) -> float:
        cause = f"{self._name}: {redact(str(fault))}"
        if not self._reached and attempt >= 3:
            raise RunStopped(f"{cause}. Is the server running?") from None
        if (fault.retry_after or 0) > MOST_WAITING:
            raise RunStopped(f"{cause}. It asks for a wait of {fault.retry_after:.0f} s") from None
        backoff = FIRST_PAUSE * 2 ** (attempt - 1) * random.uniform(0.5, 1)
        wait = max(backoff, fault.retry_after or 0)
        most_attempts = ATTEMPTS_WHEN_THROTTLED if fault.status == 429 else ATTEMPTS
        if attempt >= most_attempts or waited + wait > MOST_WAITING:
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                raise RunStopped(f"{cause}. Request after request has failed") from None
            raise EpisodeError(f"{cause} (after {attempt} attempts)") from None
        self._traffic.hold(fault.retry_after or 0)
        self._traffic.pause(backoff)
        return wait


def _retry_after(response: Response) -> float | None:
    """The header holds seconds or a date."""
    given = response.headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", given):
        return float(given)
    date = parsedate_tz(given)
    return None if date is None else max(mktime_tz(date) - time.time(), 0.0)
