"""Read XML, refusing files that declare entities."""

import io
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from socialrl.files.document import MOST_DEPTH
from socialrl.files.errors import InputError
from socialrl.files.text import MIB, read_text

MOST_CHARACTERS = 4 * MIB


def read_xml(path: Path) -> Element:
    """Return the root element."""
    text = read_text(path)
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{path}: is larger than the limit for XML, {MOST_CHARACTERS // MIB} MiB")
    # XML forbids blank lines before its declaration, but editors leave them.
    trimmed = text.lstrip()
    depth = 0
    try:
        for event, element in iterparse(io.StringIO(trimmed), events=("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > MOST_DEPTH:
                raise InputError(f"{path}: is nested deeper than the limit of {MOST_DEPTH} levels")
            last_closed: Element = element
    except ParseError as error:
        line = error.position[0] + text.count("\n", 0, len(text) - len(trimmed))
        raise InputError(f"{path}:{line}: is not valid XML: {ErrorString(error.code)}") from error
    except DefusedXmlException as error:
        raise InputError(f"{path}: declares XML entities, which are not allowed") from error
    return last_closed
