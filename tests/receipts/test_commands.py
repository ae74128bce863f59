import json
import os
import shutil
from pathlib import Path

import pytest

from support import SAMPLES, skip_without_extra, socialrl

skip_without_extra("nacl", "receipts")

EXAMPLES = Path(__file__).parents[2] / "examples" / "deals"
STORED = SAMPLES / "stored" / "receipts-1"
VERIFY = "verify", "receipt.json", "--commitment", "commitment.json"


def receipt(*arguments, status=0):
    return socialrl("receipt", *arguments, status=status)


def commit(deal, status=0, out="new.json", secret="new-secret.json"):
    return receipt("commit", deal, "--out", out, "--secret", secret, status=status)


def prove(terms, status=0, secret="secret.json", out="other.json"):
    return receipt("prove", "--secret", secret, "--terms", terms, "--out", out, status=status)


@pytest.fixture(autouse=True)
def among_stored_files(tmp_path, monkeypatch):
    """Work among stored files of format 1, for the used car, whose limit is 8,500."""
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "files"))


def test_a_stored_receipt_verifies_and_says_what_it_proves():
    key = json.loads(Path("key.json").read_text())["public"]
    done = receipt(*VERIFY, "--transcript", "talks.txt", "--signer", key)
    assert "worth at least the walk-away point" in done.stdout
    assert '"price": 8,200' in done.stdout
    assert f"{key} signed as the principal" in done.stdout


def test_a_stored_secret_and_key_still_prove_and_sign():
    prove('{"price": 8500}')
    Path("other.json").replace("receipt.json")
    receipt("sign", "receipt.json", "--key", "key.json", "--as", "Counterpart")
    result = json.loads(receipt(*VERIFY, "--json").stdout)
    assert (result["terms"], list(result["signers"])) == ({"price": 8500}, ["counterpart"])


def test_a_cent_past_the_limit_exits_1_and_writes_nothing():
    assert "past the limit" in prove('{"price": 8500.01}', status=1).stdout
    assert not Path("other.json").exists()


def test_public_files_hold_no_worth_and_the_secret_is_its_owners_alone():
    commit(EXAMPLES / "job-offer.yaml")
    prove("{Salary: 180k, vacation_days: 15, remote: Full}", secret="new-secret.json")
    receipt("verify", "other.json", "--commitment", "new.json")
    assert set(json.loads(Path("new.json").read_text())["options"]["remote"]) == {
        *("none", "two days", "full")
    }
    assert "172000" not in Path("new.json").read_text()
    assert os.name != "posix" or Path("new-secret.json").stat().st_mode & 0o777 == 0o600


def test_nothing_replaces_a_secret_a_key_or_a_signature():
    before = {path: path.read_bytes() for path in Path().iterdir()}
    car = EXAMPLES / "used-car.yaml"
    commit(car, status=2, out="commitment.json", secret="secret.json")
    commit(car, status=2, out="secret.json")
    commit(car, status=2, out="same.json", secret="./same.json")
    prove('{"price": 8000}', status=2, out="secret.json")
    assert "is signed" in prove('{"price": 8000}', status=2, out="receipt.json").stderr
    receipt("keygen", "--out", "key.json", status=2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("out", [".", "..", "x" * 300])
def test_a_name_that_cannot_be_written_exits_2_and_leaves_no_secret(out):
    assert "cannot be written" in commit(EXAMPLES / "used-car.yaml", status=2, out=out).stderr
    assert not Path("new-secret.json").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe and long paths")
def test_a_pipe_is_left_in_place_and_the_longest_name_is_written():
    os.mkfifo("pipe")
    assert "a pipe" in prove('{"price": 8000}', status=2, out="pipe").stderr
    assert Path("pipe").is_fifo()
    prove('{"price": 8000}', out="x" * 255)


def test_prove_shows_the_terms_as_it_read_them():
    assert '"price": 8.2\n' in prove('{"price": 8.200}').stdout


def test_a_formula_is_refused():
    assert "sum over the terms" in commit(EXAMPLES / "supplier-contract.yaml", status=2).stderr


def test_a_broken_must_have_is_not_proved():
    text = (EXAMPLES / "used-car.yaml").read_text() + "must_have: {price: {max: 8000}}\n"
    Path("deal.yaml").write_text(text)
    assert "no receipt proves them kept" in commit("deal.yaml").stdout
    assert "must-have" in prove('{"price": 8100}', status=1, secret="new-secret.json").stdout


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("{}", "should hold"),
        ('{"prize": 8000}', "did you mean `price`"),
        ("price=8000, price=9000", "twice"),
        ("price=8.500", "ambiguous"),
        ('{"price": true}', "should be one number"),
        ('{"price": "8.500"}', "ambiguous"),
        ('{"price": 8500.000000000001}', "at most 15 digits"),
        ('{"price": -1e400}', "should be a number under"),
    ],
)
def test_unclear_terms_exit_2(terms, cause):
    assert cause in prove(terms, status=2).stderr


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"terms": {"price": 8100}}, 1, "NOT proved"),
        ({"terms": {"price": "8200"}}, 1, "should be a number"),
        ({"terms": {"price": 8200, "gift": 1}}, 1, "exactly price"),
        ({"proof": {"challenge": "00" * 32, "ranges": []}}, 1, "size"),
        ({"terms": {"price": None}}, 2, "terms.price: should be a number"),
        ({"proof": {"challenge": "xyz", "ranges": []}}, 2, "proof.challenge: should be 64 hex"),
        ({"proof": []}, 2, "proof: should be a set"),
        ({"note": "approved"}, 2, "note: is not a known field"),
        ({"version": 2}, 2, "only version 1"),
        ({"format": "socialrl secret"}, 2, "but a socialrl secret"),
    ],
)
def test_a_false_receipt_exits_1_and_a_malformed_one_2(change, status, cause):
    path = Path("receipt.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert cause in receipt(*VERIFY, status=status).output


def test_files_verify_however_they_were_saved_again():
    for path in Path("receipt.json"), Path("commitment.json"):
        data = json.loads(path.read_text())
        path.write_text(json.dumps(data, sort_keys=True).replace(": 8200}", ": 8.2e3}"), "utf-16")
    assert json.loads(receipt(*VERIFY, "--json").stdout)["valid"]


def test_files_are_named_after_the_deal_and_terms_need_no_json():
    Path("pallets.yaml").write_text(
        "issues:\n"
        "  price: {min: 6000, max: 9000, me: -1, them: 1}\n"
        "  payment days: {min: 30, max: 90, me: 5, them: -5}\n"
        "walk_away: {me: {worth: -8000}, them: {worth: 6000}}\n"
    )
    receipt("commit", "pallets.yaml")
    proving = "prove", "--secret", "pallets-secret.json", "--terms"
    receipt(*proving, "price=8,200, payment days=30", status=1)
    receipt(*proving, "price=8,200, Payment days = 60 days")
    files = "pallets-receipt.json", "--commitment", "pallets-commitment.json"
    terms = json.loads(receipt("verify", *files, "--json").stdout)["terms"]
    assert terms == {"price": 8200, "payment days": 60}
