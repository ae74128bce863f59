"""What the talks so far say about the other side."""

from dataclasses import dataclass

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME, THEM, Talk
from socialrl.games import ClaimKind, Transcript
from socialrl.planner.packages import varied
from socialrl.planner.situation import Situation
from socialrl.strategy.counterpart import Turn, reply, scale_of

_RECENT = 12
"""Older offers than these add nothing that the later ones do not say."""
_TOO_SURPRISING = 0.02
_OUT_OF_CHARACTER = 0.1
"""The weight left to a world whose counterpart would have acted otherwise."""
_OFFER_SPREAD = 0.25
_BLUFF = 0.4
"""The weight left to a world in which their claim is false."""
_NEAR_LIMIT = 0.2


@dataclass(frozen=True)
class Evidence:
    """Each array has one entry for each world."""

    weights: Points
    shift: Points
    """Added to all their gains, where the guesses cannot explain the talks."""
    asking: Points
    """Their gain from their last offer, or from the one that they would open with."""
    scale: Points


def weigh(situation: Situation, transcript: Transcript, points: Points, rival: bool) -> Evidence:
    """Replay the talks in every world. `points` are the transcript's offers."""
    offers, room = transcript.offers[-_RECENT:], situation.stakes.room
    gains = situation.beliefs.gains(points[-_RECENT:])
    gains = np.maximum(gains, -1e3 * room)  # an offer may be one that their formula rules out
    weights, shift = _fit(situation, np.array([offer.seat for offer in offers]), gains)
    made = {offer.turn: gains[:, n] + shift for n, offer in enumerate(offers)}
    asking = situation.people.ambition * room
    scale, opened, answered = scale_of(asking, room), False, True
    mine: list[Points] = []
    for turn, talk in enumerate(transcript.talks):
        if turn in made and talk.seat == ME:
            mine, answered = [*mine[-1:], made[turn]], False
        elif turn in made:
            said = np.maximum(made[turn], 0)
            if not answered:
                conceded = mine[1] - mine[0] if mine[1:] else None
                seen = Turn(mine[-1], asking, scale, conceded, 0.0, opened, rival)
                weights = weights * _likelihood(situation, seen, said)
            if not opened:
                scale = np.maximum(scale * (not answered), scale_of(said, room))
            asking, opened, answered = said, True, True
        if talk.seat == THEM and talk.claim and turn >= min(made, default=0):
            true = _could_be_true(situation, talk, asking / scale, mine[-1] if mine else None)
            weights = weights * np.where(true, 1, _BLUFF)
    return Evidence(weights / weights.sum(), shift, asking, scale)


def _fit(situation: Situation, seats: Points, gains: Points) -> tuple[Points, Points]:
    """Keep worlds where they would take their own offers and, if rational, had to refuse mine."""
    refused = (seats == ME) & (np.arange(len(seats)) < len(seats) - 1) & situation.habits.rational
    least = -gains[:, seats == THEM].min(axis=1, initial=np.inf)
    most = -gains[:, refused].max(axis=1, initial=-np.inf)
    fits = (least <= 0) & (most > 0)
    if fits.mean() >= _TOO_SURPRISING:
        return fits.astype(np.float64), np.zeros(len(fits))
    # The guesses were wrong by an unknown amount, so move their limit far enough to fit.
    beyond = situation.errors
    shift = np.where(most > 0, least + beyond, np.maximum(most - beyond, least))
    return np.ones(len(fits)), np.where(fits, 0, shift)


def _likelihood(situation: Situation, turn: Turn, countered: Points) -> Points:
    """Return how well each world explains a refusal with this counter-offer. It is never zero."""
    expected = reply(situation.habits, situation.people, turn)
    surprise = (countered - expected.asking) / (_OFFER_SPREAD * turn.scale)
    return np.asarray((expected.counters + 0.01) * (_OUT_OF_CHARACTER + np.exp(-0.5 * surprise**2)))


def _could_be_true(
    situation: Situation, talk: Talk, room_left: Points, offered: Points | None
) -> np.ndarray | bool:
    assert talk.claim
    if talk.claim.kind is ClaimKind.OUTSIDE_OFFER:
        return offered is None or offered < 0
    if talk.claim.kind is not ClaimKind.PRIORITY:
        return room_left < _NEAR_LIMIT
    deal, start = situation.deal, situation.packages.points[:1]
    options = (varied(deal, start, column)[0] for column in range(start.shape[1]))
    stakes = [np.ptp(np.maximum(situation.beliefs.gains(each), -1e30), axis=1) for each in options]
    return np.asarray(np.argmax(stakes, axis=0) == deal.space.names.index(talk.claim.issue or ""))
