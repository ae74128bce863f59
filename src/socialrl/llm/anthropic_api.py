"""A client for Anthropic's Messages API."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import anthropic

from socialrl.files import InputError
from socialrl.llm.chat import Message, Reply
from socialrl.llm.credentials import Address, read_key
from socialrl.llm.options import ModelOptions
from socialrl.llm.replies import make_reply
from socialrl.llm.served import NO_KEY, Request, ServedModel

_DEFAULT_URL = "https://api.anthropic.com"
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class AnthropicModel(ServedModel):
    OPTIONAL: ClassVar[Mapping[str, str]] = {
        "temperature": "temperature",
        "tool_choice": "tool.choice|forced tool",
        "output_config": "output.(config|format)|structured output|schema",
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
        super().__init__(name, anthropic, client, "/v1/messages", options)
        self._model = model

    def _body(self, request: Request, refused: frozenset[str]) -> dict[str, Any]:
        system = [message.text for message in request.messages if message.role == "system"]
        body: dict[str, Any] = {
            "model": self._model,
            "system": "\n\n".join(system) or None,
            "messages": _turns(request.messages),
            "max_tokens": request.most_tokens,
            "temperature": self._options.temperature,
        }
        if request.tools:
            body["tool_choice"] = {"type": "any", "disable_parallel_tool_use": True}
            body["tools"] = [
                {"name": t.name, "description": t.description, "input_schema": t.parameters}
                for t in request.tools
            ]
        if request.schema:
            schema = anthropic.transform_schema(dict(request.schema))
            body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        return body

    def _reply_in(self, document: dict[str, Any]) -> Reply:
        blocks = document["content"]
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        calls = [(block["name"], block["input"]) for block in blocks if block["type"] == "tool_use"]
        truncated = document.get("stop_reason") in ("max_tokens", "model_context_window_exceeded")
        return make_reply(text, calls, truncated=truncated)

    def _tokens_in(self, usage: dict[str, Any]) -> tuple[object, object]:
        return sum(usage.get(name) or 0 for name in _INPUT_COUNTS), usage.get("output_tokens")


def _turns(messages: Sequence[Message]) -> list[dict[str, Any]]:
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
        turns[-1]["content"].append(block)
    return turns
