"""The parts of the message for each move. Each part lists its wordings, the best first."""

from typing import NamedTuple

from socialrl.deal import Outcome
from socialrl.dealfile import THEM
from socialrl.planner.script.position import Position, listed

_MOST_NAMED = 3


class Outline(NamedTuple):
    opening: list[str]
    move: list[str]
    """The words that make the move. The other parts may be dropped."""
    closing: list[str]


def offering(position: Position, terms: Outcome) -> Outline:
    voice, deal = position.voice, position.deal
    propose = _stating(position, terms, voice.propose, voice.propose.replace(" {}.", " this:"))
    if not position.mine:
        answers = (position.theirs or deal.opener == THEM) and not deal.bidders
        opening = f"{voice.thanks} {voice.opening}".strip() if answers else voice.opening
        if deal.meeting and position.theirs:
            opening = voice.thanks
        asks = position.alone and voice.propose.endswith("?")
        return Outline([opening], propose, [] if asks else _first_closing(position))
    thanks = ["Thanks for getting back to me."]
    if position.they_moved and not deal.meeting:
        thanks.insert(0, "Thank you, I appreciate the movement.")
    if deal.meeting:
        still = _stating(position, terms, "Could we still meet on {}?", "")
        return Outline(thanks, [*still, *propose] if position.holds else propose, [])
    if position.holds:
        stay = "I've thought it over, and I'm staying at {}."
        held = _stating(position, terms, stay, "I've thought it over, and my proposal stands:")
        return Outline(thanks, [*held, *propose], ["Is there any room on your side?"])
    changes = position.changes_from(position.mine[-1])
    if min(changes.values()) >= 0:
        return Outline(thanks, propose, ["Would that work for you?"])
    if not position.alone:
        revised = _stating(position, terms, "", "Here is my revised proposal:")
        return Outline(thanks, [*revised, *propose], _trade(position, terms, changes))
    closing = [f"In return, can we get this settled {voice.soon}?", "Can you meet me there?"]
    return Outline(thanks, [*_step(position, terms), *propose], closing)


def accepting(position: Position, terms: Outcome) -> Outline:
    """Repeat the terms, so that the message is a record of what was agreed."""
    accept, stated = "I'm happy to accept your offer", position.stated(terms)
    if position.deal.meeting:
        move = [f"Yes, {stated} works for me.", f"I accept {stated}."]
    elif position.alone:
        move = [f"{accept} of {stated}."]
    else:
        recap = ", ".join(f"{name} {position.value(name, value)}" for name, value in terms.items())
        move = [f"{accept}. To confirm: {recap}."]
    closing = [position.voice.next_step, "Please confirm in writing."]
    return Outline(["Thank you."], [*move, f"{accept}.", "I accept."], closing)


def waiting(position: Position) -> Outline:
    voice = position.voice
    if not position.mine:
        return Outline([voice.opening], [voice.invite, "What do you have in mind?"], [])
    if position.is_advertised:
        return Outline([voice.opening], ["Is there anything you'd like to know?"], [])
    nudge = [
        "I wanted to follow up on my last message.",
        "Have you had a chance to think it over?",
    ]
    by_when = ["Could you let me know where you stand by the end of the week?", "Any news?"]
    return Outline([], nudge, by_when)


def withdrawing() -> Outline:
    move = [
        "I need to withdraw my offer, so please disregard it.",
        "Please disregard my proposal, which is withdrawn.",
        "I withdraw my offer.",
    ]
    return Outline([], move, ["I'm sorry for the change, and I'll get back to you.", "I'm sorry."])


def leaving(position: Position) -> Outline:
    move = [position.voice.leaving, "I've decided not to go ahead, so I'm ending our talks here."]
    closing = ["If anything changes, I'd be glad to hear from you.", "All the best."]
    return Outline(["Thank you for your time."], [*move, "I'm walking away."], closing)


def _stating(position: Position, terms: Outcome, lone: str, heading: str) -> list[str]:
    stated = position.stated(terms)
    if position.alone:
        return [lone.format(stated)]
    return [f"{heading if heading.endswith(':') else 'Here is what I propose:'}\n\n{stated}"]


def _step(position: Position, terms: Outcome) -> list[str]:
    """Say which way a lone price has moved."""
    if not position.price:
        return []
    now = position.stated(terms)
    way = "up" if position.paying else "down"
    return [f"I can come {way} to {now}."]


def _first_closing(position: Position) -> list[str]:
    plain = ["Would that work for you?", "What do you think?"]
    if position.alone or not position.theirs:
        return plain
    differing = position.changes_from(position.theirs[-1])
    kept = [name for name in position.deal.space.names if name not in differing]
    return [f"That keeps your terms on {_named(kept)}. {plain[0]}", *plain] if kept else plain


def _trade(position: Position, terms: Outcome, changes: dict[str, float]) -> list[str]:
    """Name what I gave. In return, ask for what I raised, or else for where we differ most."""
    given = [name for name, change in reversed(changes.items()) if change < 0]
    apart = position.changes_from(position.theirs[-1]) if position.theirs else {}
    wanted = (n for n, gain in (*changes.items(), *apart.items()) if gain > 0 and n not in given)
    asks = [f"In return, can we get this settled {position.voice.soon}?"]
    if name := next(wanted, None):
        value = position.value(name, terms[name])
        asks[:0] = [
            f"In return, I'm asking for {name}{' at' if value[:1].isdigit() else ':'} {value}.",
            "In return, I hope you can meet me on the rest.",
        ]
    moved = f"I've moved on {_named(given)}."
    return [*(f"{moved} {ask}" for ask in asks), f"I've moved towards you. {asks[-1]}"]


def _named(issues: list[str]) -> str:
    return listed(issues[:_MOST_NAMED])
