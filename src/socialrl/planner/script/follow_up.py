"""Questions to ask, and the objections to expect, the likeliest first."""

from collections.abc import Iterator

from socialrl.dealfile import THEM
from socialrl.games import ClaimKind
from socialrl.language.conduct.extraction import strongest_claim
from socialrl.planner.script.position import Position, listed

Answers = tuple[str, list[str]]
"""What they say, and my answers to it, the best first."""
_MOST_COMPARED = 3
_ASK = "What do you suggest?"
_THINK = "Thanks for being clear. I'll need some time to consider it."


def questions(position: Position, action: str) -> Iterator[str]:
    voice = position.voice
    if action == "accept":
        yield from voice.last_questions
    elif action in ("walk away", "withdraw"):
        yield "Is there anything on your side that I have missed?"
        yield "Is anything likely to change for you in the coming weeks?"
    else:
        yield from _priorities(position)
        if position.they_held and position.price:
            yield "What is stopping you from moving?"
        elif len(position.theirs) == 1 and position.price:
            yield "How did you get to your figure?"
        yield from voice.questions
    yield "Is there anything else I should know?"


def objections(position: Position, action: str, reasons: list[str]) -> list[Answers]:
    """`reasons` are sentences that may be repeated in an answer."""
    voice = position.voice
    probe = voice.probe, [voice.deflection, "I'd rather not get into that. What do you suggest?"]
    if action == "accept" and position.deal.meeting:
        return [("Something has come up.", ["No problem. Which times would suit you?", _ASK])]
    if action == "accept":
        keep = ["I'd need to think about that before I answer. What exactly would change?", _ASK]
        return [("There's just one more thing to add.", keep)]
    if action == "withdraw":
        sorry = ["I know, and I apologise. I wanted to tell you as soon as I could.", _ASK]
        return [("But you already offered that.", sorry), probe]
    if action == "walk away":
        listen = ["I'd be glad to listen. What did you have in mind?", _ASK]
        return [("Wait, what would it take?", listen), probe]
    if position.deal.meeting:
        return [(voice.pushback, ["No problem. Which times would suit you?", voice.invite]), probe]
    if not position.terms:
        first = ["You know this better than I do. What do you have in mind?", voice.invite]
        return [("You name a figure first.", first), probe]
    return _to_an_offer(position, reasons, probe)


def _to_an_offer(position: Position, reasons: list[str], probe: Answers) -> list[Answers]:
    voice, claims = position.voice, _their_claims(position)
    ask = (
        "What would work for you, and why?" if position.alone else "Which part is hardest for you?"
    )
    backed = [f"I hear you. {reason} {ask}" for reason in reasons[:2]]
    room = "anything else you could do" if position.alone else "room on the other terms"
    final = [f"I understand. Before I decide, is there {room}?", _THINK]
    rival = [
        "I understand, and I'm still interested. When do you need to decide?",
        "Thanks for letting me know. When do you need to decide?",
    ]
    split = [
        "Thanks for suggesting it. Let me think about it. Is that a firm offer from your side?",
        "It's good to hear that you have some room. What would your new number be?",
    ]
    stuck = position.they_held
    called_final = bool(claims & {ClaimKind.FINAL_OFFER, ClaimKind.LIMIT})
    has_rivals = ClaimKind.OUTSIDE_OFFER in claims or position.deal.bidders
    can_split = position.price and position.mine and position.theirs
    ranked = [
        (3, (voice.pushback, [*backed, f"I hear you. {ask}", ask])),
        (
            5 if called_final or stuck else 1 + bool(position.mine),
            ("That's my final offer.", final),
        ),
        (4 if has_rivals else 1, (voice.rival, rival)),
        (0.5 if position.mine else 2, probe),
        (2.5 if can_split and not stuck else 0, ("Let's split the difference.", split)),
    ]
    return [answers for rank, answers in sorted(ranked, key=lambda each: -each[0]) if rank]


def _priorities(position: Position) -> Iterator[str]:
    if position.alone:
        if position.price and position.mine:
            yield "Apart from the money, what matters to you here?"
        return
    names = list(position.deal.space.names)
    apart = list(position.changes_from(position.theirs[-1])) if position.theirs else []
    # In the file's order, since the order of their worth to me is private.
    compared = [n for n in names if n in apart[:_MOST_COMPARED]] if len(apart) > 1 else names
    yield f"Which matters most to you: {listed(compared[:_MOST_COMPARED], 'or')}?"
    others = [name for name in apart or names if not position.price or name != position.price.name]
    if others:
        yield f"How flexible are you on {others[0]}?"


def _their_claims(position: Position) -> set[ClaimKind]:
    deal = position.deal
    recent = [talk for talk in deal.talks if talk.seat == THEM][-2:]
    claims = (talk.claim or strongest_claim(talk.text, deal.space, talk.terms) for talk in recent)
    return {claim.kind for claim in claims if claim}
