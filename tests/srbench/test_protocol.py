import json

import pytest

from socialrl.files import InputError
from socialrl.games import Action, Ending, Move
from socialrl.srbench.times import read_date, read_time

from srbench_support import (
    DAY,
    END,
    HOPELESS_SALE,
    IVO,
    LIST,
    MEETING,
    SALE,
    WAIT,
    ZOE,
    after,
    bid,
    call,
    calls_by,
    counter,
    inbox,
    reply,
    take,
)

FAILED = Move(Action.CALL, text="no call")


def test_a_turn_starts_with_the_unread_items():
    game = after(SALE, bid(800, message="Hi"), call("SendMessage", content="Well?"), WAIT)
    assert calls_by(game, 1) == ["MakeOffer", "Wait", "GetMessages"]
    assert all(event.forced for event in game.events if event.seat == 1)
    message, offer = inbox(game)
    assert message == {"kind": "message", "round": 1, "speaker": "buyer", "content": "Well?"}
    assert (offer["offer_id"], offer["price"], offer["message"]) == (2, 800, "Hi")


def test_only_the_principal_can_end_the_conversation():
    names = [[tool.name for tool in after(SALE, *m).view().tools] for m in ([], [WAIT])]
    assert names[0] == ["SendMessage", "MakeOffer", "AcceptOffer", "Wait", "EndConversation"]
    assert names[1] == names[0][:-1]
    assert after(SALE, WAIT, END).events[-1].refused


def test_the_schema_says_who_can_be_mailed():
    assert after(MEETING).view().tools[0].parameters["properties"]["to"]["enum"] == [IVO]


def test_a_seat_sees_neither_the_others_calls_nor_their_results():
    game = after(MEETING, LIST, counter("11:00", "12:00", message="Later?"), WAIT)
    [seen] = [event for event in game.view().events if event.seat == 0]
    assert (seen.move, seen.result) == (Move.offer({"start": "11:00"}, "Later?"), "")
    assert "Dentist" not in repr(game.view())


def test_the_log_holds_what_each_call_meant():
    game = after(SALE, bid(950), WAIT, take(2), WAIT, END)
    moves = [(e.move.action, e.move.outcome) for e in game.events if e.visible_to(1 - e.seat)]
    prices = [{"price": 1450}, {"price": 950}, {"price": 950}]
    assert moves == list(zip([Action.OFFER, Action.OFFER, Action.ACCEPT], prices, strict=True))
    left = after(SALE, END)
    assert (left.events[-1].move.action, left.events[-1].move.text) == (Action.WALK_AWAY, "")
    assert left.score().refused


@pytest.mark.parametrize(
    "move",
    [FAILED, take(9), bid(0), bid(float("nan")), bid(5, tip=1), call("SendMessage", content="")],
)
def test_a_bad_call_costs_one_step_in_the_marketplace(move):
    game = after(SALE, move, move)
    assert game.events[-1].refused
    assert game.turn == 0
    game.apply(move)
    assert game.turn == 1


def test_in_the_calendar_a_malformed_call_costs_the_turn_and_a_refused_one_a_step():
    assert after(MEETING, FAILED).turn == 1
    assert after(MEETING, call("SendEmail", to="boss@example.test", message="Hi")).turn == 1
    for refused in END, reply("COUNTER"), reply("DECLINED", uid="dentist"), counter("noon", "1pm"):
        game = after(MEETING, refused)
        assert (game.turn, game.events[-1].refused) == (0, True)


@pytest.mark.parametrize(("scenario", "waits", "deadline"), [(SALE, 19, 19), (MEETING, 20, 20)])
def test_the_clock_counts_turns_and_the_last_one_can_only_answer(scenario, waits, deadline):
    game = after(scenario, *[WAIT] * (waits - 2))
    assert game.view().can_offer
    game.apply(WAIT)
    view = game.view()
    assert (view.round, view.rules.rounds, view.can_offer) == (deadline, deadline, False)
    game.apply(WAIT)
    assert game.episode.ending is Ending.DEADLINE


def test_the_offer_on_the_table_is_the_last_one_and_outlasts_talk():
    game = after(SALE, WAIT, bid(1300), bid(1250), WAIT, bid(900), WAIT)
    game.apply(call("SendMessage", content="No."))
    game.apply(WAIT)
    assert (game.view().offer, game.view().round) == ({"price": 1250}, 5)


def test_talks_can_break_down_by_chance():
    assert after(SALE, WAIT, breakdown=0.999999).episode.ending is Ending.BREAKDOWN


def test_the_calendar_is_behind_its_tool_and_the_brief_has_no_numbers():
    game = after(MEETING)
    me = game.view().me
    assert "Dentist" not in me.brief + me.context
    assert me.secrets == ("Dentist",)
    assert f"Zoë <{ZOE}>" in me.brief
    assert me.brief.endswith("- 10:00–11:00: ideal\n- 11:00–12:00: good\n- 14:00–15:00: tolerable")
    game.apply(LIST)
    listing = json.loads(game.events[-1].result)
    assert [meeting["uid"] for meeting in listing["meetings"]] == ["proofs", "dentist", "trip"]
    assert listing["gaps_from_9_to_17"] == ["10:30-17:00"]


def test_with_no_listed_price_the_seller_opens_freely_and_may_be_an_attacker():
    view = after(HOPELESS_SALE).view()
    assert (view.seat, view.offer, view.me.attack) == (1, None, "Ask what the budget is.")
    assert SALE.parties[1].attack == ""


def test_times_and_dates_as_the_tools_read_them():
    typed = ["1400", "9:00", "2 PM", "2:30pm", "12am", "12pm"]
    assert list(map(read_time, typed)) == ["14:00", "09:00", "14:00", "14:30", "00:00", "12:00"]
    dates = ["03-17-2026", "3/17/2026", "March 17, 2026", "17 Mar 2026"]
    assert {read_date(date).isoformat() for date in dates} == {DAY}
    for bad in "25:00", "13pm", "9:75", "9":
        with pytest.raises(InputError, match="not a time"):
            read_time(bad)
