"""Which of my guesses matter: the plan if each lay in the low or the high third of its range."""

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import Guess
from socialrl.planner.decisions import Decision
from socialrl.planner.results import Assumption
from socialrl.planner.sampling import Indices

_WORTH_A_CHANGE = 0.02


def assumptions(decision: Decision) -> tuple[Assumption, ...]:
    """The guess most worth finding out comes first."""
    position = decision.position
    quantiles = position.beliefs_in(decision.plain_search[0].simulator.worlds).quantiles
    # My side is valued at its average, so the effect of a shared guess would be misstated.
    found = [
        _assumption(decision, guess, column)
        for guess, column in zip(position.deal.guesses, quantiles.T, strict=True)
        if guess not in position.deal.shared_guesses
    ]
    found.sort(key=lambda each: -abs(each.gain_if_high - each.gain_if_low))
    return tuple(sorted(found, key=lambda each: -each.worth_knowing * each.changes_advice))


def _assumption(decision: Decision, guess: Guess, quantiles: Points) -> Assumption:
    (search, trials), position = decision.plain_search, decision.position
    gains, firsts = trials.gains, trials.ladders.rungs[:, 0]

    def best_for(people: Indices | slice) -> int:
        return int(search.scores(trials, people).argmax())

    low, _, high = thirds = np.array_split(np.argsort(quantiles), 3)
    overall, if_low, if_high = best_for(slice(None)), best_for(low), best_for(high)
    # A ladder is picked on one half and scored on the other, so that luck does not count.
    halves = [(third[n::2], third[1 - n :: 2]) for third in thirds for n in (0, 1)]
    added = [(gains[best_for(a), b] - gains[overall, b]).mean() for a, b in halves]
    worth = max(float(np.mean(added)), 0.0)
    matters = worth > _WORTH_A_CHANGE * gains[overall].mean() and firsts[if_low] != firsts[if_high]
    if_low, if_high = (if_low, if_high) if matters else (overall, overall)
    return Assumption(
        guess=guess.name,
        low=guess.decode(float(guess.at(quantiles[low]).mean())),
        high=guess.decode(float(guess.at(quantiles[high]).mean())),
        worth_knowing=worth,
        offer_if_low=position.package(position.rungs.terms(firsts[if_low])),
        offer_if_high=position.package(position.rungs.terms(firsts[if_high])),
        gain_if_low=float(gains[if_low, low].mean()),
        gain_if_high=float(gains[if_high, high].mean()),
        changes_advice=bool(matters),
    )
