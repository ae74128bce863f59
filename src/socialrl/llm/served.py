"""The base of model clients. It adapts to what a server refuses, and records what was sent."""

import json
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any, ClassVar, NamedTuple, cast

import httpx2

from socialrl.llm.chat import Message, Reply, Tool
from socialrl.llm.endpoint import BadRequestError, Endpoint
from socialrl.llm.errors import (
    ContextError,
    EpisodeError,
    ModelFault,
    RunStopped,
    ToolsRefusedError,
)
from socialrl.llm.faults import NO_CONTEXT, Owner, fault_in_reply
from socialrl.llm.options import ModelOptions
from socialrl.llm.rate_limiter import Usage
from socialrl.llm.replies import make_reply
from socialrl.llm.sent import Sent
from socialrl.llm.truncation import PromptCounts

NO_KEY = "none"
"""The SDKs insist on a key, and local servers ignore it."""

_ABOUT_TOOLS = re.compile(r"tool|function.call|no endpoints found that", re.I)
_REASONINGS_KEPT = 5000
_PROBE_TOKENS = 16
_FILLER = "This line only takes up as much room as a turn of the talks would. " * 4

Body = dict[str, Any]


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[Tool]
    schema: Mapping[str, Any] | None
    most_tokens: int
    seed: int


class Answer(NamedTuple):
    """A reply as its API gives it."""

    text: str
    calls: list[tuple[str, object]]
    stop_reason: object
    input_tokens: object
    output_tokens: object
    reasoning: object = None
    """What the server may want back with this reply, when it is part of a later request."""


class ServedModel(ABC):
    OPTIONAL: ClassVar[Mapping[str, str]]
    """This maps each change to a pattern that matches a server's call for it. A change that is
    named after a field drops that field, and `_body` makes those whose names have a dot."""

    def __init__(self, name: str, sdk: ModuleType, client: Any, options: ModelOptions) -> None:
        self._name, self._sdk, self._client, self._options = name, sdk, client, options
        self._endpoint = Endpoint(name, self._post, self._read, options.limiter)
        self._refused: frozenset[str] = frozenset()
        self._counts = PromptCounts()
        self._reasonings: dict[str, object] = {}
        self._unchecked = threading.Semaphore(options.expected_turns > 0)
        self._lock, self._sending = threading.Lock(), threading.local()

    def reply(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Tool] = (),
        schema: Mapping[str, Any] | None = None,
        most_tokens: int | None = None,
        seed: int = 0,
    ) -> Reply:
        request = Request(messages, tools, schema, most_tokens or self._options.reply_tokens, seed)
        try:
            answer = self._ask(request)
        except ModelFault as fault:
            return Reply(problem=str(fault))
        if self._unchecked.acquire(blocking=False):
            self._check_context(request)
        reply = make_reply(answer.text, answer.calls)
        if answer.reasoning:
            with self._lock:
                said = Message("assistant", reply.text, reply.call)
                self._reasonings[_key(messages, said)] = answer.reasoning
                if len(self._reasonings) > _REASONINGS_KEPT:
                    del self._reasonings[next(iter(self._reasonings))]
        return reply

    @abstractmethod
    def _body(self, request: Request, refused: frozenset[str]) -> tuple[str, Body]:
        """Return the path and the body. The caller drops fields that are None or were refused."""

    @abstractmethod
    def _answer_in(self, document: Body) -> Answer: ...

    @abstractmethod
    def _form_of(self, body: Body) -> Sent: ...

    def _reasoning_of(self, messages: Sequence[Message], position: int) -> object:
        """Reasoning stays in this process, and never reaches a log or the other side."""
        return self._reasonings.get(_key(messages[:position], messages[position]))

    def _ask(self, request: Request, *, is_probe: bool = False) -> Answer:
        while True:
            refused = self._refused  # another thread may learn more while this one waits
            path, body = self._body(request, refused)
            body = {k: v for k, v in body.items() if v is not None and k not in refused}
            body |= self._options.extra or {}
            vars(self._sending).update(path=path, body=body, is_probe=is_probe)
            try:
                answer: Answer = self._endpoint.ask(body)
            except BadRequestError as error:
                self._refused |= {self._change_for(error, body, refused)}
                continue
            setting = path, repr(request.tools), repr(request.schema), refused
            tokens = answer.input_tokens if isinstance(answer.input_tokens, int) else 0
            if tokens > 0 and self._counts.was_cut(request.messages, setting, tokens):
                raise ContextError(f"{self._name}: the server cut the prompt, as {NO_CONTEXT}")
            return answer

    def _check_context(self, request: Request) -> None:
        """Send the first request again at the length that talks reach, for a very short reply."""
        turn = Message("assistant", _FILLER), Message("user", _FILLER)
        messages = [*request.messages, *turn * self._options.expected_turns]
        # The first shows that the server's counts are real, and the others whether they grow.
        probes = [Request(turn[1:], (), None, _PROBE_TOKENS, 0)]
        probes += [
            replace(request, messages=m, most_tokens=_PROBE_TOKENS)
            for m in (messages[:-2], messages)
        ]
        try:
            for probe in probes:
                self._ask(probe, is_probe=True)
        except ContextError:
            tokens = (sum(len(m.text) for m in messages) + len(repr(request.tools))) // 3.5
            raise RunStopped(
                f"{self._name}: a check with about {round(tokens, -2):,.0f} tokens, which these "
                f"talks may reach, failed, so {NO_CONTEXT}. To play anyway, add --no-check"
            ) from None
        except (EpisodeError, ModelFault):
            return  # the episodes themselves will show whether this matters

    def _change_for(self, error: BadRequestError, body: Body, refused: frozenset[str]) -> str:
        signal, extra = error.body.signal, self._options.extra or {}
        no_room = error.fault.cause == NO_CONTEXT
        if not no_room and any(re.search(rf"\b{re.escape(name)}\b", signal) for name in extra):
            raise RunStopped(f"{self._name}: an extra parameter was refused ({error.body.in_full})")
        for change, pattern in self.OPTIONAL.items():
            field = change.partition(".")[0]
            applies = field in body and field not in extra and change not in refused
            if (
                applies
                and (field.startswith("max_") or not no_room)
                and re.search(pattern, signal, re.I)
            ):
                return change
        if no_room:
            raise ContextError(str(error)) from None
        if "tools" in body and _ABOUT_TOOLS.search(signal):
            raise ToolsRefusedError(str(error)) from None
        raise self._endpoint.lost(str(error), error.body.in_full) from None

    def _post(self, content: bytes) -> httpx2.Response:
        # The SDKs' typed methods spend over ten times the CPU, checking the whole history.
        try:
            path = self._sending.path
            response = self._client.post(path, cast_to=httpx2.Response, content=content)
        except self._sdk.APIStatusError as error:
            response = error.response
        except self._sdk.APIConnectionError as error:
            raise error.__cause__ or httpx2.RequestError(str(error)) from None
        return cast(httpx2.Response, response)

    def _read(self, document: Body, characters: int) -> Answer:
        answer, extra = self._answer_in(document), self._options.extra
        form = replace(
            self._form_of(self._sending.body), extra=json.dumps(extra) if extra else None
        )
        usage = Usage.of_call(answer.input_tokens, answer.output_tokens, characters)
        is_probe = self._sending.is_probe
        self._options.limiter.record(replace(usage, sent=() if is_probe else (form,)))
        fault = fault_in_reply(answer.stop_reason)
        if fault and not (is_probe and fault.owner is Owner.AGENT):
            raise self._endpoint.error_for(fault, re.sub(r"\W+", " ", str(answer.stop_reason))[:60])
        return answer


def counts_in(document: Body, *names: str) -> list[Any]:
    usage = document.get("usage")
    return [usage.get(name) if isinstance(usage, dict) else None for name in names]


def _key(before: Sequence[Message], said: Message) -> str:
    """Name a reply by its talks and its place, since a correction changes the message before."""
    call = said.call and [
        said.call.name,
        {k: v for k, v in said.call.arguments.items() if v is not None},
    ]
    return json.dumps(
        [hash(before[0].text if before else ""), len(before), call or said.text], sort_keys=True
    )
