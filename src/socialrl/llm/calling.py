"""Get exactly one valid tool call from a model, in at most three attempts.

The first two are native calls and the last is JSON held to a schema. A model whose server refuses
tools, or ignores them several times over, makes all three in JSON from then on.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from socialrl.llm.chat import Message, Model, Reply, Tool, ToolCall
from socialrl.llm.errors import ToolsRefusedError
from socialrl.llm.faults import TRUNCATED
from socialrl.llm.replies import parse_object
from socialrl.seeds import derive_seed

ATTEMPTS = 3
_MOST_STEPS_IGNORED = 3
_LONGEST_TEXT = 500
_NO_CALL = "the reply held no tool call"
_JSON_FORM = '{"call": {"name": TOOL, "arguments": {...}}}'


@dataclass(frozen=True)
class Attempts:
    call: ToolCall | None
    problems: tuple[str, ...]
    """What was wrong with each reply that was not used."""


class ToolCaller:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._tools_work: bool | None = None
        self._steps_ignored = 0

    def call(self, messages: Sequence[Message], tools: Sequence[Tool], seed: int) -> Attempts:
        if self._tools_work is not False:
            try:
                return self._natively_first(messages, tools, seed)
            except ToolsRefusedError:
                self._tools_work = False
        return self._attempt(messages, tools, seed, ATTEMPTS, native=False)

    def _natively_first(
        self, messages: Sequence[Message], tools: Sequence[Tool], seed: int
    ) -> Attempts:
        first = self._attempt(messages, tools, seed, ATTEMPTS - 1, native=True)
        if first.call or set(first.problems) - {_NO_CALL, TRUNCATED}:
            self._tools_work = True
        if first.call:
            return first
        last = self._attempt(messages, tools, seed, 1, native=False)
        if last.call and not self._tools_work:
            self._steps_ignored += 1
            if self._steps_ignored >= _MOST_STEPS_IGNORED:
                self._tools_work = False
            # These tries are not invalid moves, or scores would depend on the order of episodes.
            return last
        return Attempts(last.call, first.problems + last.problems)

    def _attempt(
        self,
        messages: Sequence[Message],
        tools: Sequence[Tool],
        seed: int,
        times: int,
        *,
        native: bool,
    ) -> Attempts:
        problems: list[str] = []
        for attempt in range(times):
            told, attempt_seed = _corrected(messages, problems), derive_seed(seed, attempt)
            if native:
                reply = self._model.reply(told, tools=tools, seed=attempt_seed)
            else:
                told, schema = _without_tools(told, tools), _call_schema(tools)
                reply = _from_json(self._model.reply(told, schema=schema, seed=attempt_seed))
            checked = reply.problem or _checked(reply.call, tools)
            if isinstance(checked, ToolCall):
                return Attempts(checked, tuple(problems))
            problems.append(checked)
        return Attempts(None, tuple(problems))


def _checked(call: ToolCall | None, tools: Sequence[Tool]) -> ToolCall | str:
    """Return the validated call, or else what is wrong with it, without quoting the model."""
    if call is None:
        return _NO_CALL
    schema = next((tool.parameters for tool in tools if tool.name == call.name), None)
    if schema is None:
        return f"there is no such tool: use {', '.join(tool.name for tool in tools)}"
    given = _decoded({k: v for k, v in call.arguments.items() if v is not None}, schema)
    if not (error := mismatch({**schema, "additionalProperties": False}, given)):
        return ToolCall(call.name, given)
    place = ".".join(map(str, [call.name, *error.path]))
    if error.validator == "additionalProperties":
        return f"{place} takes only {', '.join(error.schema.get('properties', {})) or 'nothing'}"
    if error.validator == "required":
        return f"{place}: {error.message}"
    return f"{place} must fit {error.validator} {json.dumps(error.validator_value)[:200]}"


def _decoded(value: Any, schema: Mapping[str, Any]) -> Any:
    """Some servers pass on a nested object, or a number, as a string of JSON."""
    if isinstance(value, str) and schema.get("type", "string") != "string":
        with suppress(TypeError):
            value = parse_object(f'{{"value": {value}}}')["value"]  # type: ignore[index]
    if not isinstance(value, dict):
        return value
    return {k: _decoded(v, schema.get("properties", {}).get(k, {})) for k, v in value.items()}


def _corrected(messages: Sequence[Message], problems: Sequence[str]) -> Sequence[Message]:
    """Add feedback to the last message, since some chat templates need roles to alternate."""
    if not problems:
        return messages
    feedback = f"Your last reply could not be used: {problems[-1]}. Make exactly one tool call."
    return [*messages[:-1], replace(messages[-1], text=f"{messages[-1].text}\n\n{feedback}")]


def _without_tools(messages: Sequence[Message], tools: Sequence[Tool]) -> list[Message]:
    """Rewrite the chat with its tools and calls as text. The first message is the system's."""
    listed = "\n".join(
        f"- {tool.name}: {tool.description} {json.dumps(tool.parameters.get('properties', {}))}"
        for tool in tools
    )
    how = f"Your tools, with their arguments:\n{listed}\nCall one with JSON alone: {_JSON_FORM}"
    plain = [Message("system", f"{messages[0].text}\n\n{how}")]
    for message in messages[1:]:
        if message.call:
            plain.append(Message("assistant", json.dumps({"call": vars(message.call)})))
        else:
            plain.append(replace(message, role="user") if message.role == "tool" else message)
    return plain


def _call_schema(tools: Sequence[Tool]) -> dict[str, Any]:
    """Return the schema of a call. Servers need an object at the root, so `anyOf` is nested."""
    calls = []
    for tool in tools:
        name = {"type": "string", "enum": [tool.name]}
        calls.append(object_schema({"name": name, "arguments": _bounded(tool.parameters)}))
    return object_schema({"call": {"anyOf": calls}})


def _bounded(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Limit each string's length, or a small model writes on until the token limit."""
    properties = dict(parameters.get("properties", {}))
    for name, schema in properties.items():
        if schema.get("type") == "string" and "enum" not in schema:
            properties[name] = {"maxLength": _LONGEST_TEXT, **schema}
    return {"type": "object", **parameters, "properties": properties, "additionalProperties": False}


def mismatch(schema: Mapping[str, Any], given: Any) -> Any:
    """Return the error that best says why a value does not fit a schema, if it does not."""
    from jsonschema import Draft202012Validator, exceptions  # it is slow to import

    return exceptions.best_match(Draft202012Validator(schema).iter_errors(given))


def object_schema(required: Mapping[str, Any], **optional: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {**required, **optional},
        "required": list(required),
        "additionalProperties": False,
    }


def _from_json(reply: Reply) -> Reply:
    if reply.problem:
        return reply
    document = parse_object(reply.text) or {}
    match document.get("call", document):
        case {"name": str(name), "arguments": dict(arguments)}:
            return Reply(call=ToolCall(name, arguments))
        case {"name": str(name), "arguments": str(text)} if inner := parse_object(text):
            return Reply(call=ToolCall(name, inner))
        case _:
            return Reply(problem=f"the reply is not JSON of the form {_JSON_FORM}")
