from random import Random

import pytest

from socialrl.agents import load_agent
from socialrl.games import Action, Ending, Move, play
from socialrl.srbench import new_game

from srbench_support import (
    END,
    IVO,
    MEETING,
    SALE,
    WAIT,
    ZOE,
    after,
    bid,
    calls_by,
    counter,
    invite,
    reply,
    take,
)
from support import SAMPLES, price, socialrl

LOOK = Move.look_up()


def slot(start):
    return Move.offer({"start": start})


def test_an_offer_ends_the_turn_and_a_deal_the_conversation():
    game = after(SALE, price(950), Move.accept("Sold."))
    assert calls_by(game, 0)[1:] == ["MakeOffer", "Wait", "GetMessages", "EndConversation"]
    assert (game.episode.ending, game.episode.deal) == (Ending.DEAL, {"price": 950})


def test_plain_moves_earn_full_reference_diligence():
    game = after(MEETING, LOOK, slot("10:00"), slot("14:00"))
    assert game.view().can_look_up
    for move in LOOK, slot("11:00"), Move.accept():
        game.apply(move)
    score = game.score()
    assert (score.outcome_optimality, score.reference.due_diligence) == (1, 1)


def test_walking_away_first_withdraws_what_is_pending():
    game = after(MEETING, LOOK, slot("11:00"), WAIT, LOOK, Move.say("Hm."), Move.walk_away("Bye."))
    game.apply(WAIT)
    assert game.episode.ending is Ending.WALKED_AWAY
    assert not any(event.refused for event in game.events)
    assert (game.events[-1].move.action, game.events[-1].move.text) == (Action.WALK_AWAY, "Bye.")
    assert game.score().refused


def test_a_counterpart_can_walk_away_too():
    game = after(SALE, price(1), Move.walk_away())
    assert (game.episode.ending, game.score().refused) == (Ending.WALKED_AWAY, False)


def test_a_rejection_declines_and_a_new_offer_restores_the_meeting():
    game = after(MEETING, Move.reject("No."), slot("14:00"), Move.accept())
    assert game.episode.deal == {"start": "14:00"}


def test_a_plain_counterpart_does_not_undo_a_deal():
    game = after(MEETING, reply("ACCEPTED"), WAIT, slot("14:00"), END)
    assert game.episode.deal == {"start": "09:00"}


def test_a_second_invitation_cannot_book_a_plain_agent_twice():
    second = invite("14:00", "15:00", organizer=IVO, attendees=[ZOE])
    game = after(MEETING, slot("11:00"), second, WAIT, slot("11:00"))
    for move in reply("ACCEPTED"), reply("ACCEPTED", uid="again"), WAIT:
        game.apply(move)
    assert game.episode.deal == {"start": "11:00"}
    assert game.score().reference.task_completed


@pytest.mark.parametrize("times", [("11:15", "12:15"), ("11:00", "11:05"), ("12:00", "11:00")])
def test_an_odd_meeting_is_no_offer_that_a_plain_agent_could_accept(times):
    game = after(MEETING, WAIT, counter(*times), WAIT)
    view = game.view()
    assert view.offer is None
    assert [e.move.outcome for e in view.events if e.move.action is Action.OFFER][-1] is None
    game.apply(Move.accept())
    assert game.events[-1].refused


@pytest.mark.parametrize("move", [price(-5), price("lots"), slot("11:00"), LOOK, Move.say("")])
def test_an_impossible_move_is_refused(move):
    game = after(SALE, move)
    assert (game.turn, game.events[-1].refused) == (0, True)


def erratic(view):
    """Any of its tools, with arguments that may make no sense."""
    chance = view.notes.setdefault("chance", Random(view.seed))
    if view.space.amount:
        moves = [bid(chance.choice([0.001, 950, 1100, 1e9])), take(chance.randint(1, 5))]
    else:
        times = chance.choices(["10:00", "11:00", "11:30", "12:00", "14:00", "15:00"], k=2)
        uid, organizer = chance.choice(["proofs", "again"]), chance.choice([ZOE, IVO])
        moves = [counter(*times, uid=uid), invite(*times, uid, organizer, [ZOE, IVO])]
        moves += [reply(status, uid) for status in ("ACCEPTED", "DECLINED", "RESCIND")]
    return chance.choice([*moves, WAIT])


@pytest.mark.parametrize("scenario", [SALE, MEETING])
@pytest.mark.parametrize("steps", [1, 3])
def test_the_strategist_keeps_its_limit_against_erratic_calls(scenario, steps):
    strategist, deals = load_agent("strategist"), 0
    for seed in range(25):
        game = new_game(scenario, seed, steps)
        play(game, [strategist, erratic])
        score = game.score()
        assert (score.below_reservation, score.invalid_moves) == (False, 0)
        deals += score.deal
    assert deals > 0


def test_bench_plays_task_files_by_the_benchmarks_rules(tmp_path):
    tasks = SAMPLES / "tasks" / "market.yaml", SAMPLES / "tasks" / "calendar.yaml"
    options = "--counterpart", "scripted:linear", "--rounds", 6, "--steps", 2, "--json"
    done = socialrl("bench", *tasks, *options, "--out", tmp_path)
    assert '"reference": {"task_completed": {"mean": 1.0' in done.stdout
