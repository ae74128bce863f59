from socialrl.deal import ABSTAIN, AGAINST, FOR, MAJORITY, Voting
from socialrl.games import Bargaining, Ending, Move, roll_calls

from support import committee, replay

YES, NO, OUT, LEAVE = Move.accept(), Move.reject(), Move.abstain(), Move.walk_away()


def site(number):
    return Move.offer({"site": f"site {number}"})


def test_everyone_answers_and_a_majority_carries():
    episode = replay(committee(5, voting=MAJORITY), site(0), YES, YES, NO, NO)
    (call,) = roll_calls(episode.events, 5)
    assert episode.deal == call.outcome == {"site": "site 0"}
    assert call.ballots == {0: FOR, 2: FOR, 3: FOR, 4: AGAINST, 1: AGAINST}


def test_a_counter_offer_is_a_vote_against_and_cannot_head_off_a_majority():
    episode = replay(committee(3, voting=MAJORITY), site(0), NO, site(1), YES, site(2), NO)
    assert episode.deal == {"site": "site 1"}
    assert [event.refused for event in episode.events] == [False] * 4 + [True, False]
    first, second = roll_calls(episode.events, 3)
    assert (first.ballots[1], first.events[1], second.events[1]) == (AGAINST, 2, 2)


def test_staying_out_can_block_what_a_vote_against_would_carry():
    scenario = committee(3, rounds=1, voting=Voting(0.5, (4, 3, 3), quorum=0.6))
    assert replay(scenario, site(0), OUT, NO).ending is Ending.DEAL
    episode = replay(scenario, site(0), OUT, OUT)
    assert episode.ending is Ending.DEADLINE
    assert roll_calls(episode.events, 3)[0].ballots[1] == ABSTAIN


def test_nobody_abstains_without_a_quorum():
    game = Bargaining(committee(3, voting=MAJORITY))
    game.apply(site(0))
    assert not game.view().can_abstain
    game.apply(OUT)
    assert "no quorum" in game.view().events[-1].result


def test_walking_away_is_no_veto():
    moves = site(0), LEAVE, site(1), NO, site(0), YES
    episode = replay(committee(3, voting=MAJORITY), *moves)
    assert episode.deal == {"site": "site 0"}
    assert [e.seat for e in episode.events if e.forced] == [2, 2, 2]
    assert [call.round for call in roll_calls(episode.events, 3)] == [1, 2, 4]


def test_talks_end_when_those_left_lack_the_votes():
    assert replay(committee(3, voting=MAJORITY), LEAVE, LEAVE).ending is Ending.WALKED_AWAY
    assert replay(committee(5, voting=Voting(0.5, vetoes=(0,))), LEAVE).ending is Ending.WALKED_AWAY
