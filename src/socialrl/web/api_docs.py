"""The API's reference page, drawn from its OpenAPI document."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from socialrl.web.pages import page

Schema = dict[str, Any]
_WIDEST = 90
router = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class Field:
    name: str
    kind: list[tuple[str, bool]]
    """The words for its type, and whether each names a shape."""
    required: bool
    description: str


@router.get("/docs")
def reference(request: Request) -> HTMLResponse:
    document = request.app.openapi()
    shapes: dict[str, Schema] = {}
    named = document["components"]["schemas"]
    operations = []
    for path, methods in document["paths"].items():
        if path.startswith("/api/"):
            post = methods["post"]
            body = post["requestBody"]["content"]["application/json"]
            result = post["responses"]["200"]["content"]["application/json"]["schema"]
            drawn = {
                "path": path,
                "fields": _fields(body["schema"], named, shapes),
                "example": _laid_out(body["example"]),
                "result": _kind(result, named, shapes),
            }
            operations.append(post | drawn)
    tables: dict[str, list[Field]] = {}
    while unlisted := [name for name in shapes if name not in tables]:
        tables |= {name: _fields(shapes[name], named, shapes) for name in unlisted}
    return page(
        request, "api.html", title="JSON API", operations=operations, shapes=shapes, tables=tables
    )


def _fields(schema: Schema, named: Schema, shapes: dict[str, Schema]) -> list[Field]:
    required = schema.get("required", ())
    return [
        Field(name, _kind(part, named, shapes), name in required, part.get("description", ""))
        for name, part in schema["properties"].items()
    ]


def _kind(schema: Schema, named: Schema, shapes: dict[str, Schema]) -> list[tuple[str, bool]]:
    """Notes in `shapes` each one that it meets."""

    def words(part: Schema) -> Iterator[str]:
        part = named[part["$ref"].rpartition("/")[2]] if "$ref" in part else part
        if "properties" in part:
            shapes.setdefault(part["title"], part)
            yield f"<{part['title']}>"
        elif "anyOf" in part:
            yield from (word for member in part["anyOf"] for word in words(member))
        elif "enum" in part:
            yield from map(json.dumps, part["enum"])
        elif part.get("type") == "array":
            yield f"list of {' or '.join(words(part.get('items') or part['prefixItems'][0]))}"
        else:
            yield from part["type"] if isinstance(part["type"], list) else [part["type"]]

    pieces = re.split("[<>]", " or ".join(dict.fromkeys(words(schema))))
    return [(piece, index % 2 == 1) for index, piece in enumerate(pieces)]


def _laid_out(data: object, indent: str = "") -> str:
    """JSON with each part on one line where it fits."""
    flat, deeper = json.dumps(data, ensure_ascii=False), f"{indent}  "
    if len(flat) <= _WIDEST or not isinstance(data, dict):
        return flat
    lines = (f"{deeper}{json.dumps(key)}: {_laid_out(part, deeper)}" for key, part in data.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
