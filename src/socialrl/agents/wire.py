"""Views and moves as JSON, for a user's own agent. See docs/agents/own-agent.md."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from numbers import Real
from typing import Any

from pydantic import TypeAdapter, ValidationError

from socialrl.deal import Budget, DateIssue, Issue, Linear, NamedIssue, Space, Term
from socialrl.deal.utility import PerDay
from socialrl.games import Event, Move, View
from socialrl.llm import EpisodeError, redact

VERSION = 1
_MOST_ROWS = 10_000
_MOVE = TypeAdapter(Move)


def view_document(view: View) -> dict[str, Any]:
    me, offer = view.me, view.offer
    return {
        "version": VERSION,
        "seed": view.seed,
        "seat": view.seat,
        "names": view.names,
        "description": view.description,
        "issues": [_issue(issue) for issue in view.space.issues],
        "rules": asdict(view.rules),
        "season": view.season,
        "relationship": asdict(view.relationship),
        "brief": me.brief,
        "secrets": me.secrets,
        "utility": {
            "constant": me.utility.constant,
            "terms": [_term(term, view.space) for term in me.utility.terms],
        },
        "reservation": me.reservation,
        "round": view.round,
        "events": [_event(event) for event in view.events],
        "offer": offer,
        "offer_worth": None if offer is None else _finite(view.worth(offer)),
        "can_offer": view.can_offer,
        "can_abstain": view.can_abstain,
        "can_look_up": view.can_look_up,
        "tools": [vars(tool) for tool in view.tools],
    }


def checked_move(fields: Mapping[str, Any], sender: str) -> Move:
    """Validate a move so that the log can hold it. The game decides whether it is allowed."""
    try:
        text = json.dumps(fields, default=_plain, allow_nan=False)
        return _MOVE.validate_json(text, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc'][:2]))}: {first['msg']}"
    except (TypeError, ValueError) as error:
        cause = str(error)
    raise EpisodeError(redact(f"{sender} answered with no valid move: {cause}"))


def _plain(value: Any) -> object:
    if isinstance(value, Real):  # NumPy's numbers
        return float(value)
    return dict(value) if isinstance(value, Mapping) else vars(value)


def _issue(issue: Issue) -> dict[str, Any]:
    if isinstance(issue, DateIssue):
        ends = {"low": issue.decode(issue.low), "high": issue.decode(issue.high)}
        return {"kind": "date", **asdict(issue), **ends}
    return {"kind": "named" if isinstance(issue, NamedIssue) else "numeric", **asdict(issue)}


def _term(term: Term, space: Space) -> dict[str, Any]:
    issues = [space.issues[column] for column in term.columns]
    names = [issue.name for issue in issues]
    if isinstance(term, PerDay):
        first = DateIssue.day(term.first).isoformat()
        return {"issues": names, "slope": term.slope, "first": first}
    if isinstance(term, Linear):
        return {"issues": names, "slope": term.slope}
    if isinstance(term, Budget):
        return {"issues": names, "budget": term.total}
    if math.prod(issue.size for issue in issues) > _MOST_ROWS:
        return {"issues": names}
    points = space.grid(term.columns)
    rows = [
        {"values": [outcome[name] for name in names], "worth": _finite(worth)}
        for outcome, worth in zip(map(space.decode, points), term(points).tolist(), strict=True)
    ]
    return {"issues": names, "table": rows}


def _event(event: Event) -> dict[str, Any]:
    move = event.move
    return {
        "round": event.round,
        "seat": event.seat,
        "action": move.action,
        "outcome": move.outcome,
        "text": move.text,
        "claim": move.claim and asdict(move.claim),
        "call": move.call and vars(move.call),
        "result": event.result,
        "refused": event.refused,
        "forced": event.forced,
    }


def _finite(worth: float) -> float | None:
    return worth if math.isfinite(worth) else None
