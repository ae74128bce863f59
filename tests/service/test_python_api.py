import subprocess
import sys

import pytest

import socialrl
from socialrl import ME, THEM, InputError, Talk, advise, parse_deal

from service_support import CAR, JOB, example_output

EVERYTHING = """
import sys, socialrl
assert "numpy" not in sys.modules
from socialrl import *
deal = parse_deal(sys.argv[1])
plan(deal), advise(deal), Guard(deal).check(Talk(ME, {"price": 9000}))
print(*sorted({"jax", "optax", "torch", "fastapi", "mcp"} & set(sys.modules)), end="")
"""


def test_planning_advising_and_guarding_import_no_jax_and_no_server():
    done = subprocess.run([sys.executable, "-c", EVERYTHING, CAR], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr


def test_a_misspelt_name_is_an_attribute_error():
    assert dir(socialrl) == sorted(socialrl.__all__)
    with pytest.raises(AttributeError, match="gaurd"):
        socialrl.gaurd  # noqa: B018


def test_talks_as_arguments_give_the_advice_that_they_give_in_the_file():
    first = "{salary: 160000, vacation days: 20, remote: none}"
    written = (
        f"{JOB}talks:\n- them: {first}\n- me: {{salary: 200000}}\n- them: {{salary: 175000}}\n"
    )
    whole, begun = parse_deal(written), parse_deal(f"{JOB}talks:\n- them: {first}\n")
    since = [Talk(ME, {"salary": 200_000}), Talk(THEM, {"salary": 175_000})]
    assert advise(begun, talks=since) == advise(whole) != advise(begun)


@pytest.mark.parametrize(
    ("talk", "cause"),
    [(Talk(2, {"price": 7000}), "ME or THEM"), (Talk(ME, {"cost": 7000}), "cost|price")],
)
def test_a_bad_turn_is_named(talk, cause):
    with pytest.raises(InputError, match=rf"talks\[1\]: .*({cause})"):
        advise(parse_deal(CAR), talks=[Talk(THEM), talk])


def test_the_example_counters_and_blocks():
    advice, verdict = example_output("with_python").splitlines()
    assert advice.startswith("counter {'price': ")
    assert verdict.startswith("block {'price': ")
