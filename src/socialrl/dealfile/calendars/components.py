"""Split an iCalendar file into components that keep their line numbers.

`icalendar` reads the values. It is not given the whole file, since it reports no line numbers,
parses years of events that cannot matter, and keeps a file's own time zones for the next file.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from socialrl.files import InputError
from socialrl.files.text import MIB, MOST_BYTES, decode_text

MOST_LINES = 2_000_000
_DEEPEST = 8
_NAME = re.compile(r"[A-Za-z0-9-]+(?=[;:])")
_SPLIT_CHARACTER = re.compile(rb"(\r?\n[ \t])([\x80-\xbf]{1,3})")
_PARAMETERS = re.compile(r'(?:[^":]+|"[^"]*")*+:')


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    """The unfolded line, without the property's name."""
    name: str
    source: str
    number: int

    @property
    def value(self) -> str:
        head = _PARAMETERS.match(self.text)
        return self.text[head.end() :].strip() if head else ""

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.source}:{self.number}: {self.name}: {cause}")


@dataclass(slots=True)
class Component:
    begin: Line
    kind: str
    lines: dict[str, list[Line]] = field(default_factory=dict)
    parts: list["Component"] = field(default_factory=list)

    def all(self, name: str) -> list[Line]:
        return [line for line in self.lines.get(name, ()) if line.value]

    def value(self, name: str) -> str:
        return self.lines[name][0].value if name in self.lines else ""


def read_calendars(content: str | bytes, source: str) -> list[Component]:
    """Read each VCALENDAR in the text, and skip anything between them."""
    text = content if isinstance(content, str) else decode_calendar(content, source)
    calendars: list[Component] = []
    opened: list[Component] = []
    for line in _lines(text, source):
        if line.name == "BEGIN" and (opened or line.value.upper() == "VCALENDAR"):
            if len(opened) == _DEEPEST:
                raise line.error(f"is nested deeper than the limit of {_DEEPEST} levels")
            component = Component(line, line.value.upper())
            (opened[-1].parts if opened else calendars).append(component)
            opened.append(component)
        elif opened and line.name == "END":
            if line.value.upper() != opened[-1].kind:
                raise _unfinished(opened[-1])
            opened.pop()
        elif opened:
            opened[-1].lines.setdefault(line.name, []).append(line)
        elif line.name == "BEGIN" and line.value.upper() == "VEVENT":
            raise line.error("this event stands outside BEGIN:VCALENDAR and END:VCALENDAR")
    if opened:
        raise _unfinished(opened[-1])
    if not calendars:
        raise InputError(f"{source}: has no line BEGIN:VCALENDAR; export the calendar as .ics")
    return calendars


def decode_calendar(content: bytes, source: str) -> str:
    """Some programs fold a line in the middle of a character, which must be joined to be read."""
    if content.startswith(b"PK\3\4"):
        raise InputError(f"{source}: is a zip archive; unpack it, and give the .ics files inside")
    with suppress(UnicodeDecodeError):
        fixed = _SPLIT_CHARACTER.sub(rb"\2\1", content)
        fixed.decode("utf-8")  # in any other encoding, these bytes are whole characters
        content = fixed
    return decode_text(content, Path(source))


def _unfinished(component: Component) -> InputError:
    return component.begin.error(f"{component.kind[:40]} has no END; export the calendar again")


def _lines(text: str, source: str) -> Iterator[Line]:
    if len(text) > MOST_BYTES or max(text.count("\n"), text.count("\r")) > MOST_LINES:
        raise InputError(
            f"{source}: is larger than the limit of {MOST_BYTES // MIB} MiB or {MOST_LINES:,} "
            "lines; export fewer years"
        )
    rows = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    pieces, first = [""], 0
    for number, row in enumerate([*rows, "."], 1):
        if row.startswith((" ", "\t")):
            pieces.append(row[1:])
        elif row:
            whole = "".join(pieces).strip()
            if name := _NAME.match(whole):
                yield Line(whole[name.end() :], name[0].upper(), source, first)
            pieces, first = [row], number
