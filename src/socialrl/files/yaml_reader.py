"""Read YAML, keeping every scalar as it was typed.

YAML's own guesses turn `10:30` into 630, `no` into false and `8.500` into 8.5. Here every scalar
is text (or None, if it is empty, `~` or `null`), and the schema says what the text means.

The data is built from the safe C parser's events, without recursion. PyYAML's C composer recurses,
and overflows the stack on deep nesting before any limit could be checked.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from socialrl.files.document import MOST_DEPTH, Document, Key, Lines
from socialrl.files.errors import InputError
from socialrl.files.text import MIB, read_text

MOST_CHARACTERS = 16 * MIB
MOST_VALUES = 500_000
"""Both limits count what an alias stands for, each time that it is used."""

_CUT_DATE = re.compile(
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.? )?"
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\.? \d\d?(?:st|nd|rd|th)?, 20\d\d"
)
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_PLAIN_TAGS = {None, "!"} | {
    f"tag:yaml.org,2002:{name}"
    for name in ("str", "int", "float", "bool", "null", "timestamp", "seq", "map")
}
_MERGE = "<<"
_THOUSANDS = re.compile(r"\D*\d{1,3},\d{3}(?!\d)")
# Pasting leaves these behind, and YAML would misread them or give an unclear error.
_PASTED = (
    (yaml.reader.Reader.NON_PRINTABLE, "remove the control character from this line"),
    (re.compile(r"\A\s*```"), "remove the ``` lines around the content"),
    (
        re.compile(r"^(?: *\xa0[ \xa0]*(?:- |\w+:)|[ -]*\w+:\xa0| *-\xa0\w+:)", re.MULTILINE),
        "replace the no-break spaces with ordinary ones",
    ),
)


def read_yaml(path: Path) -> Document:
    return parse_yaml(read_text(path), path)


def parse_yaml(text: str, path: Path) -> Document:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{path}: is larger than the limit for YAML, {MOST_CHARACTERS // MIB} MiB")
    for pattern, remedy in _PASTED:
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"{path}:{line}: {remedy}")
    builder = _Builder(path)
    try:
        for event in yaml.parse(text, _LOADER):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, path) from error
    return builder.document()


@dataclass(slots=True)
class _Node:
    data: Any
    line: int
    parts: dict[Key, Lines] = field(default_factory=dict)
    may_be_year: bool = False
    """It is in brackets, and neither it nor the scalar before it is quoted."""
    values: int = 1
    characters: int = 0
    depth: int = 0


@dataclass(slots=True)
class _Collection:
    """A list or mapping that is still being read."""

    node: _Node
    anchor: str | None
    in_brackets: bool
    key: _Node | None = None
    """The key that awaits its value."""
    previous: Any = None
    """The event of the last scalar."""
    tight_pair: str = ""
    """The last pair of values with digits on both sides of their comma, such as `12,50`."""
    spaced: bool = False
    """Whether any comma so far was followed by a space."""


class _Builder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._open: list[_Collection] = []
        self._anchors: dict[str, _Node] = {}
        self._root: _Node | None = None
        self._line = 1
        self._values = self._characters = 0

    def document(self) -> Document:
        if self._root is None:
            raise InputError(f"{self._path}: is empty")
        return Document(self._path, self._root.data, Lines(self._root.line, self._root.parts))

    def take(self, event: Any) -> None:
        self._line = event.start_mark.line + 1
        if getattr(event, "tag", None) not in _PLAIN_TAGS:
            raise self._error(f"the tag {event.tag} is not allowed; quote text that starts with !")
        if isinstance(event, yaml.ScalarEvent):
            self._take_scalar(event)
        elif isinstance(event, yaml.AliasEvent):
            self._take_alias(event.anchor)
        elif isinstance(event, yaml.CollectionStartEvent):
            empty: object = {} if isinstance(event, yaml.MappingStartEvent) else []
            node = _Node(empty, self._line, depth=1)
            self._count(node)
            self._open.append(_Collection(node, event.anchor, bool(event.flow_style)))
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = self._open.pop()
            self._merge(closed.node)
            self._place(closed.node, closed.anchor)

    def _take_scalar(self, event: Any) -> None:
        bare = not event.style and not (event.tag or "").endswith(":str")
        data = None if bare and event.value in _NULLS else event.value
        node = _Node(data, self._line, characters=len(event.value))
        self._count(node)
        if self._open and self._open[-1].in_brackets:
            before = self._open[-1].previous
            node.may_be_year = before is not None and not (before.style or event.style)
            self._refuse_split_number(self._open[-1], event)
        self._place(node, event.anchor)

    def _take_alias(self, anchor: str | None) -> None:
        if anchor not in self._anchors:
            raise self._error(f"*{anchor} names no finished anchor; quote text that starts with *")
        self._count(self._anchors[anchor])
        self._place(self._anchors[anchor], None)

    def _count(self, node: _Node) -> None:
        self._values += node.values
        self._characters += node.characters
        if len(self._open) + node.depth > MOST_DEPTH:
            raise self._error(f"is nested deeper than the limit of {MOST_DEPTH} levels")
        if self._values > MOST_VALUES or self._characters > MOST_CHARACTERS:
            raise self._error(
                f"passes the limit of {MOST_VALUES:,} values or {MOST_CHARACTERS // MIB} MiB "
                "of text, with aliases expanded"
            )

    def _place(self, node: _Node, anchor: str | None) -> None:
        if anchor is not None:
            self._anchors[anchor] = node
        if not self._open:
            self._place_root(node)
            return
        collection = self._open[-1]
        parent = collection.node
        parent.values += node.values
        parent.characters += node.characters
        parent.depth = max(parent.depth, node.depth + 1)
        if isinstance(parent.data, list):
            if _join_year(parent.data, node):
                return
            parent.parts[len(parent.data)] = Lines(node.line, node.parts)
            parent.data.append(node.data)
        elif collection.key is None:
            self._check_key(node, parent)
            collection.key = node
        elif node.data is None and _join_year(parent.data, collection.key):
            collection.key = None
        else:
            parent.parts[collection.key.data] = Lines(collection.key.line, node.parts)
            parent.data[collection.key.data] = node.data
            collection.key = None

    def _place_root(self, node: _Node) -> None:
        if node.data is None:  # a stray `---`
            return
        if self._root is not None:
            raise self._error("a second document starts here: keep one in each file", node.line)
        self._root = node

    def _check_key(self, key: _Node, mapping: _Node) -> None:
        if not isinstance(key.data, str):
            raise self._error("a key must be text", key.line)
        if key.data in mapping.data:
            first = mapping.parts[key.data].start
            raise self._error(f"{key.data}: is given twice, first on line {first}")

    def _merge(self, node: _Node) -> None:
        """Fill in the fields that `<<: *defaults` brings."""
        if _MERGE not in node.parts:
            return
        merged, line = node.data.pop(_MERGE), node.parts.pop(_MERGE).start
        for defaults in merged if isinstance(merged, list) else [merged]:
            if not isinstance(defaults, dict):
                raise self._error("<< can merge only `name: value` fields", line)
            for key, value in defaults.items():
                node.data.setdefault(key, value)

    def _refuse_split_number(self, collection: _Collection, event: Any) -> None:
        """In brackets a comma ends a value, so `[7,000]` and `{low: 12,50}` would be cut in two."""
        before, collection.previous = collection.previous, event
        if before is None or before.style or event.style:
            return
        thousands = None
        if event.start_mark.index - before.end_mark.index > 1:
            collection.spaced = True
        elif before.value[-1:].isdigit() and event.value[:1].isdigit():
            collection.tight_pair = f"{before.value},{event.value}"
            thousands = _THOUSANDS.match(collection.tight_pair)
        if (pair := collection.tight_pair) and (thousands or collection.spaced):
            raise self._error(
                f'{pair} inside brackets could be one number or two: write "{pair}" in quotes '
                "for one, or put a space after the comma for two"
            )

    def _error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self._path}:{line or self._line}: {cause}")


def _join_year(values: Any, year: _Node) -> bool:
    """Mend `March 1, 2027`, which a comma in brackets cut in two."""
    if not values or not year.may_be_year:
        return False
    last = -1 if isinstance(values, list) else next(reversed(values))
    if isinstance(values[last], str) and _CUT_DATE.fullmatch(day := f"{values[last]}, {year.data}"):
        values[last] = day
        return True
    return False


def _syntax_error(error: yaml.MarkedYAMLError, text: str, path: Path) -> InputError:
    line = error.problem_mark.line if error.problem_mark else 0
    cause = f"is not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line != line:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    if any(re.match(r" *\t", typed) for typed in text.split("\n")[line : line + 1]):
        cause += "; indent with spaces, not tabs"
    elif "mapping values are not allowed" in cause:
        cause += "; check the indentation, and quote text that holds a colon"
    return InputError(f"{path}:{line + 1}: {cause}")
