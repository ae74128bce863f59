"""The bargaining game as tools, for a model: each is named after its action."""

import json
from typing import Any

from socialrl.deal import UNANIMITY, DateIssue, Issue, NamedIssue, Space
from socialrl.games import Action, Claim, ClaimKind, Event, Move, Tool, ToolCall, View
from socialrl.language.wording import phrase_claim
from socialrl.llm.calling import object_schema

_TEXT = {"type": "string", "description": "Read by the other side."}
_WITH_MESSAGE = object_schema({}, message=_TEXT)
_ANSWERS = (
    Tool(Action.ACCEPT.value, "Agree to the offer that awaits your answer.", _WITH_MESSAGE),
    Tool(Action.REJECT.value, "Turn down the offer that awaits your answer.", _WITH_MESSAGE),
)
_ABSTAIN = Tool(Action.ABSTAIN.value, "Stay out of the vote on this offer.", _WITH_MESSAGE)
_END_TALKS = Tool(Action.WALK_AWAY.value, "End the talks with no deal.", _WITH_MESSAGE)
_LEAVE_GROUP = Tool(
    Action.WALK_AWAY.value,
    "Leave for good. You count against every offer, and one that passes still binds your side.",
    _WITH_MESSAGE,
)
_SAY = Tool(
    Action.SAY.value, "Send words alone. Your turn goes on.", object_schema({"message": _TEXT})
)
_LOOK_UP = Tool(Action.LOOK_UP.value, "Read your side's records, in private.", object_schema({}))
_VERBS = {
    Action.OFFER: "offers",
    Action.ACCEPT: "accepts",
    Action.REJECT: "rejects the offer",
    Action.ABSTAIN: "abstains",
    Action.WALK_AWAY: "walks away",
    Action.SAY: "writes",
}


def tools_for(view: View) -> list[Tool]:
    """List the tools for the moves that are open now."""
    tools = [_LOOK_UP] if view.can_look_up else []
    if view.can_offer:
        terms = object_schema({issue.name: _value_schema(issue) for issue in view.space.issues})
        claim = {"claim": _claim_schema(view.space)} if view.rules.claims else {}
        schema = object_schema({"terms": terms}, message=_TEXT, **claim)
        tools.append(
            Tool(Action.OFFER.value, "Propose terms, in place of any offer so far.", schema)
        )
    if view.offer is not None:
        tools += [*_ANSWERS, _ABSTAIN] if view.can_abstain else _ANSWERS
    return [*tools, _END_TALKS if view.rules.voting == UNANIMITY else _LEAVE_GROUP, _SAY]


def move_for(call: ToolCall, space: Space) -> Move:
    arguments = call.arguments
    terms, text = arguments.get("terms"), arguments.get("message", "")
    return Move(
        Action(call.name), terms, text, _claims(space).get(arguments.get("claim", "")), call
    )


def narrate(event: Event, view: View) -> str:
    """Describe a move to the model. Words are quoted, so they cannot pose as the game's."""
    move = event.move
    who = "Your side" if event.seat == view.seat else view.names[event.seat]
    terms = f" {json.dumps(move.outcome, ensure_ascii=False)}" if move.outcome else ""
    words = f": {json.dumps(move.text, ensure_ascii=False)}" if move.text else ""
    claim = f' and claims: "{phrase_claim(move.claim)}"' if move.claim else ""
    return f"{who} {_VERBS[move.action]}{terms}{words}{claim}"


def _claims(space: Space) -> dict[str, Claim]:
    """Map each name to its claim. With a single field, a model cannot choose an invalid pair."""
    claims = {kind.value: Claim(kind) for kind in ClaimKind if kind is not ClaimKind.PRIORITY}
    issues = space.names if len(space.names) > 1 else ()
    return claims | {f"priority:{issue}": Claim(ClaimKind.PRIORITY, issue) for issue in issues}


def _claim_schema(space: Space) -> dict[str, Any]:
    claims = _claims(space)
    meanings = " ".join(f'{name}: "{phrase_claim(claim)}"' for name, claim in claims.items())
    description = f"Leave out, unless you mean to tell the other side one of these. {meanings}"
    return {"type": "string", "enum": list(claims), "description": description}


def _value_schema(issue: Issue) -> dict[str, Any]:
    if isinstance(issue, NamedIssue):
        return {"type": "string", "enum": list(issue.options)}
    if isinstance(issue, DateIssue):
        return {"type": "string", "description": "A date, as YYYY-MM-DD."}
    if not issue.whole:
        return {"type": "number"}
    if float(issue.low).is_integer() and float(issue.step).is_integer():
        return {"type": "integer", "minimum": int(issue.low), "maximum": int(issue.high)}
    return {"type": "number", "minimum": issue.low, "maximum": issue.high}
