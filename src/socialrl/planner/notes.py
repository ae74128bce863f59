"""What the reader should know about a plan that its figures do not show."""

from collections.abc import Iterator, Sequence

import numpy as np

from socialrl.deal import NumericIssue
from socialrl.dealfile import PastOffer
from socialrl.dealfile.guess_words import guess_words
from socialrl.planner.position import Position
from socialrl.planner.results import Package

_OFTEN = 0.25


def notes(position: Position, history: Sequence[PastOffer], aim: Package | None) -> Iterator[str]:
    if history:
        from socialrl.planner.history import history_notes  # it imports SciPy, which is slow

        yield from history_notes(position.deal, history)
    yield from _on_the_talks(position)
    if issue := position.deal.space.amount:
        yield from _on_the_range(position, issue)
    elif aim and not history and not position.evidence.shift.any():
        yield from _on_the_aim(position, aim)


def _on_the_aim(position: Position, aim: Package) -> Iterator[str]:
    deal, stakes = position.deal, position.situation.stakes
    name = None if stakes.column is None else deal.space.names[stakes.column]
    for guess in (each for each in deal.guesses if each.name == f"their walk-away {name}"):
        value = deal.space.encode(aim.terms)[stakes.column]
        if value < guess.low if stakes.slope > 0 else value > guess.high:
            yield (
                f"The {name} to aim for is beyond your guess at their limit, "
                f"{guess_words(deal, guess).span}. That guess was for other terms, and the plan "
                "counts on what the changes are worth to them. Check those guesses."
            )


def _on_the_talks(position: Position) -> Iterator[str]:
    if position.evidence.shift.any():
        yield (
            "They did something that your guesses had all but ruled out, so the guess at their "
            "walk-away point was widened."
        )
    if position.deadline and len(position.offers) > position.deal.rounds[1]:
        yield "The talks have run past their deadline, so up to two more offers are assumed."
    if position.mine.gains.min(initial=0) < 0:
        yield (
            "Your last offer is past your own limit, so the plan takes it as withdrawn. If you "
            "meant it, change your walk-away point or must-haves."
        )
    if not position.zone:
        return
    if position.reserve and position.deal.need != "high":
        yield (
            "The seed has made your first offers firmer, so that they do not point at your limit. "
            "Keep it secret, and keep it the same. Seed 0 gives the likelier deal."
        )
    if position.progress.their_last_word:
        yield (
            "They called their offer final. The plan allows that it may be a bluff, but takes "
            "them to be nearer their limit, and likelier to stop talking."
        )
    if position.progress.my_last_word:
        yield "You called your offer final, so the plan concedes nothing more."
    if position.deal.expires_in is not None:
        yield "The plan ends the talks, one way or the other, before your alternative expires."


def _on_the_range(position: Position, issue: NumericIssue) -> Iterator[str]:
    deal, beliefs = position.deal, position.beliefs
    ends = beliefs.gains(np.array([[issue.low], [issue.high]]))
    if max((ends > 0).all(axis=1).mean(), (ends < 0).all(axis=1).mean()) > _OFTEN:
        yield (
            f"Their walk-away point may well lie outside the range given for {issue.name}. "
            "The plan looks no further than its min and max."
        )
    around = deal.me.steps_around_limit(issue)
    if len(around) and not position.zone:
        between = np.linspace(around[0], around[1], 101)
        if (beliefs.gains(between[deal.my_gains(between) >= 0]) >= 0).any():
            yield (
                f"A deal may still fit between two steps of {issue.name}. "
                "Give it a smaller step, and plan again."
            )
