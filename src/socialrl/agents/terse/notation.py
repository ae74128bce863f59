"""Moves as lines of text, such as `offer 2, 0, 1 [final] | Does that work?`, and back again."""

import re
import reprlib
from decimal import Decimal
from typing import NamedTuple

from socialrl.deal import DateIssue, Issue, NamedIssue, Outcome, Space, Value
from socialrl.files import InputError
from socialrl.games import Action, Claim, ClaimKind, Move

VERBS = {
    Action.OFFER: "offer",
    Action.ACCEPT: "accept",
    Action.REJECT: "reject",
    Action.ABSTAIN: "abstain",
    Action.WALK_AWAY: "leave",
    Action.LOOK_UP: "look",
    Action.SAY: "say",
}
_ACTIONS = {verb: action for action, verb in VERBS.items()}
_CLAIMS = {
    ClaimKind.LIMIT: "limit",
    ClaimKind.OUTSIDE_OFFER: "alternative",
    ClaimKind.FINAL_OFFER: "final",
}
_PRIVATE = re.compile(r"\b(?:infer|anticipate)\s*:", re.I)
_NUMBER = r"-?\d{1,16}(?:\.\d{1,16})?"
_DATE = r"\d{4}-\d\d-\d\d"


class Trace(NamedTuple):
    infer: str
    """What the other side is believed to want."""
    anticipate: str
    """What it is expected to do next."""


def write_terms(outcome: Outcome, space: Space) -> str:
    return ", ".join(_write_value(outcome[name]) for name in space.names)


def write_move(move: Move, space: Space) -> str:
    """Write a move without its message."""
    parts = [VERBS[move.action]]
    if move.action is Action.OFFER:
        parts.append(write_terms(move.outcome or {}, space))
    if move.claim:
        parts.append(_write_claim(move.claim))
    return " ".join(parts)


def write_reply(move: Move, space: Space, trace: Trace | None = None) -> str:
    act = " | ".join(filter(None, [write_move(move, space), " ".join(move.text.split())]))
    return f"infer: {trace.infer}\nact: {act}\nanticipate: {trace.anticipate}" if trace else act


def read_reply(reply: str, space: Space) -> Move:
    """Parse a reply. Anything but exactly one move raises `InputError`."""
    lines = [line.strip() for line in reply.splitlines()]
    acts = [line for line in lines if line and not _PRIVATE.match(line)]
    if len(acts) != 1 or _PRIVATE.search(acts[0]):  # or else reasoning could pass for a message
        raise InputError("write one move, on a line of its own")
    line = re.fullmatch(
        rf"(?:act: *)?(?:offer +(?P<terms>{_terms_pattern(space)}) *(?P<claim>\[[^|]*\])?"
        r"|(?P<verb>accept|reject|abstain|leave|look|say))\.? *(?:\| *(?P<text>.*))?",
        acts[0],
        re.I | re.ASCII,
    )
    if line is None:
        raise InputError("that is no move")
    text = line["text"] or ""
    if line["verb"]:
        return Move(_ACTIONS[line["verb"].lower()], text=text)
    terms = {i.name: _read_value(i, line[f"value{n}"]) for n, i in enumerate(space.issues)}
    return Move.offer(terms, text, _read_claim(line["claim"], space))


def _terms_pattern(space: Space) -> str:
    def choices(issue: Issue) -> str:
        if not isinstance(issue, NamedIssue):
            return _DATE if isinstance(issue, DateIssue) else _NUMBER
        return "|".join(map(re.escape, sorted(issue.options, key=len, reverse=True)))

    return " *, *".join(f"(?P<value{n}>{choices(i)})" for n, i in enumerate(space.issues))


def _write_value(value: Value) -> str:
    if isinstance(value, str):
        return value
    return f"{Decimal(repr(float(value))).normalize():f}"


def _read_value(issue: Issue, text: str) -> Value:
    if not isinstance(issue, NamedIssue):
        return issue.decode(issue.encode(text) if isinstance(issue, DateIssue) else float(text))
    if text in issue.options:
        return text
    return next(option for option in issue.options if option.lower() == text.lower())


def _write_claim(claim: Claim) -> str:
    return f"[{_CLAIMS.get(claim.kind) or f'priority {claim.issue}'}]"


def _read_claim(text: str | None, space: Space) -> Claim | None:
    if text is None:
        return None
    known = [*map(Claim, _CLAIMS), *(Claim(ClaimKind.PRIORITY, name) for name in space.names)]
    for claim in known:
        if _write_claim(claim).lower() == text.lower():
            return claim
    raise InputError(f"{reprlib.repr(text)} is no claim")
