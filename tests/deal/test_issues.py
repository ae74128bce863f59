import math

import numpy as np
import pytest

from socialrl.deal import NamedIssue, NumericIssue, Space
from socialrl.files import InputError

SPACE = Space(
    (
        NumericIssue("rate", 0.1, 0.3, 0.1),
        NumericIssue("days", 2, 6, 2, whole=True),
        NamedIssue("colour", ("red", "blue")),
    )
)
OUTCOME = {"rate": 0.2, "days": 4, "colour": "blue"}


def test_the_grid_lists_each_outcome_once_on_exact_steps():
    outcomes = [tuple(SPACE.decode(point).values()) for point in SPACE.grid()]
    assert SPACE.size == 18
    assert outcomes == [
        (r, d, c) for r in (0.1, 0.2, 0.3) for d in (2, 4, 6) for c in ("red", "blue")
    ]


def test_samples_cover_the_grid_and_nothing_else():
    samples = SPACE.sample(np.random.default_rng(0), 500)
    assert set(map(tuple, samples)) == set(map(tuple, SPACE.grid()))


@pytest.mark.parametrize("rate", [0.2, 0.123456, 7])
def test_an_amount_is_kept_wherever_it_lies(rate):
    outcome = OUTCOME | {"rate": rate}
    assert SPACE.decode(SPACE.encode(outcome)) == outcome


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rate": "0.2"}, "rate must be a number"),
        ({"rate": True}, "rate must be a number"),
        ({"rate": math.nan}, "rate must lie within"),
        ({"days": 3}, "cannot be 3"),
        ({"days": 8}, "cannot be 8"),
        ({"colour": "green"}, "must be one of red, blue"),
        ({"size": 1}, "must settle rate, days, colour"),
    ],
)
def test_an_impossible_offer_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        SPACE.encode(OUTCOME | change)
