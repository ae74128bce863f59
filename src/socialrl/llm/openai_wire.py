"""The bodies of OpenAI's two APIs: Chat Completions, which most servers speak, and Responses."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from socialrl.llm.chat import Message
from socialrl.llm.served import Answer, Body, Request, counts_in

UNSIGNED_CALLS, NO_REASONING = "messages.thought_signature", "messages.reasoning_content"
NO_SCHEMA = "response_format.json_schema"
# Gemini wants its signature on every call in the history, even those that it did not make.
_STAND_IN_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}
_STAND_IN_REASONING = " "


def chat_body(
    request: Request, refused: frozenset[str], reasoning_of: Callable[[int], object]
) -> Body:
    # Try the older name first, because servers that lack the newer one silently ignore it.
    limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
    messages = _chat_messages(request.messages, signed=UNSIGNED_CALLS in refused)
    for position, message in enumerate(messages if NO_REASONING in refused else ()):
        if message["role"] == "assistant":
            message["reasoning_content"] = reasoning_of(position) or _STAND_IN_REASONING
    body: Body = {"messages": messages, limit: request.most_tokens, "seed": request.seed % 2**31}
    if request.tools:
        body["tools"] = [{"type": "function", "function": vars(tool)} for tool in request.tools]
    if request.schema and NO_SCHEMA in refused:
        body["response_format"] = {"type": "json_object"}
    elif request.schema:
        described = {"name": "reply", "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": described}
    return body


def chat_answer(document: Body) -> Answer:
    choice = document["choices"][0]
    reason = "error" if choice.get("error") else choice.get("finish_reason")
    message = choice["message"] if reason in (None, "stop") else choice.get("message") or {}
    text = message.get("content") or ""
    if isinstance(text, list):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    functions = [call["function"] for call in message.get("tool_calls") or ()]
    calls = [(function["name"], function.get("arguments")) for function in functions]
    asked, written, total = counts_in(
        document, "prompt_tokens", "completion_tokens", "total_tokens"
    )
    if isinstance(asked, int) and isinstance(total, int) and total > asked:
        written = total - asked  # some servers count reasoning only in the total
    reason = "refusal" if message.get("refusal") else reason
    return Answer(text, calls, reason, asked, written, message.get("reasoning_content"))


def responses_body(request: Request) -> Body:
    items: list[Body] = []
    for position, message in enumerate(request.messages):
        if call := message.call:
            named = {"name": call.name, "arguments": json.dumps(call.arguments)}
            items.append({"type": "function_call", "call_id": _id(position), **named})
        elif message.role == "tool":
            result = {"call_id": _id(position - 1), "output": message.text}
            items.append({"type": "function_call_output", **result})
        else:
            items.append({"role": message.role, "content": message.text})
    # By default the provider keeps each response, and holds tools to a stricter kind of schema.
    body: Body = {"input": items, "max_output_tokens": request.most_tokens, "store": False}
    if request.tools:
        body["tools"] = [{"type": "function", **vars(t), "strict": False} for t in request.tools]
    if request.schema:
        described = {"name": "reply", "schema": request.schema, "strict": False}
        body["text"] = {"format": {"type": "json_schema", **described}}
    return body


def responses_answer(document: Body) -> Answer:
    items = document["output"]
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    text = "".join(part["text"] for part in parts if part["type"] == "output_text")
    calls = [(i["name"], i.get("arguments")) for i in items if i["type"] == "function_call"]
    reason = (document.get("incomplete_details") or {}).get("reason") or document.get("status")
    reason = "refusal" if any(part["type"] == "refusal" for part in parts) else reason
    return Answer(text, calls, reason, *counts_in(document, "input_tokens", "output_tokens"))


def _chat_messages(messages: Sequence[Message], *, signed: bool) -> list[Body]:
    written = []
    for position, message in enumerate(messages):
        entry: Body = {"role": message.role, "content": message.text}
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
