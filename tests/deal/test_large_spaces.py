"""Past a size, the front is sifted and the zone is counted in blocks. Neither changes a result."""

import numpy as np
import pytest

from socialrl.deal import Linear, NumericIssue, Party, Rules, Scenario, Space, Utility, analyze
from socialrl.deal.analysis import undominated


@pytest.mark.parametrize("conflict", [0, 1, 5])
def test_a_sifted_front_holds_the_first_of_each_undominated_vector(conflict):
    utilities = np.random.default_rng(conflict).integers(40, size=(9000, 2)).astype(float)
    utilities[:, 1] -= conflict * utilities[:, 0]
    distinct, first = np.unique(utilities, axis=0, return_index=True)
    at_least_as_good = (distinct[:, None] <= distinct).all(axis=-1).sum(axis=1)
    assert undominated(utilities).tolist() == first[at_least_as_good == 1][::-1].tolist()


def test_the_zone_is_counted_over_every_block():
    highs = (3, 200, 2, 100)
    space = Space(tuple(NumericIssue(str(n), 1, high) for n, high in enumerate(highs)))
    buyer, seller = (Utility(tuple(Linear(n, sign) for n in range(4))) for sign in (-1, 1))
    parties = Party("buyer", buyer, -60), Party("seller", seller, 20)
    totals = space.grid().sum(axis=1)
    expected = ((totals >= 20) & (totals <= 60)).sum()
    assert analyze(Scenario("", "", space, parties, Rules())).zone == expected
