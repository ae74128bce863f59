"""The time to prove and to verify a receipt, against libsodium's check of one signature."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from nacl.signing import SigningKey

from socialrl.receipts.formats import save
from socialrl.receipts.prover import commit, prove
from socialrl.receipts.verifier import verify


def deal_and_terms(issues):
    """A price, and for the other issues ten options each."""
    options = {f"option {n}": {"me": 1234.56 * n, "them": -n} for n in range(10)}
    named = {f"issue {n}": {"options": options} for n in range(1, issues)}
    price = {"min": 0, "max": 10**7, "me": -1, "them": 1}
    limits = {"me": {"worth": -(10**6)}, "them": {"worth": 0}}
    terms = {"price": 987_654.32} | dict.fromkeys(named, "option 3")
    return json.dumps({"issues": {"price": price, **named}, "walk_away": limits}), json.dumps(terms)


def cpu_seconds(work, *arguments, clock=time.process_time, repeats=5):
    def once():
        start = clock()
        work(*arguments)
        return clock() - start

    return median(once() for _ in range(repeats))


def children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def command(*arguments):
    line = [sys.executable, "-m", "socialrl", "receipt", *map(str, arguments)]
    subprocess.run(line, check=True, capture_output=True)


def measure(issues, folder, signature):
    text, terms = deal_and_terms(issues)
    deal, kept, public, out = (folder / f"{name}-{issues}" for name in "dkpo")
    deal.write_text(text)
    secret, _ = commit(deal)
    save(kept, secret)
    save(public, secret.commitment)
    steps = {
        "prove": ((prove, secret, terms), ("--secret", kept, "--terms", terms, "--out", out)),
        "verify": (
            (verify, prove(secret, terms), secret.commitment),
            (out, "--commitment", public),
        ),
    }
    for name, (call, flags) in steps.items():
        alone, whole = cpu_seconds(*call), cpu_seconds(command, name, *flags, clock=children)
        print(
            f"{issues:2} issues, {name:6} {alone:.2f} s ({alone / signature:,.0f} signatures), "
            f"{whole:.2f} s as a command, {out.stat().st_size / 1000:.0f} kB"
        )


if __name__ == "__main__":
    key = SigningKey.generate()
    signature = cpu_seconds(key.verify_key.verify, key.sign(b"terms"), repeats=1001)
    with tempfile.TemporaryDirectory() as folder:
        for issues in (1, 10):
            measure(issues, Path(folder), signature)
