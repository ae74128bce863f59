import numpy as np
import pytest

from socialrl.deal import UNANIMITY, Voting
from socialrl.dealfile import draw_scenario, parse_group, read_group
from socialrl.files import InputError

from group_support import PROJECT, TREASURY, dollar_text

PARTIES = "[me, A, B]"


def changed(*pairs, **settings):
    text = dollar_text(**settings)
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return parse_group(text)


def test_the_rule_is_read_from_the_parties_and_the_voting():
    group = read_group(TREASURY)
    assert group.voting == Voting(0.6, (18, 24, 22, 14, 12, 10), 0.5, (1,))
    assert (group.styles[2], group.turnouts[5]) == ("tough", 0.6)
    assert changed(voting="Unanimity").voting == UNANIMITY
    assert changed(voting="{threshold: 2/3}").voting.carries([1, 1, -1])


def test_the_order_round_the_table_is_kept_wherever_i_stand():
    group = changed((PARTIES, "[B, Me, A]"), extra="opens: b")
    assert [group.names[group.proposer(round)] for round in range(4)] == ["B", "me", "A", "B"]


def test_them_is_a_separate_guess_for_each_and_a_let_is_shared():
    assert changed(theirs="[0, 9]").guess_seats.tolist() == [[0, 1, 0], [0, 0, 1]]
    shared = changed(theirs="mood", extra="let: {mood: [0, 9]}")
    assert shared.guess_seats.tolist() == [[0, 1, 1]]


def test_a_proposal_stands_until_the_votes_against_defeat_it():
    talks = "talks:\n  - A: {to me: 0, to A: 50, to B: 50}\n    against: "
    assert changed(extra=talks + "me").standing.noes == {0}
    assert changed(extra=talks + "[me, B]").standing is None
    assert read_group(PROJECT).standing is None


def test_a_drawn_scenario_values_a_split_as_the_file_does():
    limits = ("{B: 1}", "{B: 2, me: 0.5, min: 10, max: 60%}")
    scenario = draw_scenario(changed(limits, extra="must_have: {to B: {max: 50}}"), seed=0)
    assert scenario.space.names == ("to me", "to A")
    splits = np.array([[30.0, 40], [25, 20], [50, 45], [10, 10]])
    out = [-np.inf] * 3
    assert scenario.utilities(splits).tolist() == [[45, 40, 60], [-np.inf, 20, 110], out, out]
    assert scenario.reservations.tolist() == [0, 10, 10]
    assert scenario.rules.voting == Voting(0.5)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (PARTIES, "[me, A]", "1: parties: should list 3 to 10 parties, not 2"),
        (PARTIES, "[C, A, B]", "should list you too"),
        (PARTIES, "[me, A, a]", "listed twice"),
        (PARTIES, "[me, A, them]", "cannot be the name of a party"),
        (PARTIES, "{me: {weight: 2}, A: {}, B: {}}", "is not given for A, B"),
        (PARTIES, "{me: {weight: 2%}, A: {weight: 2}, B: {weight: 2}}", "mixes percentages"),
        (PARTIES, "{me: {weight: 0}, A: {weight: 2}, B: {weight: 2}}", "must be above 0"),
        (PARTIES, "{me: {turnout: 50%}, A: {}, B: {}}", "you always vote"),
        ("voting: majority\n", "", "needs the section `voting:`"),
        ("majority", "majorty", "did you mean `majority`"),
        ("majority", "{threshold: 60}", "should be from 50% to 100%"),
        ("rounds: 1", "rounds: 101", "limit of 100"),
        ("step: 1", "step: 7", "a step that divides 100"),
        ("{A: 1}", "{A: 1, min: 0.5}", "in steps of 1"),
        ("1}\n    to B: {", "1, min: 60}\n    to B: {min: 60, ", "never to the total"),
        ("{A: 1}", "{Al: 1}", "to A.Al: is not known here"),
        ("{A: 1}", "{B: 1}", "no issue is worth anything to `A`"),
        ("  them: {worth: 10}", "  A: {worth: 10}", "walk_away: needs `B:"),
        ("rounds: 1", "talks: [{A: {to me: 1, to A: 1, to B: 1}}]", "add up to 3, not to"),
        ("rounds: 1", "talks: [{A: {to me: 0, to A: 50, to B: 50}, for: B}]", "pass already"),
        ("rounds: 1", "talks: [{A: {to me: 0, to A: 50, to B: 50}, against: A}]", "both for and"),
    ],
)
def test_a_mistake_is_named(old, new, cause):
    with pytest.raises(InputError, match=cause):
        changed((old, new))
