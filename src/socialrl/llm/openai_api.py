"""A client for OpenAI's APIs, as OpenAI, Azure, Gemini, vLLM, Ollama and llama.cpp serve them."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

import openai

from socialrl.files import InputError
from socialrl.llm import openai_wire as wire
from socialrl.llm.chat import without_system_role
from socialrl.llm.credentials import Address, read_key
from socialrl.llm.options import ModelOptions
from socialrl.llm.sent import Sent
from socialrl.llm.served import NO_KEY, Answer, Body, Request, ServedModel

_DEFAULT_URL = "https://api.openai.com/v1"
_KEYS_BY_HOST = {".azure.com": "AZURE_OPENAI_API_KEY", ".googleapis.com": "GEMINI_API_KEY"}
_NO_CHAT, _NO_SYSTEM = "messages.api", "messages.system"


class OpenAIModel(ServedModel):
    """It uses Chat Completions, unless it is told or the server asks to use Responses."""

    OPTIONAL: ClassVar[Mapping[str, str]] = {
        _NO_CHAT: "v1/responses",
        _NO_SYSTEM: "system role|developer instruction",
        wire.NO_REASONING: "reasoning_content",
        "max_tokens": "max_tokens",
        "max_completion_tokens": "max_completion_tokens|max_tokens",
        "max_output_tokens": "max_output_tokens",
        "temperature": "temperature",
        "reasoning_effort": "reasoning.effort|support thinking",
        "reasoning": "reasoning",
        "seed": r"\bseed\b",
        "parallel_tool_calls": "parallel.tool",
        wire.UNSIGNED_CALLS: "thought.signature",
        "tool_choice": "tool.choice",
        wire.NO_SCHEMA: "response.format|schema",
        "response_format": "response.format|json_object",
        "text": "text.format|schema",
    }

    def __init__(
        self, model: str, url: str | None, options: ModelOptions, *, responses: bool = False
    ) -> None:
        address = Address.parse(url or os.environ.get("OPENAI_BASE_URL") or _DEFAULT_URL)
        own_keys = [key for host, key in _KEYS_BY_HOST.items() if address.host.endswith(host)]
        key = read_key(*own_keys, "OPENAI_API_KEY")
        if key is None and address.url == _DEFAULT_URL:
            raise InputError(f"openai:{model}: set OPENAI_API_KEY, or name a server with @URL")
        azure = {"api-key": key} if key and "api-version" in address.query else {}
        client = openai.OpenAI(
            api_key=key or NO_KEY,
            base_url=address.url.rstrip("/")
            .removesuffix("/chat/completions")
            .removesuffix("/responses"),
            default_headers=azure | address.headers,
            default_query=address.query,
            timeout=options.timeout,
            max_retries=0,
        )
        name = f"openai:{model}@{address.url}"
        super().__init__(name, openai, client, options)
        self._model, self._refused = model, frozenset([_NO_CHAT] if responses else [])

    def _body(self, request: Request, refused: frozenset[str]) -> tuple[str, Body]:
        effort = self._options.reasoning_effort
        shared: Body = {"model": self._model, "temperature": self._options.temperature}
        if request.tools:
            shared |= {"tool_choice": "required", "parallel_tool_calls": False}
        if _NO_CHAT in refused:
            own = wire.responses_body(request) | {"reasoning": effort and {"effort": effort}}
            return "/responses", shared | own
        reasoning_of = partial(self._reasoning_of, request.messages)
        if _NO_SYSTEM in refused:
            request = replace(request, messages=without_system_role(request.messages))
        own = wire.chat_body(request, refused, reasoning_of)
        return "/chat/completions", shared | own | {"reasoning_effort": effort}

    def _answer_in(self, document: Body) -> Answer:
        return (wire.responses_answer if "output" in document else wire.chat_answer)(document)

    def _form_of(self, body: Body) -> Sent:
        form = body.get("response_format") or body.get("text", {}).get("format") or {}
        output = {"json_schema": "JSON schema", "json_object": "any JSON"}.get(form.get("type", ""))
        if "tools" in body:
            output = "forced tools" if body.get("tool_choice") == "required" else "optional tools"
            output += "" if body.get("parallel_tool_calls") is False else " in parallel"
        limits = (body.get(f"max_{kind}tokens") for kind in ("", "completion_", "output_"))
        return Sent(
            self._name,
            "Responses" if "input" in body else "Chat Completions",
            output or "text",
            body.get("temperature"),
            next(filter(None, limits), None),
            body.get("reasoning_effort") or body.get("reasoning", {}).get("effort"),
        )
