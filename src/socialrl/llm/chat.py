"""The messages, replies and protocol that all language models share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON schema for the arguments."""


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    call: ToolCall | None = None
    """An assistant's call. The "tool" message that follows holds its result."""


@dataclass(frozen=True)
class Reply:
    text: str = ""
    """The reply's text, with any reasoning removed."""
    call: ToolCall | None = None
    problem: str | None = None
    """Why the reply is unusable, if the model is at fault, as with truncation or broken JSON."""


def without_system_role(messages: Sequence[Message]) -> Sequence[Message]:
    """Put the system message at the start of the user's first one."""
    if len(messages) < 2 or messages[0].role != "system":
        return messages
    system, first, *rest = messages
    if first.role != "user":
        return [Message("user", system.text), first, *rest]
    return [Message("user", f"{system.text}\n\n{first.text}"), *rest]


class Model(Protocol):
    def reply(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Tool] = (),
        schema: Mapping[str, Any] | None = None,
        most_tokens: int | None = None,
        seed: int = 0,
    ) -> Reply:
        """Return one tool call if given tools, JSON if given a schema, and otherwise text."""
