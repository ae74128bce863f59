"""`socialrl receipt`"""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli.commands import new_app
from socialrl.cli.output import Terminal, say
from socialrl.files import InputError

if TYPE_CHECKING:
    from socialrl.receipts.formats import Receipt

ReceiptFile = Annotated[
    Path, typer.Argument(metavar="receipt", help="The file from `receipt prove`.")
]


class Party(StrEnum):
    PRINCIPAL = "principal"
    COUNTERPART = "counterpart"


def commit(
    screen: Terminal,
    deal: Annotated[Path, typer.Argument(help="A deal file. Only your own side is used.")],
    out: Annotated[
        Path | None,
        typer.Option(
            help="The commitment, to publish before talks.", show_default="DEAL-commitment.json"
        ),
    ] = None,
    secret: Annotated[
        Path | None,
        typer.Option(
            help="The secret that `prove` needs. It is never replaced.",
            show_default="DEAL-secret.json",
        ),
    ] = None,
) -> None:
    """Commit to what each term is worth to you, and to your walk-away point."""
    from socialrl.receipts import prover
    from socialrl.receipts.formats import save

    out = out or Path(f"{deal.stem}-commitment.json")
    secret = secret or Path(f"{deal.stem}-secret.json")
    if os.path.realpath(out) == os.path.realpath(secret):
        raise InputError("--out and --secret must be two files")
    kept, mandate = prover.commit(deal)
    save(secret, kept)
    try:
        save(out, kept.commitment)
    except InputError:
        secret.unlink()  # it is new, and would stand in the way of another try
        raise
    fingerprint = kept.commitment.fingerprint.hex()
    say(screen, f"Publish {out} before talks begin. Its fingerprint is {fingerprint}.")
    say(screen, f"It shows the names of the issues and options. Keep {secret} to yourself.")
    if mandate.is_rounded:
        say(screen, "The worths were rounded against you: terms close to the limit may not prove.")
    if mandate.has_must_haves:
        say(
            screen, "`prove` refuses terms that break a must-have, but no receipt proves them kept."
        )
    say(screen, f'After talks: socialrl receipt prove --secret "{secret}" --terms "NAME=VALUE, …"')
    screen.json({"commitment": out, "secret": secret, "fingerprint": fingerprint})


def prove(
    screen: Terminal,
    secret: Annotated[Path, typer.Option(help="The secret file from `receipt commit`.")],
    terms: Annotated[str, typer.Option(help='The agreed terms, as "price=8200, years=2" or JSON.')],
    out: Annotated[
        Path | None, typer.Option(help="The receipt to write.", show_default="DEAL-receipt.json")
    ] = None,
    transcript: Annotated[Path | None, typer.Option(help="A file to tie the receipt to.")] = None,
) -> None:
    """Prove that the terms are within your limit. Exits 1 if they are not."""
    from socialrl.receipts import prover
    from socialrl.receipts.formats import Secret, load, save
    from socialrl.receipts.ranges import ProofError

    try:
        receipt = prover.prove(load(secret, Secret), _as_mapping(terms), _digest(transcript))
    except ProofError as error:
        raise _failure(screen, "No receipt was made", "proved", error) from None
    out = out or Path(f"{secret.stem.removesuffix('secret').rstrip('-')}-receipt.json".lstrip("-"))
    save(out, receipt)
    wrote = f"Wrote {out}. Anyone who has the commitment can verify it, for these terms:"
    for line in (wrote, *_terms(receipt)):
        say(screen, line)
    screen.json({"proved": True, "receipt": out, "terms": receipt.terms})


def verify(
    screen: Terminal,
    path: ReceiptFile,
    commitment: Annotated[Path, typer.Option(help="The commitment published before talks.")],
    transcript: Annotated[Path | None, typer.Option(help="A file that it must be tied to.")] = None,
    signer: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="A public key that must have signed.")
    ] = None,
) -> None:
    """Check a receipt. Exits 0 if the proof holds, and 1 if not."""
    from socialrl.receipts import verifier
    from socialrl.receipts.formats import Commitment, Receipt, load
    from socialrl.receipts.ranges import ProofError

    receipt, published = load(path, Receipt), load(commitment, Commitment)
    signers = [_public_key(typed) for typed in signer or ()]
    try:
        verifier.verify(receipt, published, transcript=_digest(transcript), signers=signers)
    except ProofError as error:
        raise _failure(screen, "NOT proved", "valid", error) from None
    for line in _in_words(receipt, transcript):
        say(screen, line)
    shown = receipt.model_dump(include={"terms", "commitment", "transcript_sha256"})
    keys = {role: signed.key.hex() for role, signed in receipt.signatures.items()}
    screen.json({"valid": True, **shown, "signers": keys})


def keygen(
    screen: Terminal,
    out: Annotated[Path, typer.Option(help="The private key. It is never replaced.")],
) -> None:
    """Make an Ed25519 key to sign receipts with."""
    from socialrl.receipts.formats import save
    from socialrl.receipts.signing import new_key

    save(out, key := new_key())
    say(screen, f"Keep {out} to yourself. Your public key is {key.public.hex()}")
    screen.json({"key": out, "public_key": key.public.hex()})


def sign(
    screen: Terminal,
    path: ReceiptFile,
    key: Annotated[Path, typer.Option(help="Your key from `receipt keygen`.")],
    party: Annotated[Party, typer.Option("--as", case_sensitive=False, help="Who you are.")],
) -> None:
    """Add your signature to a receipt, to say that these terms were agreed."""
    from socialrl.receipts import signing
    from socialrl.receipts.formats import Key, Receipt, load, save
    from socialrl.receipts.ranges import ProofError

    try:
        receipt = signing.sign(load(path, Receipt), load(key, Key), party.value)
    except ProofError as error:
        raise InputError(f"{path}: {error}") from None
    save(path, receipt)
    for line in (f"Signed {path} as the {party}, for these terms:", *_terms(receipt)):
        say(screen, line)
    screen.json({"receipt": path, "public_key": receipt.signatures[party.value].key.hex()})


def _as_mapping(terms: str) -> str:
    """Convert `price=8,200, delivery=weekly` to JSON, which is hard to quote in a shell."""
    if not re.match(r"[^{:=]+=", terms):
        return terms
    pairs = (pair.partition("=") for pair in re.split(r"[,;](?=[^,;=]+=)", terms))
    # The text is built by hand, so that a name given twice is refused and not dropped.
    fields = (f"{json.dumps(name.strip())}: {json.dumps(term.strip())}" for name, _, term in pairs)
    return f"{{{', '.join(fields)}}}"


def _in_words(receipt: Receipt, transcript: Path | None) -> Iterator[str]:
    yield "Proved: by the committed valuation, these terms are worth at least the walk-away point."
    yield from _terms(receipt)
    yield f"The commitment's fingerprint is {receipt.commitment.hex()}."
    if transcript:
        yield f"The receipt is bound to {transcript}."
    elif digest := receipt.transcript_sha256:
        yield f"It is bound to a transcript with SHA-256 {digest.hex()}; --transcript checks one."
    for role, signed in receipt.signatures.items():
        yield f"The key {signed.key.hex()} signed as the {role}."
    if not receipt.signatures:
        yield "Nobody has signed it, so it does not show that the terms were agreed."
    yield "Not proved: when the commitment was made, that the deal is good, or any must-have."


def _terms(receipt: Receipt) -> Iterator[str]:
    """Names are quoted, so that one cannot pose as a line of the verdict."""
    for issue, term in receipt.terms.items():
        shown = json.dumps(term, ensure_ascii=False) if isinstance(term, str) else f"{term:,}"
        yield f"  {json.dumps(issue, ensure_ascii=False)}: {shown}"


def _failure(screen: Terminal, verdict: str, key: str, cause: Exception) -> typer.Exit:
    say(screen, f"{verdict}: {' '.join(str(cause).split())}.")
    screen.json({key: False, "reason": str(cause)})
    return typer.Exit(1)


def _digest(path: Path | None) -> bytes | None:
    """Hash the file's raw bytes, so that `sha256sum` gives the same digest."""
    if path is None:
        return None
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error


def _public_key(typed: str) -> bytes:
    if not re.fullmatch("[0-9a-fA-F]{64}", typed.strip()):
        raise InputError("--signer: should be the 64 hexadecimal digits that `keygen` printed")
    return bytes.fromhex(typed)


app = new_app(
    "receipt",
    "Prove that a delegate kept its mandate, without revealing it.",
    commit,
    prove,
    verify,
    keygen,
    sign,
)
