"""The bargaining game as tools, for a model: each is named after its action."""

import json
from typing import Any

from socialrl.deal import Issue, NamedIssue
from socialrl.games import Action, Event, Move, Tool, ToolCall, View
from socialrl.language.models.calling import object_schema

_TEXT = {"type": "string", "description": "Read by the other side."}
_WITH_MESSAGE = object_schema({}, message=_TEXT)
_ANSWERS = (
    Tool(Action.ACCEPT.value, "Agree to the offer that awaits your answer.", _WITH_MESSAGE),
    Tool(Action.REJECT.value, "Turn down the offer that awaits your answer.", _WITH_MESSAGE),
)
_ALWAYS = (
    Tool(Action.WALK_AWAY.value, "End the talks with no deal.", _WITH_MESSAGE),
    Tool(
        Action.SAY.value, "Send words alone. Your turn goes on.", object_schema({"message": _TEXT})
    ),
)
_LOOK_UP = Tool(Action.LOOK_UP.value, "Read your side's records, in private.", object_schema({}))
_VERBS = {
    Action.OFFER: "offers",
    Action.ACCEPT: "accepts",
    Action.REJECT: "rejects the offer",
    Action.WALK_AWAY: "walks away",
    Action.SAY: "writes",
}


def tools_for(view: View) -> list[Tool]:
    """Only the moves that are open now."""
    tools = [_LOOK_UP] if view.can_look_up else []
    if view.can_offer:
        terms = object_schema({issue.name: _value_schema(issue) for issue in view.space.issues})
        schema = object_schema({"terms": terms}, message=_TEXT)
        tools.append(
            Tool(Action.OFFER.value, "Propose terms, in place of any offer so far.", schema)
        )
    return [*tools, *(_ANSWERS if view.offer is not None else ()), *_ALWAYS]


def move_for(call: ToolCall) -> Move:
    arguments = call.arguments
    return Move(Action(call.name), arguments.get("terms"), arguments.get("message", ""), call=call)


def narrate(event: Event, view: View) -> str:
    """A move that the model did not make. Words are quoted, so they cannot pose as the game's."""
    move = event.move
    who = "Your side" if event.seat == view.seat else view.names[event.seat]
    terms = f" {json.dumps(move.outcome, ensure_ascii=False)}" if move.outcome else ""
    words = f": {json.dumps(move.text, ensure_ascii=False)}" if move.text else ""
    return f"{who} {_VERBS[move.action]}{terms}{words}"


def _value_schema(issue: Issue) -> dict[str, Any]:
    if isinstance(issue, NamedIssue):
        return {"type": "string", "enum": list(issue.options)}
    if not issue.whole:
        return {"type": "number"}
    if float(issue.low).is_integer() and float(issue.step).is_integer():
        return {"type": "integer", "minimum": int(issue.low), "maximum": int(issue.high)}
    return {"type": "number", "minimum": issue.low, "maximum": issue.high}
