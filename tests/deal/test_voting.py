from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from socialrl.deal import ABSTAIN, AGAINST, FOR, MAJORITY, UNANIMITY, Voting, analyze
from socialrl.deal.voting import Electorate, carries
from socialrl.files import InputError
from socialrl.language.voting import describe_voting

from support import committee

BALLOTS = {"+": FOR, "-": AGAINST, "0": ABSTAIN}
COUNCIL = Voting(2 / 3, weights=(4, 3, 2, 1), quorum=0.6, vetoes=(3,))


@pytest.mark.parametrize(
    ("voting", "ballots", "carried"),
    [
        (UNANIMITY, "+++", True),
        (UNANIMITY, "++0", False),
        (MAJORITY, "++-", True),
        (MAJORITY, "++--", False),
        (MAJORITY, "+00", False),
        (Voting(0.5, (0.1, 0.2, 0.3)), "++-", False),
        (Voting(0.5, (10**12 + 1, 10**12 - 1, 1)), "+--", True),
        (COUNCIL, "+0-0", True),  # just two thirds, of just a quorum
        (COUNCIL, "+00+", False),  # nobody is against, but too few vote
        (COUNCIL, "+-+0", True),
        (COUNCIL, "+--+", False),
        (COUNCIL, "+++-", False),  # the veto
    ],
)
def test_known_votes(voting, ballots, carried):
    assert voting.carries([BALLOTS[ballot] for ballot in ballots]) == carried


def counted_by_hand(weights, threshold, quorum, veto, ballots):
    yes, no = (sum(np.array(weights)[np.equal(ballots, b)].tolist()) for b in (FOR, AGAINST))
    counted = yes + no if quorum else sum(weights)
    enough = 2 * yes > counted and yes >= threshold * counted
    return enough and counted >= quorum * sum(weights) and ballots[veto] != AGAINST


def test_numpy_and_jax_agree_with_exact_arithmetic():
    import jax

    rng, ballots = np.random.default_rng(0), np.array(list(product((-1, 0, 1), repeat=5)))
    for _ in range(30):
        weights, veto = rng.integers(1, 7, 5).tolist(), int(rng.integers(5))
        threshold, quorum = Fraction(rng.integers(6, 13), 12), Fraction(rng.integers(6), 5)
        voting = Voting(float(threshold), tuple(weights), float(quorum), (veto,))
        expected = [counted_by_hand(weights, threshold, quorum, veto, row) for row in ballots]
        assert voting.carries(ballots).tolist() == expected
        electorate = Electorate(*map(jax.numpy.asarray, voting.electorate(5)))
        assert jax.jit(carries)(electorate, ballots).tolist() == expected


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"threshold": 0.4}, "threshold must be"),
        ({"quorum": float("nan")}, "quorum must be"),
        ({"weights": (1, 0, 1)}, "positive"),
        ({"weights": (1, 2)}, "committee: 3 parties need 3 weights"),
        ({"vetoes": (3,)}, "committee: vetoes must name seats"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(rule, cause):
    with pytest.raises(InputError, match=cause):
        committee(3, voting=Voting(**rule))


def test_the_zone_holds_what_enough_parties_could_accept():
    assert analyze(committee(3, reservation=0.4)).zone == 0
    assert analyze(committee(3, reservation=0.4, voting=MAJORITY)).zone == 3
    assert analyze(committee(3, reservation=0.4, voting=Voting(0.5, vetoes=(0,)))).zone == 2


def test_a_rule_in_words():
    assert describe_voting(COUNCIL, "ABCD") == (
        "Votes held: A 4, B 3, C 2, D 1. An offer passes with at least 2/3 of the votes cast, "
        "counting those of the party that made it. At least 60% of all votes must be cast; "
        "abstaining casts none. A vote against by D defeats any offer. An offer that passes "
        "binds every party, however it voted."
    )
    assert "when 3 parties agree" in describe_voting(MAJORITY, "ABCD")
