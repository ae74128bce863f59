"""Honest proofs verify, and nothing else does."""

import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import skip_without_extra

skip_without_extra("nacl", "receipts")

from socialrl.dealfile import parse_deal
from socialrl.receipts import curve
from socialrl.receipts.formats import Proof
from socialrl.receipts.mandate import Mandate, mandate_of
from socialrl.receipts.prover import hide, prove, prove_unchecked
from socialrl.receipts.ranges import Opening, ProofError, Range, check_ranges, prove_ranges
from socialrl.receipts.signing import new_key, sign
from socialrl.receipts.statement import VALUE_BOUND
from socialrl.receipts.verifier import verify

TRANSCRIPT = bytes(range(32))
# A point of order 8, whose multiples are the whole torsion subgroup.
TORSION = bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")
cents = st.integers(1, 10**13).map(lambda count: Fraction(count, 100))


def quick(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def typed(amount):
    return f"{float(amount):.2f}"


def deal_text(limit, rate="-1", extra="0", low=0):
    return f"""
issues:
  price: {{min: {low}, max: 1e12, me: {rate}, them: 1}}
  warranty: {{options: {{none: {{me: 0}}, long: {{me: {extra}}}}}}}
walk_away: {{me: {{price: {limit}, warranty: none}}, them: {{worth: 0}}}}
"""


def mandate_in(text):
    deal = parse_deal(text)
    return mandate_of(deal.me, deal.space)


def committed(text):
    return hide(mandate_in(text), "", text)


def terms(price, warranty="none"):
    return {"price": float(price), "warranty": warranty}


@pytest.fixture(scope="module")
def secret():
    return committed(deal_text(8500, extra=300))


@pytest.fixture(scope="module")
def receipt(secret):
    return prove(secret, json.dumps(terms(8400)), TRANSCRIPT)


@quick(8)
@given(limit=cents, extra=st.integers(0, 10**6), is_buyer=st.booleans())
def test_terms_on_the_limit_prove_and_a_cent_past_it_cannot(limit, extra, is_buyer):
    worse = 1 if is_buyer else -1
    secret = committed(deal_text(typed(limit), -worse, typed(Fraction(extra, 100))))
    edge = limit + worse * Fraction(extra, 100)
    verify(prove(secret, json.dumps(terms(edge, "long"))), secret.commitment)
    past = terms(edge + Fraction(worse, 100), "long")
    with pytest.raises(ProofError, match="past the limit"):
        prove(secret, json.dumps(past))
    with pytest.raises(ProofError):
        verify(prove_unchecked(secret, past), secret.commitment)


@quick(100)
@given(
    limit=st.integers(-(10**7), 10**7).map(lambda count: Fraction(count, 100)),
    rate=st.sampled_from(["0.1", "-0.7", "1 / 3", "-1 / 250", "0.0007", "-12"]),
)
def test_float_noise_does_not_move_the_limit(limit, rate):
    mandate = mandate_in(deal_text(typed(limit), rate, extra="0.1 * 3", low=-100000))
    assert not mandate.is_rounded
    assert mandate.amounts["price"] * limit == mandate.reservation


@quick(100)
@given(limit=st.integers(-(10**6), 10**6), rate=st.sampled_from(["sqrt(2)", "-1 / 1.07 ** 9"]))
def test_worths_that_do_not_fit_are_rounded_against_the_prover(limit, rate):
    mandate = mandate_in(deal_text(limit, rate, extra="sqrt(3)", low=-(10**6)))
    rate, cent = mandate.amounts["price"], Fraction(1, 100)
    better = 1 if rate > 0 else -1
    assert mandate.is_rounded
    assert rate * (limit - better * cent / 1000) < mandate.reservation
    assert rate * (limit + better * 2 * cent) >= mandate.reservation


@pytest.mark.parametrize(
    ("limit", "rate", "extra"),
    [(250_000, "-1 / 1.07 ** 3", 0), (900_000_000, -1, "1000 / 1.07 ** 3")],
)
def test_a_discounted_worth_does_not_move_the_limit_of_a_price(limit, rate, extra):
    secret = committed(deal_text(limit, rate, extra))
    verify(prove(secret, json.dumps(terms(limit))), secret.commitment)
    with pytest.raises(ProofError):
        verify(prove_unchecked(secret, terms(limit + 0.01)), secret.commitment)


def two_amounts(rate):
    return f"""
issues:
  price: {{min: 0, max: 1e9, me: -1, them: 1}}
  units: {{min: 0, max: 1e9, me: {rate}, them: -1}}
walk_away: {{me: {{worth: 0}}, them: {{worth: 0}}}}
"""


def test_terms_on_the_limit_prove_where_floats_put_them_past_it():
    secret = committed(two_amounts(1.15))
    verify(prove(secret, '{"price": 115000000, "units": 100000000}'), secret.commitment)


def test_a_rounded_rate_does_not_help_an_amount_below_its_range():
    secret = committed(two_amounts("sqrt(2)").replace("me: {worth: 0}", "me: {worth: -1e12}"))
    # 10^12 / √2 is 707,106,781,186.55.
    with pytest.raises(ProofError, match="past the limit"):
        prove(secret, '{"price": 0, "units": -707106781190}')


@pytest.mark.parametrize(("rate", "limit", "price"), [(-1, 0, 0), (1, 0, 0), (0, 0, 5)])
def test_zeros_prove(rate, limit, price):
    secret = committed(deal_text(limit, rate, extra=1))
    verify(prove(secret, json.dumps(terms(price))), secret.commitment)


@quick(12)
@given(price=st.integers(1, 10**6), warranty=st.sampled_from(["none", "long", "other"]))
def test_a_changed_term_is_rejected_even_if_it_is_better(secret, receipt, price, warranty):
    changed = terms(price / 100, warranty)
    if changed != receipt.terms:
        with pytest.raises(ProofError):
            verify(receipt.model_copy(update={"terms": changed}), secret.commitment)


def test_a_term_that_is_worth_nothing_is_bound_too():
    secret = committed(deal_text(1, rate=0, extra=1))
    receipt = prove(secret, json.dumps(terms(5)))
    with pytest.raises(ProofError):
        verify(receipt.model_copy(update={"terms": terms(6)}), secret.commitment)


@quick(5)
@given(other=st.none() | st.binary(min_size=32, max_size=32))
def test_a_changed_transcript_is_rejected(secret, receipt, other):
    with pytest.raises(ProofError, match="has been changed"):
        verify(receipt.model_copy(update={"transcript_sha256": other}), secret.commitment)
    with pytest.raises(ProofError, match="another transcript"):
        verify(receipt, secret.commitment, transcript=other or bytes(32))


@quick(25)
@given(st.data())
def test_any_flipped_bit_of_the_proof_is_rejected(secret, receipt, data):
    parts = [bytearray(part) for part in (receipt.proof.challenge, *receipt.proof.ranges)]
    part = parts[data.draw(st.integers(0, len(parts) - 1))]
    part[data.draw(st.integers(0, len(part) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    proof = Proof(challenge=bytes(parts[0]), ranges=list(map(bytes, parts[1:])))
    with pytest.raises(ProofError):
        verify(receipt.model_copy(update={"proof": proof}), secret.commitment)


@quick(6)
@given(st.sampled_from(["afresh", "unit", "unused option"]))
def test_a_replay_against_another_commitment_is_rejected(secret, receipt, change):
    options = {"warranty": secret.commitment.options["warranty"] | {"long": curve.pedersen(1, 2)}}
    other = {
        "afresh": committed(secret.deal).commitment,
        "unit": secret.commitment.model_copy(update={"unit": "yen"}),
        "unused option": secret.commitment.model_copy(update={"options": options}),
    }[change]
    with pytest.raises(ProofError, match="another commitment"):
        verify(receipt, other)
    with pytest.raises(ProofError):
        verify(receipt.model_copy(update={"commitment": other.fingerprint}), other)


def test_a_committed_value_that_makes_the_sum_wrap_is_rejected():
    # Twice this rate is 1 in the group, so only its own range proof stands in the way.
    half = (curve.ORDER + 1) // 2
    secret = hide(Mandate({"price": half}, {}, 0, False, False), "", "")
    with pytest.raises(ProofError, match="not about these terms"):
        verify(prove_unchecked(secret, {"price": 2}), secret.commitment)


@pytest.mark.parametrize("rate", [-VALUE_BOUND, VALUE_BOUND - 1])
def test_the_largest_values_and_amounts_prove(rate):
    secret = hide(Mandate({"a": rate, "b": 0}, {}, -VALUE_BOUND, False, False), "", "")
    amounts = {"a": 9_999_999_999_999 * (1 if rate > 0 else -1), "b": 1e-12}
    verify(prove_unchecked(secret, amounts), secret.commitment)


@pytest.mark.parametrize("value", range(-2, 10))
def test_a_range_proof_holds_for_exactly_its_range(value):
    ranges = [Range(curve.pedersen(value, 0), bits=3)]
    proofs = prove_ranges(b"statement", ranges, [Opening(value, 0)])
    if 0 <= value < 8:
        check_ranges(b"statement", ranges, proofs)
    else:
        with pytest.raises(ProofError):
            check_ranges(b"statement", ranges, proofs)


def test_a_digit_that_is_no_bit_is_rejected():
    # The second commitment is moved to hold 9, and the first bit's with it.
    honest = prove_ranges(b"", [Range(curve.pedersen(7, 5), 3)], [Opening(7, 5)])
    moved = curve.plus(honest.ranges[0][:32], curve.pedersen(2, 0)) + honest.ranges[0][32:]
    with pytest.raises(ProofError, match="has been changed"):
        check_ranges(b"", [Range(curve.pedersen(9, 5), 3)], honest._replace(ranges=[moved]))


def test_points_outside_the_subgroup_and_unreduced_scalars_are_rejected():
    ranges = [Range(curve.pedersen(1, 5), 2)]
    proofs = prove_ranges(b"", ranges, [Opening(1, 5)])
    (proof,), point = proofs.ranges, proofs.ranges[0][:32]
    for _ in range(7):
        point = curve.plus(point, TORSION)
        with pytest.raises(ProofError, match="not in the group"):
            check_ranges(b"", ranges, proofs._replace(ranges=[point + proof[32:]]))
    assert curve.plus(point, TORSION) == proof[:32]
    alias = (curve.decode_scalar(proof[64:96]) + curve.ORDER).to_bytes(32, "little")
    with pytest.raises(ProofError, match="not reduced"):
        check_ranges(b"", ranges, proofs._replace(ranges=[proof[:64] + alias + proof[96:]]))


def test_a_signature_holds_only_for_its_role_and_its_terms(secret, receipt):
    mine, theirs = new_key(), new_key()
    signed = sign(sign(receipt, mine, "principal"), theirs, "counterpart")
    verify(signed, secret.commitment, signers=[mine.public, theirs.public])
    with pytest.raises(ProofError, match="has not signed"):
        verify(receipt, secret.commitment, signers=[theirs.public])
    swapped = {"principal": signed.signatures["counterpart"]}
    other = prove(secret, json.dumps(terms(8000)), TRANSCRIPT)
    for forged, signatures in ((receipt, swapped), (other, signed.signatures)):
        with pytest.raises(ProofError, match="signature"):
            verify(forged.model_copy(update={"signatures": signatures}), secret.commitment)
