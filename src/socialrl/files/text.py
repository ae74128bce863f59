"""Text as people save it: plain or gzipped, in the encodings and line endings of common editors."""

import codecs
import gzip
import io
import zlib
from contextlib import suppress
from itertools import islice
from pathlib import Path

from socialrl.files.errors import InputError

MIB = 2**20
MOST_BYTES = 64 * MIB

_MOST_LISTED = 5_000
_GZIP_MAGIC = b"\x1f\x8b"
# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if it is gzipped, whatever its name."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        hint = _namesake(path) if isinstance(error, FileNotFoundError) else ""
        raise InputError(f"{path}: cannot be read: {error.strerror}{hint}") from error
    if len(content) > MOST_BYTES:
        raise InputError(f"{path}: is larger than the limit of {MOST_BYTES // MIB} MiB")
    return _gunzip(content, path) if content.startswith(_GZIP_MAGIC) else content


def read_text(path: Path) -> str:
    """A file's text, with every line ending in a plain newline."""
    return decode_text(read_bytes(path), path)


def decode_text(content: bytes, path: Path) -> str:
    try:
        text = _decode(content)
    except UnicodeDecodeError as error:
        cause = f"is not UTF-8, UTF-16 or Windows-1252 text (see byte {error.start:,})"
        raise InputError(f"{path}: {cause}") from error
    if "\0" in text:
        raise InputError(f"{path}: is a binary file, not text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _namesake(path: Path) -> str:
    """File managers hide endings, and Notepad saves `deal.yaml` as `deal.yaml.txt`."""
    meant = {path.name.casefold(), path.stem.casefold()}
    with suppress(OSError):
        for each in sorted(islice(path.parent.iterdir(), _MOST_LISTED)):
            if each.stem.casefold() in meant and each.is_file():
                return f"; did you mean {each}?"
    return ""


def _gunzip(packed: bytes, path: Path) -> bytes:
    try:
        with gzip.open(io.BytesIO(packed)) as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: is a damaged or incomplete gzip file: {error}") from error
    if len(content) > MOST_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {MOST_BYTES // MIB} MiB")
    return content


def _decode(content: bytes) -> str:
    for marks, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(marks):
            return content.decode(encoding)
    # Without a mark, UTF-16 shows by the zero half of its first character.
    if content[:2].count(0) == 1:
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode("cp1252")
