import numpy as np
import pytest

from socialrl import parse_group, plan, read_group
from socialrl.planner.groups.outcomes import neighbours, outcomes

from group_support import PROJECT, TREASURY, dollar, dollar_text


def shares(terms):
    return sorted(terms.values(), reverse=True)


def rounds(round):
    yield round
    for result in round.answers:
        if result.next:
            yield from rounds(result.next)


@pytest.mark.parametrize(
    ("others", "voting", "best"),
    [
        ("A, B", "majority", [90, 10, 0]),
        ("A, B", "unanimity", [80, 10, 10]),
        ("A, B, C, D, E, F, G, H, I", "majority", [50, 10, 10, 10, 10, 10, 0, 0, 0, 0]),
    ],
)
def test_a_last_proposal_buys_just_the_votes_that_it_needs(others, voting, best):
    found = plan(dollar(others, voting=voting))
    assert shares(found.opening[0]) == best
    assert (found.deal_probability, found.expected_gain) == (1, best[0])
    paid = [name for name, share in found.opening[0].items() if share]
    assert [f"to {name}" for name in found.proposals[0].coalitions[0].members] == paid
    assert [f"to {v.party}" for v in found.proposals[0].voters if v.pivotal == 1] == paid


def test_one_proposal_to_two_uniform_limits_has_its_known_answer():
    # The most of (100 − 2x)(x / 100)² is 100 / 27, at x = 100 / 3.
    found = plan(dollar(theirs="[0, 100]", voting="unanimity"))
    assert found.zone_probability == pytest.approx(0.5, abs=0.03)
    assert found.expected_gain == pytest.approx(100 / 27, rel=0.1)
    assert shares(found.opening[0]) == pytest.approx([33, 33, 33], abs=7)
    terms, (_, a, b) = found.opening[0], found.proposals[0].voters
    assert (a.support, b.support) == pytest.approx((terms["to A"] / 100, terms["to B"] / 100))
    assert a.pivotal == b.support
    assert a.blocks == pytest.approx(b.support * (1 - a.support), abs=0.02)


def test_a_majority_passes_its_own_deal_over_my_head():
    found = plan(dollar(mine=20, extra="opens: A"))
    assert (found.outvoted_probability, found.exposure) == (1, 1)
    assert found.expected_gain == found.outvoted_gain == -20
    [threat] = found.threats
    assert (threat.proposer, threat.backers) == ("A", ("A", "B"))
    assert threat.package.terms == {"to me": 0, "to A": 90, "to B": 10}
    assert "unlikely to come" in found.notes[0]


def test_a_veto_rules_out_being_outvoted():
    text = dollar_text(mine=20, extra="opens: A").replace(
        "[me, A, B]", "{me: {veto: yes}, A: {}, B: {}}"
    )
    found = plan(parse_group(text))
    assert (found.outvoted_probability, found.exposure, found.threats) == (0, 0, ())
    assert [party.veto for party in found.power] == [True, False, False]


@pytest.mark.parametrize(
    ("breakdown", "offered", "action", "gain"),
    [(0, 50, "reject", 90), (0, 90, "accept", 90), (0.5, 50, "accept", 50)],
)
def test_a_vote_is_weighed_against_my_own_turn_to_come(breakdown, offered, action, gain):
    talks = f"talks:\n  - B: {{to me: {offered}, to A: 0, to B: {100 - offered}}}\n    against: A"
    found = plan(dollar(rounds=2, extra=f"breakdown: {breakdown}\n{talks}"))
    assert found.advice.action == action
    assert found.expected_gain == pytest.approx(gain)


def test_votes_so_far_narrow_the_guesses():
    talks = """talks:
  - D: {to me: 0, to A: 20, to B: 40, to C: 40, to D: 0}
    for: A
    against: [me, B, C]
"""
    text = dollar_text("A, B, C, D", theirs="[0, 80]", rounds=2, extra=talks)
    found = plan(parse_group(text.replace("  them:", "  D: {worth: 0}\n  them:")))
    assert found.opening[0] == {"to me": 80, "to A": 20, "to B": 0, "to C": 0, "to D": 0}
    assert (found.deal_probability, found.notes) == (1, ())


def test_a_vote_that_the_guesses_rule_out_widens_them():
    talks = "talks:\n  - B: {to me: 0, to A: 95, to B: 5}\n    against: [me, A]"
    found = plan(dollar(rounds=2, extra=talks))
    assert [note.split()[0] for note in found.notes] == ["A", "B"]
    assert found.opening[0] == {"to me": 95, "to A": 0, "to B": 5}


def test_a_quorum_is_met_only_when_enough_turn_out():
    text = dollar_text(theirs=0, voting="{quorum: 100%}").replace(
        "[me, A, B]", "{me: {}, A: {turnout: 50%}, B: {turnout: 80%}}"
    )
    assert plan(parse_group(text)).deal_probability == pytest.approx(0.4, abs=0.03)


def test_where_no_deal_can_pay_there_is_no_opening():
    found = plan(dollar(theirs=60, mine=50, rounds=3))
    assert (found.zone_probability, found.deal_probability, found.opening) == (0, 0, ())
    assert found.advice.action == "reject"


def test_a_broken_must_have_counts_as_a_loss():
    found = plan(dollar(mine=20, extra="opens: A\nmust_have: {to B: {max: 5}}"))
    assert found.threats[0].package.gain == -np.inf
    assert found.expected_gain == -20
    assert "must-have" in found.notes[-1]


@pytest.mark.parametrize("path", [TREASURY, PROJECT])
def test_the_tree_adds_up_and_a_seed_repeats(path):
    group = read_group(path)
    found = plan(group, seed=3)
    assert found == plan(group, seed=3)
    for round in rounds(found.tree):
        assert sum(result.probability for result in round.answers) == pytest.approx(1)
        gain = sum(result.probability * result.expected_gain for result in round.answers)
        assert gain == pytest.approx(round.expected_gain)
        assert round.package is None or round.package.gain >= 0
    assert found.proposals[0].expected_gain == pytest.approx(found.expected_gain)
    assert found.outvoted_probability <= found.exposure


@pytest.mark.parametrize(("most", "count"), [(10_000, 715), (100, 100)])
def test_every_package_spends_the_budget_within_its_shares_limits(most, count):
    group, rng = read_group(TREASURY), np.random.default_rng(0)
    points, complete = outcomes(group.space, group.budget, rng, most)
    assert (len(points), complete) == (count, count < most)  # nine lots among five shares
    for batch in (points, neighbours(group.space, group.budget, points, rng)):
        assert (batch.sum(axis=1) == 1_000_000).all()
        assert (batch >= [0, 0, 0, 0, 100_000]).all()
