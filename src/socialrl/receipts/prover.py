"""Commit to a mandate before talks, and prove afterwards that the terms kept it."""

from pathlib import Path

from socialrl.deal import NumericIssue, Space
from socialrl.dealfile import Deal, GroupDeal
from socialrl.dealfile.groups import deal_or_group_from
from socialrl.files import InputError, parse_yaml, read_text
from socialrl.files.errors import errors_at
from socialrl.receipts.curve import Point, decode_scalar, encode_scalar, pedersen, random_scalar
from socialrl.receipts.formats import Commitment, Hidden, Proof, Receipt, Secret, Terms
from socialrl.receipts.mandate import Mandate, mandate_of
from socialrl.receipts.ranges import Opening, ProofError, prove_ranges
from socialrl.receipts.statement import VALUE_BOUND, ranges_for, statement_of, weights_for
from socialrl.receipts.terms import read_terms


def commit(path: Path) -> tuple[Secret, Mandate]:
    """Commit to my side of a deal file. The secret holds the commitment to publish."""
    text = read_text(path)
    deal = _deal_in(text, path)
    with errors_at(path):
        mandate = mandate_of(deal.me, deal.space)
    return hide(mandate, deal.unit, text), mandate


def hide(mandate: Mandate, unit: str, deal: str) -> Secret:
    openings = {}

    def hidden(value: int) -> Point:
        blinding = random_scalar()
        point = pedersen(value, blinding)
        openings[point.hex()] = Hidden(value=value, blinding=encode_scalar(blinding))
        return point

    commitment = Commitment(
        unit=unit,
        amounts={issue: hidden(rate) for issue, rate in mandate.amounts.items()},
        options={
            issue: {option: hidden(worth) for option, worth in worths.items()}
            for issue, worths in mandate.options.items()
        },
        reservation=hidden(mandate.reservation),
    )
    return Secret(commitment=commitment, openings=openings, deal=deal)


def prove(secret: Secret, typed: str, transcript: bytes | None = None) -> Receipt:
    """Prove the terms, given as JSON or YAML. Raise `ProofError` if they break the mandate."""
    deal = _deal_in(secret.deal, Path("the secret's deal"))
    terms = read_terms(typed, deal.space)
    worth = float(deal.me.utility(deal.space.encode(terms)))
    if worth == float("-inf"):
        raise ProofError("these terms break a must-have")
    # Otherwise only the integers decide, as float error can put terms at the limit past it.
    is_overvalued = _is_past_allowance(terms, deal.space) and not deal.me.tolerates(worth)
    if _openings(secret, terms)[-1].value < 0 or is_overvalued:
        raise ProofError("these terms are past the limit")
    return prove_unchecked(secret, terms, transcript)


def prove_unchecked(secret: Secret, terms: Terms, transcript: bytes | None = None) -> Receipt:
    """Make a receipt without checking the terms. If they are past the limit, it won't verify."""
    fingerprint = secret.commitment.fingerprint
    challenge, ranges = prove_ranges(
        statement_of(terms, fingerprint, transcript),
        ranges_for(weights_for(terms, secret.commitment)),
        _openings(secret, terms),
    )
    proof = Proof(challenge=challenge, ranges=ranges)
    return Receipt(terms=terms, commitment=fingerprint, transcript_sha256=transcript, proof=proof)


def _openings(secret: Secret, terms: Terms) -> list[Opening]:
    """Return the openings in the order of `ranges_for`."""
    openings, surplus = [], Opening(0, 0)
    for point, weight in weights_for(terms, secret.commitment):
        hidden = secret.openings.get(point.hex())
        if hidden is None or pedersen(hidden.value, decode_scalar(hidden.blinding)) != point:
            raise InputError("the secret is damaged: it does not open its own commitment")
        value, blinding = hidden.value, decode_scalar(hidden.blinding)
        openings.append(Opening(value + VALUE_BOUND, blinding))
        surplus = Opening(surplus.value + weight * value, surplus.blinding + weight * blinding)
    return [*openings, surplus]


def _is_past_allowance(terms: Terms, space: Space) -> bool:
    """Check for a negative amount below its issue's range, where rounding is not offset."""
    amounts = (issue for issue in space.issues if isinstance(issue, NumericIssue))
    return any(issue.encode(terms[issue.name]) < min(issue.low, 0) for issue in amounts)


def _deal_in(text: str, path: Path) -> Deal | GroupDeal:
    return deal_or_group_from(parse_yaml(text, path))
