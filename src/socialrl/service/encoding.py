"""Converts between JSON and the package's own data."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from socialrl.files import Document, InputError, parse_json_values
from socialrl.files.document import MOST_DEPTH, Key

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

REQUEST = Path("request")
"""Errors name this in place of a file. It is never opened."""


def as_json(result: "DataclassInstance") -> dict[str, Any]:
    return asdict(result, dict_factory=_finite)


def as_document(data: object, *place: Key) -> Document:
    """Return part of a request with every scalar as text, as the YAML reader would."""
    return Document(REQUEST, _as_typed(Document(REQUEST, data, place=place)), place=place)


def parse_request(body: bytes) -> object:
    try:
        values = parse_json_values(body.decode("utf-8-sig"), REQUEST).data
    except UnicodeDecodeError as error:
        raise InputError(f"{REQUEST}: is not UTF-8 text, at byte {error.start:,}") from None
    if len(values) > 1:
        raise InputError(f"{REQUEST}: should be one JSON object, not {len(values):,} values")
    return values[0]


def request_schema(model: type[BaseModel]) -> dict[str, Any]:
    """Return the JSON Schema with its references inlined, as some MCP clients need."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inlined(part: Any) -> Any:
        if isinstance(part, list):
            return [inlined(each) for each in part]
        if not isinstance(part, dict):
            return part
        named = definitions[part["$ref"].rpartition("/")[2]] if "$ref" in part else {}
        return {key: inlined(each) for key, each in (named | part).items() if key != "$ref"}

    return dict(inlined(schema))


def _finite(fields: list[tuple[str, object]]) -> dict[str, object]:
    """An offer that breaks a must-have gains −∞, which JSON can only give as null."""
    return {name: None if value == -math.inf else value for name, value in fields}


def _as_typed(document: Document) -> object:
    data = document.data
    if len(document.place) > MOST_DEPTH:
        raise document.error(f"is nested deeper than the limit of {MOST_DEPTH} levels")
    if isinstance(data, dict):
        return {_encodable(key): _as_typed(document.part(key)) for key in data}
    if isinstance(data, list):
        return [_as_typed(document.part(index)) for index in range(len(data))]
    if isinstance(data, bool):
        return str(data).lower()
    if isinstance(data, float):
        # Typed by a person, 1.125 could mean 1,125. In JSON it cannot.
        typed = repr(data).removesuffix(".0")
        return f"{typed}0" if typed[-4:-3] == "." else typed
    return None if data is None else _encodable(str(data))


def _encodable(text: str) -> str:
    """Replace lone surrogates, which JSON can hold but a UTF-8 response cannot."""
    return text.encode(errors="replace").decode()
