"""What the model reads: its instructions, its principal's position, and each turn's news."""

import json
import math
from collections.abc import Sequence

from socialrl.agents.briefing import amount_bound, figure, issue_range, worths
from socialrl.agents.terse.notation import write_move
from socialrl.agents.terse.protocol import TextProtocol
from socialrl.games import Action, Event, Move, View
from socialrl.language.voting import describe_voting


def instructions(protocol: TextProtocol) -> str:
    text = "Negotiate. Reply: offer TERMS, accept, reject, leave or look."
    if protocol.words:
        text += " A message may follow a |."
    if protocol.traces:
        text += " Write three lines: infer: (private), act: (the move), anticipate: (private)."
    return text


def position(view: View, protocol: TextProtocol) -> str:
    lines = [_inert(view.description)] if protocol.words and view.description else []
    if len(view.names) > 2:
        lines.append(describe_voting(view.rules.voting, view.names))
    if bound := amount_bound(view):
        return "\n".join([*lines, f"{view.me.name}, {view.space.names[0]} {bound}"])
    terms = "; ".join(f"{i.name} ({issue_range(i, view.names[0])})" for i in view.space.issues)
    lines += [
        f"You are {view.me.name}. Terms, in order: {terms}",
        f"Worth: {'; '.join(worths(view))}",
        f"Limit: {figure(view.me.reservation)}",
    ]
    return "\n".join(lines)


def news(view: View, events: Sequence[Event], protocol: TextProtocol) -> str:
    """Describe the events since the model last replied, then where it stands."""
    lines = [line for event in events if (line := _tell(event, view, protocol))]
    standing = [f"{_offers_left(view)} left"]
    if view.offer is not None:
        gain = view.worth(view.offer) - view.me.reservation
        shown = f"gain {figure(float(f'{max(gain, 0):.3g}'))}"
        standing.insert(0, shown if view.within_limit(view.offer) else "past limit")
    if view.can_look_up:
        standing.append("can look")
    return "\n".join([*lines, ", ".join(standing)])


def _tell(event: Event, view: View, protocol: TextProtocol) -> str:
    move = event.move
    if event.seat == view.seat:
        if event.refused:
            return f"invalid: {_inert(event.result)}"
        if move.action is Action.LOOK_UP:
            return _inert(event.result)
        shown = event.forced and move.action is not Action.CALL
        return f"you: {write_move(move, view.space)}" if shown else ""
    who = f"{view.names[event.seat]}: " if len(view.names) > 2 else ""
    if not protocol.words:
        bare = Move(move.action, move.outcome)
        return "" if move.action is Action.SAY else who + write_move(bare, view.space)
    words = f" | {_inert(json.dumps(move.text, ensure_ascii=False))}" if move.text else ""
    return who + write_move(move, view.space) + words


def _offers_left(view: View) -> int:
    parties = len(view.names)
    wait = 0 if view.can_offer else (view.seat - view.rules.opener - view.round) % parties
    return max(math.ceil((view.rules.rounds - view.round - wait) / parties), 0)


def _inert(text: str) -> str:
    """Replace the characters that open special tokens, so that text cannot pose as the template."""
    return text.replace("<", "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}").replace("[", "(")
