"""What a receipt claims: a sum of committed values, with public weights, is not negative."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from fractions import Fraction

from socialrl.receipts.curve import Point, pedersen, plus, times, total
from socialrl.receipts.formats import VERSION, Commitment, Terms, canonical
from socialrl.receipts.ranges import ProofError, Range

VALUE_BITS = 48
VALUE_BOUND = 2 ** (VALUE_BITS - 1)
"""A committed value lies in [−bound, bound)."""
# Within these limits, an amount is the same number in every JSON reader.
LARGEST_AMOUNT, MOST_DIGITS, MOST_DECIMALS = 10**13, 15, 12

Weights = list[tuple[Point, int]]


def exact_amount(issue: str, amount: object) -> Fraction:
    """Return the decimal that is written, not the binary fraction nearest to it."""
    if isinstance(amount, int | float) and abs(amount) < LARGEST_AMOUNT:
        exact = Fraction(repr(amount))
        if exact == Fraction(f"{amount:.{MOST_DIGITS}g}") == round(exact, MOST_DECIMALS):
            return exact
    raise ProofError(
        f"{issue} should be a number under {LARGEST_AMOUNT:,}, with at most {MOST_DIGITS} digits "
        f"and {MOST_DECIMALS} decimals"
    )


def statement_of(terms: Terms, fingerprint: bytes, transcript: bytes | None) -> bytes:
    """Return the bytes that the challenge and the signatures cover."""
    exact = {
        issue: ["option", term]
        if isinstance(term, str)
        else ["amount", str(exact_amount(issue, term))]
        for issue, term in terms.items()
    }
    return canonical([VERSION, fingerprint.hex(), exact, transcript and transcript.hex()])


def weights_for(terms: Terms, commitment: Commitment) -> Weights:
    """Return integer weights, by multiplying the inequality by the common denominator."""
    issues = sorted([*commitment.amounts, *commitment.options])
    if sorted(terms) != issues:
        raise ProofError(f"the terms should settle exactly {', '.join(issues)}")
    shares = [_share(issue, terms[issue], commitment) for issue in issues]
    shares.append((commitment.reservation, Fraction(-1)))
    scale = math.lcm(*(share.denominator for _, share in shares))
    return [(point, int(share * scale)) for point, share in shares]


def ranges_for(weights: Weights) -> list[Range]:
    """Return a range for each value used, shifted by the bound, and one for the weighted sum.

    That sum is under 2^140 in size. So a negative one wraps to nearly the group's order, 2^252,
    which is far outside its range.
    """
    shift = pedersen(VALUE_BOUND, 0)
    values = [Range(plus(point, shift), VALUE_BITS) for point, _ in weights]
    largest = VALUE_BOUND * sum(abs(weight) for _, weight in weights)
    surplus = total(times(weight, point) for point, weight in weights)
    return [*values, Range(surplus, largest.bit_length())]


def _day_number(term: object) -> Fraction | None:
    """A date counts as its day number. Only one spelling of each is taken."""
    with suppress(ValueError):
        if isinstance(term, str) and (day := date.fromisoformat(term)).isoformat() == term:
            return Fraction(day.toordinal())
    return None


def _share(issue: str, term: object, commitment: Commitment) -> tuple[Point, Fraction]:
    if issue in commitment.amounts:
        return commitment.amounts[issue], _day_number(term) or exact_amount(issue, term)
    options: Mapping[str, Point] = commitment.options[issue]
    if not isinstance(term, str) or term not in options:
        raise ProofError(f"{issue} has no such option in the commitment")
    return options[term], Fraction(1)
