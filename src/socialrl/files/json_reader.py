"""Read JSON and JSON Lines."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, NoReturn

from socialrl.files.document import MOST_DEPTH, Document, Key, Lines
from socialrl.files.errors import InputError
from socialrl.files.text import read_text

_TOO_DEEP = f"is nested deeper than the limit of {MOST_DEPTH} levels"
_SPACE = re.compile(r"\s*")
# Escaped backslashes and whole pairs are matched too, so they are not taken for lone surrogates.
_SURROGATE = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(?P<half>ud[89a-f][\da-f]{2}))", re.I)


def read_json(path: Path) -> Document:
    """Read a file that holds exactly one JSON value."""
    values = parse_json_values(read_text(path), path)
    if len(values.data) > 1:
        raise InputError(f"{path}:{values.lines.parts[1].start}: expected only one JSON value")
    return Document(path, values.data[0])


def read_json_lines(path: Path) -> list[Document]:
    """Read each record of a JSON Lines file, skipping blank lines."""
    values = parse_json_values(read_text(path), path)
    return [Document(path, data, values.lines.parts[i]) for i, data in enumerate(values.data)]


def parse_json_values(text: str, path: Path) -> Document:
    """Return a list of the values in a text: one for JSON, or one per line for JSON Lines."""
    # A message cut off within an emoji leaves a lone surrogate, which cannot be encoded.
    text = _SURROGATE.sub(lambda escape: r"\ufffd" if escape["half"] else escape[0], text)
    decoder = json.JSONDecoder(object_pairs_hook=_unique_keys, parse_constant=_refuse_constant)
    values: list[Any] = []
    lines: dict[Key, Lines] = {}
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = decoder.raw_decode(text, start)
            _check_depth(value)
        except json.JSONDecodeError as error:
            cause = f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
            raise InputError(f"{path}:{error.lineno}: {cause}") from error
        except RecursionError:
            raise InputError(f"{path}:{line}: {_TOO_DEEP}") from None
        except ValueError as error:
            raise InputError(f"{path}:{line}: the JSON that starts here {error}") from error
        lines[len(values)] = Lines(line)
        values.append(value)
    if not values:
        raise InputError(f"{path}: is empty")
    return Document(path, values, Lines(parts=lines))


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"gives the key {key!r} twice in one object")
    return mapping


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"holds {name}, which is not a number")


def _check_depth(value: object) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MOST_DEPTH):
        if not level:
            return
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [part for parts in members for part in parts if isinstance(part, dict | list)]
    if level:
        raise ValueError(_TOO_DEEP)
