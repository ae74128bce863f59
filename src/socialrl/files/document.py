"""Parsed data that remembers where it came from, so that errors read `file:line: field: cause`."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from socialrl.files.errors import InputError

MOST_DEPTH = 64
"""The most levels of nesting in YAML, JSON or XML."""
_MOST_REPORTED = 5

Key = str | int
Model = TypeVar("Model", bound=BaseModel)

# pydantic's own messages for these name Python types, which users need not know.
_CAUSES = {
    "model_type": "should be a set of `name: value` fields",
    "model_attributes_type": "should be a set of `name: value` fields",
    "dict_type": "should be a set of `name: value` fields",
    "list_type": "should be a list",
    "tuple_type": "should be a list",
    "string_type": "should be text",
    "int_parsing": "should be a whole number",
    "bool_parsing": "should be true or false",
    "date_from_datetime_parsing": "should be a date such as 2026-02-20",
}


@dataclass(frozen=True, slots=True)
class Lines:
    """The line on which a value starts, if known, and the same for each of its parts."""

    start: int | None = None
    parts: Mapping[Key, "Lines"] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    path: Path
    data: Any
    lines: Lines = field(default_factory=Lines)
    place: tuple[Key, ...] = ()
    """The keys that lead from the top of the file to this data."""

    def part(self, key: Key) -> "Document":
        return Document(self.path, self.data[key], self._lines_at([key]), (*self.place, key))

    def error(self, cause: str, *keys: Key) -> InputError:
        """Return an error about this data, or about the part of it that `keys` lead to."""
        line = self._lines_at(keys).start
        steps = (f"[{key}]" if isinstance(key, int) else f".{key}" for key in (*self.place, *keys))
        name = "".join(steps).removeprefix(".")
        file = str(self.path) if line is None else f"{self.path}:{line}"
        return InputError(": ".join(filter(None, [file, name, cause])))

    def validate(self, model: type[Model]) -> Model:
        """Return the data as a pydantic model, or raise an `InputError` that lists the failures."""
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            failures = _root_failures(error.errors(include_url=False))
            report = [str(self.error(_cause(f), *self._keys(f))) for f in failures[:_MOST_REPORTED]]
            if len(failures) > _MOST_REPORTED:
                report.append(f"and {len(failures) - _MOST_REPORTED:,} more")
            raise InputError("\n".join(report)) from error

    def _lines_at(self, keys: Sequence[Key]) -> Lines:
        lines = self.lines
        for key in keys:
            lines = lines.parts.get(key) or Lines(lines.start)
        return lines

    def _keys(self, failure: ErrorDetails) -> list[Key]:
        """Return a failure's location, without the names that pydantic adds for union members."""
        keys, data = [], self.data
        missing = failure["loc"][-1:] if failure["type"] == "missing" else ()
        for key in failure["loc"][: len(failure["loc"]) - len(missing)]:
            present = range(len(data)) if isinstance(data, list) else data
            if isinstance(present, range | dict) and key in present:
                keys.append(key)
                data = data[key]
        return [*keys, *missing]


def _root_failures(failures: list[ErrorDetails]) -> list[ErrorDetails]:
    """Drop the misleading `too_short` that pydantic adds to a list whose items fail."""
    parents = {f["loc"][:depth] for f in failures for depth in range(len(f["loc"]))}
    return [f for f in failures if f["type"] != "too_short" or f["loc"] not in parents]


def _cause(failure: ErrorDetails) -> str:
    kind, given = failure["type"], failure["input"]
    if kind == "missing":
        return "is missing"
    if kind == "extra_forbidden":
        return "is not a known field"
    if kind == "value_error":
        return failure["msg"].removeprefix("Value error, ")
    cause = _CAUSES.get(kind, failure["msg"].removeprefix("Input "))
    if isinstance(given, dict | list):
        return cause
    return f"{cause}, not {'empty' if given is None else reprlib.repr(given)}"
