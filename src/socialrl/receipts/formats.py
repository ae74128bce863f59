"""The four stored files. Each is one JSON object that says what it is, and its version."""

import hashlib
import json
import re
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, StrictStr

from socialrl.files import InputError, read_json, write_atomically

VERSION = 1
MOST_ISSUES, MOST_OPTIONS = 100, 1000
Role = Literal["principal", "counterpart"]


def _from_hex(size: int | None) -> PlainValidator:
    def read(given: object) -> bytes:
        if isinstance(given, bytes):
            return given
        is_hex = isinstance(given, str) and re.fullmatch("[0-9a-fA-F]+", given)
        if not is_hex or len(str(given)) % 2 or size not in (None, len(str(given)) // 2):
            raise ValueError(f"should be {2 * size if size else 'pairs of'} hexadecimal digits")
        return bytes.fromhex(str(given))

    return PlainValidator(read)


def _term(given: object) -> object:
    if isinstance(given, bool) or not isinstance(given, str | int | float):
        raise ValueError("should be a number, a date or the name of an option")
    return given


_AS_HEX = PlainSerializer(bytes.hex, return_type=str)
Hex = Annotated[bytes, _from_hex(None), _AS_HEX]
Hex32 = Annotated[bytes, _from_hex(32), _AS_HEX]
Hex64 = Annotated[bytes, _from_hex(64), _AS_HEX]
Terms = dict[str, Annotated[str | int | float, PlainValidator(_term)]]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Stored(_Part):
    format: str
    version: int = VERSION


class Commitment(Stored):
    """The public commitment. Each point hides one number of the mandate."""

    format: str = "socialrl commitment"
    unit: StrictStr
    amounts: dict[str, Hex32] = Field(max_length=MOST_ISSUES)
    """For each issue that is an amount, the worth of one unit; for a date, of one day."""
    options: dict[str, Annotated[dict[str, Hex32], Field(max_length=MOST_OPTIONS)]] = Field(
        max_length=MOST_ISSUES
    )
    """For each other issue, the worth of each option."""
    reservation: Hex32

    @property
    def points(self) -> list[bytes]:
        worths = [point for options in self.options.values() for point in options.values()]
        return [*self.amounts.values(), *worths, self.reservation]

    @property
    def fingerprint(self) -> bytes:
        return hashlib.sha256(canonical(self.model_dump())).digest()


class Hidden(_Part):
    value: int
    blinding: Hex32


class Secret(Stored):
    format: str = "socialrl secret"
    commitment: Commitment
    openings: dict[str, Hidden]
    """The opening of each point, keyed by the point in hexadecimal."""
    deal: str
    """The deal file, whose must-haves are checked before a proof is made."""


class Proof(_Part):
    challenge: Hex32
    ranges: list[Hex] = Field(max_length=MOST_ISSUES + 2)


class Signature(_Part):
    key: Hex32
    signature: Hex64


class Receipt(Stored):
    format: str = "socialrl receipt"
    terms: Terms = Field(max_length=MOST_ISSUES)
    commitment: Hex32
    """The commitment's fingerprint."""
    transcript_sha256: Hex32 | None = None
    signatures: dict[Role, Signature] = {}
    proof: Proof


class Key(Stored):
    format: str = "socialrl key"
    public: Hex32
    seed: Hex32


File = TypeVar("File", bound=Stored)


def canonical(data: object) -> bytes:
    """Serialize so that the spacing and key order of a saved file make no difference."""
    return json.dumps(data, sort_keys=True, separators=(",", ":")).encode()


def load(path: Path, kind: type[File]) -> File:
    document, wanted = read_json(path), kind.model_fields["format"].default
    found = document.data.get("format") if isinstance(document.data, dict) else None
    if found != wanted:
        known = [each.model_fields["format"].default for each in Stored.__subclasses__()]
        raise document.error(f"is not a {wanted}" + (f", but a {found}" if found in known else ""))
    version = document.data.get("version")
    if type(version) is not int or version != VERSION:
        raise document.error(f"only version {VERSION} can be read here", "version")
    return document.validate(kind)


def _check_replaceable(path: Path, new: Stored) -> None:
    """Refuse to overwrite a secret, a key, a deal or somebody's signature."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return
        old = load(path, type(new))
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
    except InputError:
        raise InputError(f"{path}: is there and is no {new.format}. Choose another name.") from None
    if (
        isinstance(old, Receipt)
        and isinstance(new, Receipt)
        and set(old.signatures) - set(new.signatures)
    ):
        raise InputError(f"{path}: is signed, and is never replaced. Choose another name.")


def save(path: Path, file: Stored) -> None:
    """Write a file. Secrets and keys are readable only by their owner, and never overwrite."""
    private = isinstance(file, Secret | Key)
    if not private:
        _check_replaceable(path, file)
    content = json.dumps(file.model_dump(), indent=2) + "\n"
    write_atomically(path, content, private=private, replace=not private)
