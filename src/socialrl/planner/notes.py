"""What the reader should know about a plan that its figures do not show."""

from collections.abc import Iterator, Sequence

import numpy as np

from socialrl.deal import NumericIssue
from socialrl.dealfile.history import PastOffer
from socialrl.dealfile.model import ME, THEM
from socialrl.games import ClaimKind
from socialrl.planner.history import history_notes
from socialrl.planner.situation import Situation

_OFTEN = 0.25
_WORLDS = 2000


def notes(situation: Situation, history: Sequence[PastOffer]) -> Iterator[str]:
    if history:
        yield from history_notes(situation.deal, history)
    yield from _on_the_talks(situation)
    if issue := situation.deal.space.amount:
        yield from _on_the_range(situation, issue)


def _on_the_talks(situation: Situation) -> Iterator[str]:
    deal, last = situation.deal, situation.talks.my_last
    if situation.beliefs.shift.any():
        yield (
            "They did something that your guesses had all but ruled out, so the guess at their "
            "walk-away point was widened."
        )
    if len(situation.talks.offers) > deal.rounds[1]:
        yield "The talks have run past the rounds in the file, so up to two more are assumed."
    if last is not None and situation.packages.gains[last[0]] < 0:
        yield (
            "Your last offer is past your own limit, so the plan takes it as withdrawn. If you "
            "meant it, change your walk-away point or must-haves."
        )
    if not (situation.ceilings >= 0).any():
        return
    if _called_final(situation, THEM):
        yield (
            "They called their offer final. The plan allows that it may be a bluff, and assumes "
            "that they would still hear another offer. If they would not, theirs is the last word."
        )
    if _called_final(situation, ME):
        yield "You called your offer final. Moving now costs trust, which these odds do not count."


def _called_final(situation: Situation, seat: int) -> bool:
    """Return whether this side has called its latest offer final."""
    for talk in reversed(situation.deal.talks):
        if talk.seat == seat and talk.claim and talk.claim.kind is ClaimKind.FINAL_OFFER:
            return True
        if talk.seat == seat and talk.terms is not None:
            break
    return False


def _on_the_range(situation: Situation, issue: NumericIssue) -> Iterator[str]:
    deal, beliefs = situation.deal, situation.beliefs.take(situation.talks.world[:_WORLDS])
    ends = beliefs.gains(np.array([[issue.low], [issue.high]]))
    if max((ends > 0).all(axis=1).mean(), (ends < 0).all(axis=1).mean()) > _OFTEN:
        yield (
            f"Their walk-away point may well lie outside the range given for {issue.name}. "
            "The plan looks no further than its min and max."
        )
    around = deal.me.steps_around_limit(issue)
    if len(around) and not (situation.ceilings >= 0).any():
        between = np.linspace(around[0], around[1], 101)
        if (beliefs.gains(between[deal.my_gains(between) >= 0]) >= 0).any():
            yield (
                f"A deal may still fit between two steps of {issue.name}. "
                "Give it a smaller step, and plan again."
            )
