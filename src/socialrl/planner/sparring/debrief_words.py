"""The debrief in plain words, for any face to lay out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from socialrl.dealfile.guess_words import guess_words
from socialrl.dealfile.model import Deal
from socialrl.games import ClaimKind
from socialrl.language.packages import amount
from socialrl.planner.sparring.debrief import Bluff, Choice, Debrief, Revealed, Review
from socialrl.planner.sparring.worth import terms_words, worth_words

_NO_DEAL = {
    "you walked away": "You walked away",
    "they left": "They walked away",
    "they refused": "They refused the last offer",
    "out of time": "Time ran out",
    "broke down": "The talks broke down",
    "stopped": "You stopped early",
}


@dataclass(frozen=True)
class Section:
    title: str
    lines: tuple[str, ...]


def debrief_sections(debrief: Debrief, deal: Deal) -> list[Section]:
    given = [f"Round {giveaway.round}: {giveaway.text}" for giveaway in debrief.giveaways]
    if debrief.turns and not given:
        given = ["Nothing that these checks can find."]
    sections = {
        "Result": [_result(debrief, deal)],
        "Their hidden limits, drawn from your guesses": [
            _revealed(limit, deal) for limit in _telling_limits(debrief, deal)
        ],
        "Their bluffs": [_bluff(bluff, deal) for bluff in debrief.their_bluffs],
        "Left on the table": list(_left(debrief, deal)),
        "What you gave away": given,
        "Turn by turn, on what you knew then": [_review(turn, deal) for turn in debrief.turns],
    }
    return [Section(title, tuple(lines)) for title, lines in sections.items() if lines]


def _result(debrief: Debrief, deal: Deal) -> str:
    if debrief.agreed is None:
        return f"No deal. {_NO_DEAL[debrief.result]}, which leaves you your best alternative."
    terms = debrief.agreed.terms
    return (
        f"A deal at {terms_words(deal, terms)}. It {worth_words(deal, terms)}, "
        f"and gains them {amount(debrief.agreed.their_gain, deal.unit)}."
    )


def _telling_limits(debrief: Debrief, deal: Deal) -> list[Revealed]:
    """A meeting has a guess for every slot, so only the agreed slot's and the best's are shown."""
    splits = (split for split in (debrief.agreed, debrief.best) if split)
    slots = tuple(str(slot) for split in splits for slot in split.terms.values())
    return [each for each in debrief.their_limits if not deal.meeting or each.guess.endswith(slots)]


def _revealed(limit: Revealed, deal: Deal) -> str:
    guess = next(each for each in deal.guesses if each.name == limit.guess)
    words = guess_words(deal, guess)
    # Three figures could round a limit to the wrong side of an offer.
    value = round(limit.value, 2 - math.floor(math.log10(limit.high - limit.low or 1)))
    name = words.subject[:1].upper() + words.subject[1:]
    return f"{name}: {words.value(value)} (you guessed {words.span})."


def _bluff(bluff: Bluff, deal: Deal) -> str:
    said = (
        "They called their offer their limit, but it"
        if bluff.claim is ClaimKind.LIMIT
        else "They spoke of a better option, but your offer"
    )
    return f"Round {bluff.round}: {said} gained them {amount(bluff.their_gain, deal.unit)}."


def _left(debrief: Debrief, deal: Deal) -> Iterator[str]:
    best, agreed, both = debrief.best, debrief.agreed, debrief.better_for_both
    if best is None and agreed:
        yield "Nothing. No package beat both walk-away points, so you should have walked away."
    elif best is None:
        yield "Nothing. No package beat both walk-away points, so no deal was the right result."
    elif agreed and debrief.left_on_table <= 0:
        yield "Nothing. No package within their limit was better for you."
    else:
        yield (
            f"{amount(debrief.left_on_table, deal.unit)}. The best package for you within their "
            f"limit was {terms_words(deal, best.terms)}, though they might have held out."
        )
    if both and agreed:
        mine = amount((both.my_gain or 0) - (agreed.my_gain or 0), deal.unit)
        theirs = amount(both.their_gain - agreed.their_gain, deal.unit)
        yield (
            f"Better for both: {terms_words(deal, both.terms)}. That is {mine} more for you, "
            f"and {theirs} more for them."
        )


def _review(review: Review, deal: Deal) -> str:
    did = {"offer": "offered", "accept": "accepted", "walk away": "walked away"}
    made = f"Round {review.round}: You {did[review.made.action]}{_terms(review.made, deal)}."
    if review.better is None:
        return f"{made} The planner finds nothing clearly better."
    better = f"{review.better.action}{_terms(review.better, deal)}"
    if review.difference is None:
        return f"{made} The planner would {better}."
    more = amount(review.difference, deal.unit)
    return f"{made} Better: {better}, for {more} more on average."


def _terms(choice: Choice, deal: Deal) -> str:
    return f" {terms_words(deal, choice.terms)}" if choice.terms else ""
