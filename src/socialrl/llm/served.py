"""The base of model clients. It remembers which request fields a server refuses."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, ClassVar, cast

import httpx2

from socialrl.llm.chat import Message, Reply, Tool
from socialrl.llm.endpoint import BadRequestError, Endpoint
from socialrl.llm.errors import ToolsRefusedError
from socialrl.llm.options import ModelOptions
from socialrl.llm.rate_limiter import Usage

NO_KEY = "none"
"""The SDKs insist on a key, and local servers ignore it."""

_ABOUT_TOOLS = re.compile(r"tool|function.call", re.I)
_ABOUT_LENGTH = re.compile(r"context.(length|size|window)|too long", re.I)
_UNPARSABLE_CALL = re.compile(r"tool_use_failed")


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[Tool]
    schema: Mapping[str, Any] | None
    most_tokens: int
    seed: int


class ServedModel(ABC):
    OPTIONAL: ClassVar[Mapping[str, str]]
    """This maps each optional field to a pattern that matches a server's refusal of it."""

    def __init__(
        self, name: str, sdk: ModuleType, client: Any, path: str, options: ModelOptions
    ) -> None:
        self._sdk, self._client, self._path, self._options = sdk, client, path, options
        self._endpoint = Endpoint(name, self._post, self._read, options.limiter)
        self._refused: frozenset[str] = frozenset()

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
        while True:
            refused = self._refused  # another thread may learn more while this one waits
            body = self._body(request, refused)
            body = {k: v for k, v in body.items() if v is not None and k not in refused}
            try:
                return self._endpoint.ask(body)
            except BadRequestError as error:
                if _UNPARSABLE_CALL.search(error.body):
                    return Reply(problem="the server could not parse the tool call")
                self._refused |= {self._refused_field(error, body, refused)}

    @abstractmethod
    def _body(self, request: Request, refused: frozenset[str]) -> dict[str, Any]:
        """Build the request. The caller drops the fields that are None or were refused."""

    @abstractmethod
    def _reply_in(self, document: dict[str, Any]) -> Reply: ...

    @abstractmethod
    def _tokens_in(self, usage: dict[str, Any]) -> tuple[object, object]:
        """Return the counts of input and output tokens."""

    def _refused_field(
        self, error: BadRequestError, body: dict[str, Any], refused: frozenset[str]
    ) -> str:
        for field, pattern in self.OPTIONAL.items():
            sent = field.partition(".")[0] in body and field not in refused
            if sent and re.search(pattern, error.body, re.I):
                return field
        about_tools = _ABOUT_TOOLS.search(error.body) and not _ABOUT_LENGTH.search(error.body)
        if "tools" in body and about_tools:
            raise ToolsRefusedError(str(error)) from None
        raise error

    def _post(self, content: bytes) -> httpx2.Response:
        # The SDKs' typed methods spend over ten times the CPU, checking the whole history.
        try:
            response = self._client.post(self._path, cast_to=httpx2.Response, content=content)
        except self._sdk.APIStatusError as error:
            response = error.response
        except self._sdk.APIConnectionError as error:
            raise error.__cause__ or httpx2.RequestError(str(error)) from None
        return cast(httpx2.Response, response)

    def _read(self, document: dict[str, Any], characters: int) -> Reply:
        reply, usage = self._reply_in(document), document.get("usage")
        tokens = self._tokens_in(usage) if isinstance(usage, dict) else (None, None)
        self._options.limiter.record(Usage.of_call(*tokens, characters))
        return reply
