"""A client for Anthropic's Messages API."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import anthropic

from socialrl.files import InputError
from socialrl.llm.chat import Message
from socialrl.llm.credentials import Address, read_key
from socialrl.llm.endpoint import BadRequestError
from socialrl.llm.options import ModelOptions
from socialrl.llm.sent import Sent
from socialrl.llm.served import NO_KEY, Answer, Body, Request, ServedModel, counts_in

_DEFAULT_URL = "https://api.anthropic.com"
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_NOT_FORCED, _NO_EFFORT = "tool_choice.any", "output_config.effort"
_NO_SCHEMA, _LOWER_LIMIT = "output_config.format", "max_tokens."


class AnthropicModel(ServedModel):
    OPTIONAL: ClassVar[Mapping[str, str]] = {
        "temperature": "temperature",
        _NOT_FORCED: "tool.choice|forced tool",
        "tool_choice": "tool.choice",
        _NO_EFFORT: "effort",
        _NO_SCHEMA: "output.(config|format)|structured output|schema",
    }

    def __init__(self, model: str, url: str | None, options: ModelOptions) -> None:
        address = Address.parse(url or os.environ.get("ANTHROPIC_BASE_URL") or _DEFAULT_URL)
        key = read_key("ANTHROPIC_API_KEY")
        if key is None and address.url == _DEFAULT_URL:
            raise InputError(
                f"anthropic:{model}: set ANTHROPIC_API_KEY, or name a server with @URL"
            )
        client = anthropic.Anthropic(
            api_key=key or NO_KEY,
            base_url=address.url.rstrip("/").removesuffix("/messages").removesuffix("/v1"),
            default_headers=address.headers,
            default_query=address.query,
            timeout=options.timeout,
            max_retries=0,
        )
        name = f"anthropic:{model}@{address.url}"
        super().__init__(name, anthropic, client, options)
        self._model = model

    def _body(self, request: Request, refused: frozenset[str]) -> tuple[str, Body]:
        limits = [int(each.removeprefix(_LOWER_LIMIT)) for each in refused if _LOWER_LIMIT in each]
        system = [message.text for message in request.messages if message.role == "system"]
        body: dict[str, Any] = {
            "model": self._model,
            "system": "\n\n".join(system) or None,
            "messages": _turns(request.messages, partial(self._reasoning_of, request.messages)),
            "max_tokens": min([request.most_tokens, *limits]),
            "temperature": self._options.temperature,
        }
        if request.tools:
            kind = "auto" if _NOT_FORCED in refused else "any"
            body["tool_choice"] = {"type": kind, "disable_parallel_tool_use": True}
            body["tools"] = [
                {"name": t.name, "description": t.description, "input_schema": t.parameters}
                for t in request.tools
            ]
        config: Body = {}
        if request.schema and _NO_SCHEMA not in refused:
            schema = anthropic.transform_schema(dict(request.schema))
            config["format"] = {"type": "json_schema", "schema": schema}
        if self._options.reasoning_effort and _NO_EFFORT not in refused:
            config["effort"] = self._options.reasoning_effort
        return "/v1/messages", body | {"output_config": config or None}

    def _change_for(self, error: BadRequestError, body: Body, refused: frozenset[str]) -> str:
        """The limit on a reply cannot be left out, so take the one that the error names."""
        most = re.search(r"max_tokens: \d+ > (\d+)", error.body.signal)
        if most and int(most[1]) < body["max_tokens"] and f"{_LOWER_LIMIT}{most[1]}" not in refused:
            return f"{_LOWER_LIMIT}{most[1]}"
        return super()._change_for(error, body, refused)

    def _answer_in(self, document: Body) -> Answer:
        blocks = document["content"]
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        calls = [(block["name"], block["input"]) for block in blocks if block["type"] == "tool_use"]
        thinking = [block for block in blocks if block["type"].endswith("thinking")]
        written, *asked = counts_in(document, "output_tokens", *_INPUT_COUNTS)
        reason = document.get("stop_reason")
        return Answer(text, calls, reason, sum(filter(None, asked)), written, thinking)

    def _form_of(self, body: Body) -> Sent:
        config, choice = body.get("output_config", {}), body.get("tool_choice", {})
        output = "JSON schema" if "format" in config else "text"
        if "tools" in body:
            output = "forced tools" if choice.get("type") == "any" else "optional tools"
            output += "" if choice.get("disable_parallel_tool_use") else " in parallel"
        settings = body.get("temperature"), body["max_tokens"], config.get("effort")
        return Sent(self._name, "Messages", output, *settings)


def _turns(messages: Sequence[Message], thinking_of: Callable[[int], Any]) -> list[dict[str, Any]]:
    """Convert messages. Roles must alternate, tool results are user turns, and none is blank."""
    turns: list[dict[str, Any]] = []
    for position, message in enumerate(messages):
        block: dict[str, Any]
        if message.call:
            call = {"name": message.call.name, "input": message.call.arguments}
            block = {"type": "tool_use", "id": f"call{position}", **call}
        elif message.role == "tool":
            result = {"tool_use_id": f"call{position - 1}", "content": message.text}
            block = {"type": "tool_result", **result}
        elif message.role != "system" and message.text.strip():
            block = {"type": "text", "text": message.text}
        else:
            continue
        role = "assistant" if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        thinking = thinking_of(position) if role == "assistant" else None
        turns[-1]["content"] += [*(thinking or ()), block]
    return turns
