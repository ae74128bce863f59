"""A client for Chat Completions, as OpenAI, Azure, Gemini, vLLM, Ollama and llama.cpp serve it."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import openai

from socialrl.files import InputError
from socialrl.llm.chat import Message, Reply
from socialrl.llm.credentials import Address, read_key
from socialrl.llm.options import ModelOptions
from socialrl.llm.replies import make_reply
from socialrl.llm.served import NO_KEY, Request, ServedModel

_DEFAULT_URL = "https://api.openai.com/v1"
_KEYS_BY_HOST = {".azure.com": "AZURE_OPENAI_API_KEY", ".googleapis.com": "GEMINI_API_KEY"}
_UNSIGNED_CALLS = "messages.thought_signature"
# Gemini wants its signature on every call in the history, even those that it did not make.
_STAND_IN_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


class OpenAIModel(ServedModel):
    OPTIONAL: ClassVar[Mapping[str, str]] = {
        "max_tokens": "max_tokens",
        "max_completion_tokens": "max_completion_tokens|max_tokens",
        "temperature": "temperature",
        "seed": r"\bseed\b",
        "parallel_tool_calls": "parallel.tool",
        _UNSIGNED_CALLS: "thought.signature",
        "tool_choice": "tool.choice",
        "response_format.json_schema": "response.format|schema",
        "response_format": "response.format|json_object",
    }

    def __init__(self, model: str, url: str | None, options: ModelOptions) -> None:
        address = Address.parse(url or os.environ.get("OPENAI_BASE_URL") or _DEFAULT_URL)
        own_keys = [key for host, key in _KEYS_BY_HOST.items() if address.host.endswith(host)]
        key = read_key(*own_keys, "OPENAI_API_KEY")
        if key is None and address.url == _DEFAULT_URL:
            raise InputError(f"openai:{model}: set OPENAI_API_KEY, or name a server with @URL")
        azure = {"api-key": key} if key and "api-version" in address.query else {}
        client = openai.OpenAI(
            api_key=key or NO_KEY,
            base_url=address.url.rstrip("/").removesuffix("/chat/completions"),
            default_headers=azure | address.headers,
            default_query=address.query,
            timeout=options.timeout,
            max_retries=0,
        )
        name = f"openai:{model}@{address.url}"
        super().__init__(name, openai, client, "/chat/completions", options)
        self._model = model

    def _body(self, request: Request, refused: frozenset[str]) -> dict[str, Any]:
        # Try the older name first, because servers that lack the newer one silently ignore it.
        limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        body: dict[str, Any] = {
            "model": self._model,
            "messages": _messages(request.messages, signed=_UNSIGNED_CALLS in refused),
            limit: request.most_tokens,
            "temperature": self._options.temperature,
            "seed": request.seed % 2**31,
        }
        if request.tools:
            tools = [{"type": "function", "function": vars(tool)} for tool in request.tools]
            body |= {"tools": tools, "tool_choice": "required", "parallel_tool_calls": False}
        if request.schema and "response_format.json_schema" in refused:
            body["response_format"] = {"type": "json_object"}
        elif request.schema:
            described = {"name": "reply", "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        return body

    def _reply_in(self, document: dict[str, Any]) -> Reply:
        choice = document["choices"][0]
        if choice.get("error") or choice.get("finish_reason") == "error":
            raise ValueError("a gateway's upstream failed")
        message = choice["message"]
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        functions = [call["function"] for call in message.get("tool_calls") or ()]
        calls = [(function["name"], function.get("arguments")) for function in functions]
        return make_reply(text, calls, truncated=choice.get("finish_reason") == "length")

    def _tokens_in(self, usage: dict[str, Any]) -> tuple[object, object]:
        asked, total = usage.get("prompt_tokens"), usage.get("total_tokens")
        if isinstance(asked, int) and isinstance(total, int) and total > asked:
            return asked, total - asked  # some servers count reasoning only in the total
        return asked, usage.get("completion_tokens")


def _messages(messages: Sequence[Message], *, signed: bool) -> list[dict[str, Any]]:
    written = []
    for position, message in enumerate(messages):
        entry: dict[str, Any] = {"role": message.role, "content": message.text}
        if message.call:
            function = {"name": message.call.name, "arguments": json.dumps(message.call.arguments)}
            call: dict[str, Any] = {"id": _id(position), "type": "function", "function": function}
            if signed:
                call["extra_content"] = _STAND_IN_SIGNATURE
            entry["tool_calls"] = [call]
        elif message.role == "tool":
            entry["tool_call_id"] = _id(position - 1)
        written.append(entry)
    return written


def _id(position: int) -> str:
    return f"call{position:05}"  # Mistral takes nine letters and digits, and nothing else
