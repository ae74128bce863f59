"""Whom to win over, how to block a proposal, and how much risk a group plan takes."""

import itertools
import re

import numpy as np
import pytest

from socialrl import parse_group, plan
from socialrl.deal import ABSTAIN, AGAINST, FOR, Voting
from socialrl.planner.groups.blocking import minimal_blocks
from socialrl.planner.groups.tally import Tally
from socialrl.reports.brief import GroupFormatter, group_brief_page

from group_support import DAO, dollar, dollar_text


@pytest.fixture(scope="module")
def dao():
    return plan(parse_group(DAO))


def blocks(voting, turnouts, voted=0):
    """Seat 1 proposes. Each block is keyed by its seats, as digits."""
    tally = Tally(voting, len(turnouts))
    return {
        "".join(map(str, tally.seats_in(members))): (tactic, holds)
        for members, tactic, holds in minimal_blocks(tally, 1, np.array(turnouts), voted)
    }


@pytest.mark.parametrize(
    ("voting", "seats", "known"),
    [
        (Voting(), 4, "0"),
        (Voting(0.5), 4, "02 03"),
        (Voting(0.5), 5, "023 024 034"),
        (Voting(2 / 3), 5, "02 03 04"),
        (Voting(0.5, vetoes=(4,)), 5, "023 04"),
        (Voting(0.5, (1, 5, 1, 1)), 4, ""),
        (Voting(12 / 17, (1, 4, 4, 4, 2, 2)), 6, "023 024 025 034 035"),  # Luxembourg in 1958
    ],
)
def test_the_smallest_blocks_are_those_of_the_rule(voting, seats, known):
    assert blocks(voting, [1] * seats) == dict.fromkeys(known.split(), ("vote against", 1))


def test_a_smaller_block_works_when_a_backer_stays_away():
    found = blocks(Voting(0.51, (12, 28, 20, 15, 25), quorum=0.4), [1, 1, 1, 0.7, 0.2])
    assert {seats: holds for seats, (_, holds) in found.items()} == {"023": 0.8, "024": 1, "034": 1}


def test_staying_away_denies_a_quorum_unless_i_have_voted():
    voting = Voting(0.5, (20, 45, 35), quorum=0.5)
    assert blocks(voting, [1, 1, 0.1]) == {"0": ("stay away", 0.9), "02": ("vote against", 1)}
    assert blocks(voting, [1, 1, 0.1], voted=0b11) == {"02": ("vote against", 1)}


@pytest.mark.parametrize("seed", range(10))
def test_a_blocks_chance_agrees_with_counting_every_turnout(seed):
    rng = np.random.default_rng(seed)
    voting = Voting(rng.uniform(0.5, 0.7), tuple(rng.uniform(1, 3, 5)), rng.choice([0, 0.4, 0.7]))
    turnouts = np.array([1, 1, *rng.uniform(0.1, 1, 3)])
    found = blocks(voting, turnouts)
    assert found
    for seats, (tactic, holds) in found.items():
        ballots = np.array(list(itertools.product([FOR, ABSTAIN], repeat=5)))
        chances = np.where(ballots == FOR, turnouts, 1 - turnouts).prod(axis=1)
        ballots[:, list(map(int, seats))] = AGAINST if tactic == "vote against" else ABSTAIN
        assert holds == pytest.approx(chances @ ~voting.carries(ballots))


def test_the_ally_to_ask_is_the_one_with_least_to_give_up():
    talks = "talks: [{A: {to me: 0, to A: 40, to B: 45, to C: 15, to D: 0}}]"
    [threat] = plan(dollar("A, B, C, D", mine=20, extra=talks)).threats
    assert [(a.party, a.opposes, a.gives_up) for a in threat.allies] == [
        ("D", 1, -10),
        ("C", 0, 5),
        ("B", 0, 35),
    ]
    assert threat.blocks[0].members == ("me", "C", "D")


def test_i_am_not_told_to_cast_the_vote_that_makes_a_quorum():
    talks = "talks: [{A: {to me: 0, to A: 100, to B: 0}}]"
    text = dollar_text(mine=20, voting="{quorum: 50%}", extra=talks).replace(
        "[me, A, B]", "{me: {weight: 20}, A: {weight: 45}, B: {weight: 35, turnout: 10%}}"
    )
    advice = plan(parse_group(text)).advice
    assert (advice.action, "Stay away" in advice.reason) == ("wait", True)


def test_the_voter_to_win_over_is_not_an_ally_who_is_for_it_already(dao):
    proposal = dao.proposals[0]
    voters = {voter.party: voter for voter in proposal.voters}
    assert proposal.win_over in ("Whale", "Retail")
    assert voters["Core team"].support > 0.8
    assert voters[proposal.win_over].blocks > 5 * voters["Core team"].blocks
    assert voters["Retail"].absent > voters["Whale"].absent == 0


def test_a_buyback_is_blocked_with_those_who_gain_least_by_it(dao):
    threat = dao.threats[0]
    assert (threat.proposer, threat.package.terms["buyback"]) == ("Whale", 1_000_000)
    assert threat.blocks[0].members == ("me", "Core team", "Retail")
    stakes = {ally.party: ally.gives_up for ally in threat.allies}
    assert stakes == pytest.approx({"Core team": -150e3, "Retail": 450e3, "VC": 700e3}, rel=1e-3)


def test_a_long_shot_is_advised_only_to_someone_who_asks_for_the_best_average(dao):
    bold = plan(parse_group(DAO + "need: low"))
    assert dao.outvoted_probability < 0.4 < 0.55 < bold.outvoted_probability
    assert dao.opening[0]["grants"] < 500_000 < bold.opening[0]["grants"]
    assert dao.proposals[1].expected_gain == pytest.approx(bold.expected_gain, rel=0.05)


@pytest.mark.parametrize(("need", "share"), [("low", 50), ("normal", 67), ("high", 80)])
def test_more_need_buys_a_likelier_vote(need, share):
    # With a power p, the most of (100 − x)^p × x / 100 is at x = 100 / (1 + p).
    text = dollar_text(theirs="[0, 100]", extra=f"need: {need}")
    found = plan(parse_group(text.replace("  them:", "  B: {worth: 200}\n  them:")))
    assert found.opening[0]["to A"] == pytest.approx(share, abs=1)


def test_the_brief_says_how_to_block_in_plain_words_and_rounded_odds(dao):
    group = parse_group(DAO)
    lines = {line.label: line for line in GroupFormatter(group, dao).headlines()}
    assert lines["To block it"].text == "You, Core team and Retail vote against it"
    assert "Retail would give up about 450,000 USD" in lines["To block it"].detail
    assert "need: low" in lines["What playing safe costs"].detail
    page = group_brief_page(group, dao).partition('aria-label="In short"')[2]
    words = re.sub("<[^>]*>", " ", page.partition("Who holds the power")[0])
    assert {int(share) for share in re.findall(r"(\d+)%", words)} <= set(range(5, 100, 5))
    assert not re.search("Banzhaf|Shapley|pivotal|stand-in", page)
