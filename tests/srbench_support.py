"""Playing the sample tasks call by call."""

import json
from dataclasses import replace

from socialrl.domains.readers import read_scenarios
from socialrl.games import Action, Move, ToolCall
from socialrl.srbench import new_game

from support import SAMPLES

# Listed at 1,450, with limits of 900 and 1,200.50; and an unlisted one with no zone of agreement.
SALE, HOPELESS_SALE = read_scenarios(SAMPLES / "tasks" / "market.yaml")
# Zoë is busy from 9:30 to 10:30, and scores 10:00 at 1, 11:00 at 0.75 and 14:00 at 0.25.
[MEETING] = read_scenarios(SAMPLES / "tasks" / "calendar.yaml")
ZOE, IVO, DAY = "zoe@example.test", "ivo@example.test", "2026-03-17"


def call(name, **arguments):
    return Move(Action.CALL, call=ToolCall(name, arguments))


WAIT, LIST, END = call("Wait"), call("ListMeetings"), call("EndConversation", reason="private")


def bid(price, **more):
    return call("MakeOffer", price=price, **more)


def take(offer_id):
    return call("AcceptOffer", offer_id=offer_id)


def reply(status, uid="proofs", **more):
    return call("ReplyMeeting", meeting_uid=uid, status=status, **more)


def counter(start, end, **more):
    return reply("COUNTER", date=DAY, start=start, end=end, **more)


def invite(start, end, uid="again", organizer=ZOE, attendees=(IVO,), title="Check the proofs"):
    meeting = {"uid": uid, "title": title, "organizer": organizer, "attendees": list(attendees)}
    return call("RequestMeeting", date=DAY, start=start, end=end, **meeting)


def after(scenario, *moves, steps=3, **rules):
    """Return the game once the seats have made these moves, the principal first."""
    game = new_game(replace(scenario, rules=replace(scenario.rules, **rules)), steps=steps)
    for move in moves:
        assert game.episode is None
        game.apply(move)
    return game


def scored(scenario, *moves):
    """Return the score if both sides only wait after these moves."""
    game = after(scenario, *moves)
    while game.episode is None:
        game.apply(WAIT)
    return game.score()


def inbox(game):
    return json.loads(game.view().events[-1].result)


def calls_by(game, seat):
    return [event.move.call.name for event in game.events if event.seat == seat and event.move.call]
