import pytest

from socialrl.receipts.prover import commit, prove, prove_unchecked
from socialrl.receipts.ranges import ProofError
from socialrl.receipts.verifier import verify

DEAL = """\
issues:
  price: {min: 100, max: 900, me: -1, them: 1}
  start: {min: 2027-03-01, max: 2027-04-15, me: -33.3, them: 10}
walk_away:
  me: {price: 500, start: 2027-03-21}
  them: {worth: 300}
"""


def test_a_date_at_the_limit_proves_and_the_next_day_does_not(tmp_path):
    (tmp_path / "deal.yaml").write_text(DEAL)
    secret, mandate = commit(tmp_path / "deal.yaml")
    assert not mandate.is_rounded
    receipt = prove(secret, '{"price": 500, "start": "21 March 2027"}')
    assert receipt.terms == {"price": 500, "start": "2027-03-21"}
    verify(receipt, secret.commitment)
    with pytest.raises(ProofError, match="past the limit"):
        prove(secret, '{"price": 500, "start": "2027-03-22"}')
    late = prove_unchecked(secret, {"price": 500, "start": "2027-03-22"})
    with pytest.raises(ProofError):
        verify(late, secret.commitment)
