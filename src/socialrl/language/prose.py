"""A counterpart's moves in varied, everyday words, for agents that speak only prose.

Like the stock sentences, they assert nothing. They are not chosen for our own reader's sake.
"""

from random import Random

from socialrl.deal import Outcome, Space
from socialrl.games import Action, Move
from socialrl.language.packages import term_words
from socialrl.language.wording import describe, phrase_claim

_FIRST_OFFERS = (
    "We'd be looking at {}.",
    "To get things started, how about {}?",
    "My proposal would be {}. Let me know what you think.",
    "I had {} in mind.",
    "Thanks for your interest. I can offer {}.",
    "Would {} work for you?",
)
_COUNTERS = (
    "That doesn't quite work for me. Could you do {}?",
    "I've had another look, and I can go to {}.",
    "We're still some way apart. What would you say to {}?",
    "hmm, not at that. {} and we can talk",
    "I appreciate the offer. From my side it would have to be {}.",
    "Let me counter with {}.",
    "Thanks for coming back to me. How does {} sound?",
    "I'd be comfortable with {}, if that suits you.",
)
_REPEATS = (
    "I'm staying at {}, I'm afraid.",
    "My position hasn't changed: {}.",
    "Still {} from me.",
)
_ANSWERS = {
    Action.ACCEPT: (
        "That works for me. We have a deal.",
        "Great, I accept.",
        "Deal. Thanks for working with me on this.",
        "All right, you have yourself a deal.",
    ),
    Action.REJECT: ("Sorry, that doesn't work for me.", "No, I can't agree to that."),
    Action.WALK_AWAY: (
        "I don't think we're going to get there, so I'll leave it. All the best.",
        "I've decided not to go ahead. Thanks for your time.",
    ),
}
_GREETINGS, _CLOSINGS = ("Hi,", "Hello,", "Good morning,"), ("Thanks", "Best regards", "Cheers")
_AS_A_LETTER = 0.35


def in_prose(
    move: Move, space: Space, speaker: int, unit: str, earlier: list[Outcome], random: Random
) -> str:
    """`earlier` are the offers of both sides so far."""
    if move.action is Action.OFFER and move.outcome:
        repeats = earlier[-2:-1] == [move.outcome]
        sentence = random.choice(_REPEATS if repeats else _COUNTERS if earlier else _FIRST_OFFERS)
        text = sentence.format(terms_in_prose(move.outcome, space, speaker, unit))
    else:
        text = random.choice(_ANSWERS.get(move.action, ("",)))
    text = f"{text} {phrase_claim(move.claim)}" if move.claim else text
    if text and random.random() < _AS_A_LETTER:
        return f"{random.choice(_GREETINGS)}\n\n{text}\n\n{random.choice(_CLOSINGS)}"
    return text


def terms_in_prose(terms: Outcome, space: Space, speaker: int, unit: str) -> str:
    if unit and space.amount:
        return term_words(space.amount, terms[space.amount.name], unit)
    currency = unit.partition(" ")[0] or "$"
    return describe(terms, space, speaker=speaker, currency=currency)
