"""What a server's error says. It may quote a prompt or a model, so little of it is stored."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from socialrl.llm.credentials import redact

_CODE = re.compile(r"[\w.\[\]-]{1,60}")
_OPENING = re.compile(r"""[^:="`{<\n]{0,160}""")
_QUOTE = re.compile(r"(?<!\w)'")
_ECHOES = ("failed_generation", "flagged_input", "input")


class ErrorBody(NamedTuple):
    message: str
    codes: tuple[str, ...]
    signal: str
    """All of it, less the fields that echo a prompt or a reply."""

    @classmethod
    def of(cls, text: str) -> "ErrorBody":
        error: Any = text
        with suppress(ValueError, RecursionError):
            error = json.loads(text, object_hook=_without_echoes)
        error = error[0] if isinstance(error, list) and error else error  # Gemini
        error = (error.get("error") or error) if isinstance(error, dict) else error
        fields = error if isinstance(error, dict) else {"message": error}
        named = (str(fields.get(name) or "") for name in ("type", "code", "param"))
        message = str(fields.get("message") or fields.get("detail") or "")
        return cls(redact(message), tuple(filter(_CODE.fullmatch, map(redact, named))), str(error))

    @property
    def in_full(self) -> str:
        return " ".join([*self.message.split(), *self.codes])[:500]

    @property
    def in_short(self) -> str:
        """The message up to where a quotation could begin, and the codes."""
        opening = _OPENING.match(_QUOTE.split(self.message)[0])
        return ", ".join(filter(None, [opening[0].strip() if opening else "", *self.codes]))


def _without_echoes(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in _ECHOES}
