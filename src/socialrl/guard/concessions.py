"""Moves that are within the limit, but give up more than they need to."""

from collections.abc import Iterator

from socialrl.deal import Outcome
from socialrl.games import Action
from socialrl.guard.context import Context

_NOTHING = 1e-9


def needless_concessions(action: Action, terms: Outcome | None, context: Context) -> Iterator[str]:
    gain_of, standing = context.mandate.gain, context.standing
    if action is Action.WALK_AWAY and standing and gain_of(standing) > _NOTHING:
        yield "It walks away from an offer that is better than no deal."
    if terms is None:
        return
    gain = gain_of(terms)
    if gain < _NOTHING:
        yield "It is right on the walk-away point, so it gains nothing over no deal."
    if action is Action.OFFER and standing and gain < gain_of(standing) - _NOTHING:
        yield "It gives them more than they asked for: their own offer is better for you."
    elif any(gain < gain_of(offer.terms) - _NOTHING for offer in context.theirs[-4:]):
        yield "It settles for less than they offered earlier."
    if context.mine:
        yield from _after_my_offer(action, gain, context)
    elif action is Action.ACCEPT and context.theirs and gain < 1 - _NOTHING:
        yield "It accepts without having made a counter-offer."


def _after_my_offer(action: Action, gain: float, context: Context) -> Iterator[str]:
    last = context.mandate.gain(context.mine[-1].terms)
    if action is not Action.OFFER or gain >= last - _NOTHING:
        return
    if not context.answered():
        yield "It bids against itself: they have made no offer since your last one."
    elif not context.they_moved():
        yield "It concedes again, though they have not moved since your last offer."
    elif context.mandate.space.amount and _NOTHING <= gain < last / 2 - _NOTHING:
        yield "It gives up more than half of the room that is left, in one step."
