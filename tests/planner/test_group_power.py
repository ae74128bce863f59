from itertools import permutations

import numpy as np
import pytest

from socialrl.deal import AGAINST, FOR, MAJORITY, UNANIMITY, Voting
from socialrl.planner.groups.power import banzhaf, minimal_coalitions, shapley_shubik
from socialrl.planner.groups.tally import Tally


def weighted(quota, *weights):
    return Tally(Voting(quota / sum(weights), weights), len(weights))


@pytest.mark.parametrize(
    ("tally", "swings", "pivots"),
    [
        (weighted(3, 2, 1, 1), [3, 1, 1], [4, 1, 1]),
        (weighted(6, 4, 3, 2, 1), [5, 3, 3, 1], [5, 3, 3, 1]),
        # The Council of the European Economic Community in 1958, in which Luxembourg had no say.
        (weighted(12, 4, 4, 4, 2, 2, 1), [10, 10, 10, 6, 6, 0], [14, 14, 14, 9, 9, 0]),
        # Nassau County's board, the case that Banzhaf brought.
        (weighted(16, 9, 9, 7, 3, 1, 1), [1, 1, 1, 0, 0, 0], [1, 1, 1, 0, 0, 0]),
        (Tally(Voting(0.5, vetoes=(0,)), 3), [3, 1, 1], [4, 1, 1]),
        (Tally(UNANIMITY, 4), [1] * 4, [1] * 4),
    ],
)
def test_the_indices_are_the_textbooks(tally, swings, pivots):
    assert banzhaf(tally) == pytest.approx(np.divide(swings, sum(swings)))
    assert shapley_shubik(tally) == pytest.approx(np.divide(pivots, sum(pivots)))


@pytest.mark.parametrize("seed", range(5))
def test_shapley_shubik_counts_who_tips_each_order_of_voting(seed):
    rng = np.random.default_rng(seed)
    voting = Voting(rng.uniform(0.5, 0.8), tuple(rng.integers(1, 9, 5)), 0.4, (seed,)[: seed % 2])
    tips = np.zeros(5)
    for order in permutations(range(5)):
        ballots = np.where(np.argsort(order) <= np.arange(5)[:, None], FOR, AGAINST)
        tips[order[voting.carries(ballots).argmax()]] += 1
    assert shapley_shubik(Tally(voting, 5)) == pytest.approx(tips / 120)


def test_minimal_coalitions_have_none_to_spare():
    tally = weighted(6, 4, 3, 2, 1)
    assert list(map(tally.seats_in, minimal_coalitions(tally))) == [[0, 1], [0, 2], [1, 2, 3]]
    assert len(minimal_coalitions(Tally(MAJORITY, 10))) == 210  # six of ten


def test_absences_shrink_a_coalition_until_the_quorum_fails():
    tally = Tally(Voting(0.5, quorum=0.6), 5)
    assert minimal_coalitions(tally, present=0b00111) == [0b011, 0b101, 0b110]
    assert minimal_coalitions(tally, present=0b00011) == []
