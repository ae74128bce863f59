"""What every language model looks like from inside socialrl."""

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
    """Never holds the model's reasoning."""
    call: ToolCall | None = None
    problem: str | None = None
    """Why the reply is unusable, where that is the model's own doing: truncation, broken JSON."""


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
        """One call of a tool, or JSON text that should fit the schema, or else free text."""
