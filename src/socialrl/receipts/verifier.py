"""Check a receipt from public files alone."""

from collections.abc import Collection

from socialrl.receipts.curve import is_point
from socialrl.receipts.formats import Commitment, Receipt
from socialrl.receipts.ranges import ProofError, RangeProofs, check_ranges
from socialrl.receipts.signing import check_signatures
from socialrl.receipts.statement import ranges_for, statement_of, weights_for


def verify(
    receipt: Receipt,
    commitment: Commitment,
    *,
    transcript: bytes | None = None,
    signers: Collection[bytes] = (),
) -> None:
    """Raise `ProofError` unless the proof holds, binds `transcript` and has all `signers`."""
    if receipt.commitment != commitment.fingerprint:
        raise ProofError("the receipt was made for another commitment")
    if not all(map(is_point, commitment.points)):
        raise ProofError("the commitment holds a point that is not in the group")
    if transcript is not None and transcript != receipt.transcript_sha256:
        which = "another" if receipt.transcript_sha256 else "no"
        raise ProofError(f"the receipt is bound to {which} transcript")
    if absent := set(signers) - {signed.key for signed in receipt.signatures.values()}:
        raise ProofError(f"the key {min(absent).hex()} has not signed it")
    check_ranges(
        statement_of(receipt.terms, receipt.commitment, receipt.transcript_sha256),
        ranges_for(weights_for(receipt.terms, commitment)),
        RangeProofs(receipt.proof.challenge, receipt.proof.ranges),
    )
    check_signatures(receipt)
