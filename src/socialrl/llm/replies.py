"""Turn a model's output into a `Reply`, removing its reasoning."""

import json
import math
import re
from collections.abc import Sequence
from typing import Any

from socialrl.llm.chat import Reply, ToolCall

_TAG = r"(?:think|thinking|thought|reasoning)"
_OPEN = re.compile(rf"<{_TAG}>|\[THINK\]|<\|channel\|>analysis", re.I)
_CLOSE = re.compile(rf"</{_TAG}>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.I)


def make_reply(text: str, calls: Sequence[tuple[str, object]]) -> Reply:
    """Each call is a tool's name and its arguments, parsed or as JSON text."""
    text = without_reasoning(text)
    if len(calls) > 1:
        return Reply(text, problem=f"the reply held {len(calls)} tool calls, not one")
    if not calls:
        return Reply(text)
    name, given = calls[0]
    arguments = parse_object(given if isinstance(given, str) else json.dumps(given or {}))
    if arguments is None:
        return Reply(text, problem="the call's arguments are not a valid JSON object")
    return Reply(text, ToolCall(without_reasoning(name), arguments))


def without_reasoning(text: str) -> str:
    """Remove reasoning, which may hold secrets. Its opening or closing tag may be missing."""
    after = _CLOSE.split(text)[-1]
    return _OPEN.split(after)[0].strip().encode(errors="replace").decode()


def parse_object(text: str) -> dict[str, Any] | None:
    """Parse a text that is one JSON object, perhaps fenced or quoted, less any reasoning."""
    bare = text.strip().removeprefix("```json").strip("`") or "{}"
    try:
        document = json.loads(bare)
        document = _cleaned(json.loads(document) if isinstance(document, str) else document)
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def _cleaned(value: object) -> object:
    if isinstance(value, dict):
        return {_cleaned(name): _cleaned(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("JSON has no such number")
    return without_reasoning(value) if isinstance(value, str) else value
