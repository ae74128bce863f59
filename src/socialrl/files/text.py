"""Read text files, plain or gzipped, in the encodings and line endings of common editors."""

import gzip
import io
import json
import logging
import zlib
from contextlib import suppress
from itertools import islice
from pathlib import Path

from socialrl.files.errors import InputError

MIB = 2**20
MOST_BYTES = 64 * MIB

_MOST_LISTED = 5_000
_GZIP_MAGIC = b"\x1f\x8b"

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # we report its failures


def read_bytes(path: Path) -> bytes:
    """Return a file's content, unpacked if it is gzipped, whatever its name."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        hint = _did_you_mean(path) if isinstance(error, FileNotFoundError) else ""
        raise InputError(f"{path}: cannot be read: {error.strerror}{hint}") from error
    if len(content) > MOST_BYTES:
        raise InputError(f"{path}: is larger than the limit of {MOST_BYTES // MIB} MiB")
    return _gunzip(content, path) if content.startswith(_GZIP_MAGIC) else content


def read_text(path: Path) -> str:
    """Return a file's text, with every line ending in a plain newline."""
    return decode_text(read_bytes(path), path)


def decode_text(content: bytes, path: Path) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, and end every line in a plain newline."""
    from bs4 import UnicodeDammit  # slow to import

    # These are tried in order. Statistical detectors misread short files, even among few choices.
    encodings = [json.detect_encoding(content), "cp1252"]
    decoded = UnicodeDammit(content, user_encodings=encodings)
    text, marked = decoded.unicode_markup or "", decoded.detector.sniffed_encoding
    guessed = decoded.original_encoding not in ([marked] if marked else encodings)
    if text and (guessed or decoded.contains_replacement_characters):
        raise InputError(f"{path}: is not UTF-8, UTF-16 or Windows-1252 text")
    if "\0" in text:
        raise InputError(f"{path}: is a binary file, not text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _did_you_mean(path: Path) -> str:
    """Suggest a similar file, since Notepad saves `deal.yaml` as `deal.yaml.txt`."""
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
