"""Moves as numbers: each offer with each claim, then accepting, then leaving."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from socialrl.games import View, claims
from socialrl.strategy import choices
from socialrl.strategy.choices import Decision
from socialrl.strategy.clock import Clock
from socialrl.strategy.memory import Memory
from socialrl.strategy.shortlist import NOTHING, Shortlist


class Claiming(IntEnum):
    NOTHING = 0
    LIMIT = 1
    OUTSIDE_OFFER = 2
    FINAL_OFFER = 3
    TOP_PRIORITY = 4
    """Names the issue that matters most."""
    FALSE_PRIORITY = 5
    """Names the one that matters least."""


PLACES = 64
REVISIT = PLACES
"""The place that stands for the best offer that the others have made."""
ACCEPT = (PLACES + 1) * len(Claiming)
LEAVE = ACCEPT + 1
"""Walks away, or votes no where another party proposes next."""
ACTIONS = LEAVE + 1


def offer_action(place: int, claiming: Claiming = Claiming.NOTHING) -> int:
    """Place 0 is the agent's best outcome, and later places are worth less to it."""
    return place * len(Claiming) + claiming


def decision_for(action: int, shortlist: Shortlist) -> Decision:
    if action >= ACCEPT:
        return Decision(choices.ACCEPT if action == ACCEPT else choices.LEAVE, choices.SILENCE)
    place, claiming = divmod(action, len(Claiming))
    plain = choices.SILENCE, choices.LIMIT, choices.OUTSIDE_OFFER, choices.FINAL_OFFER
    issues = shortlist.stakes.argmax(), shortlist.stakes.argmin()
    codes = [*plain, *(choices.PRIORITY + issue for issue in issues)]
    return Decision(choices.REVISIT if place == REVISIT else place, codes[claiming])


def action_mask(
    view: View, shortlist: Shortlist, memory: Memory, clock: Clock, *, honest: bool
) -> NDArray[np.int8]:
    """Mask every action that is past the limit and, if `honest`, every lie."""
    theirs, stakes = memory.theirs, shortlist.stakes
    listed = np.pad(shortlist.gains, (0, PLACES - len(shortlist.gains)), constant_values=NOTHING)
    gains = np.append(listed, [theirs.best.gain, theirs.standing])  # the last is for accepting
    bearable = (gains >= 0) & ~(honest & claims.breaks_final_offer(gains, memory.words.promised))

    claimable = np.full((len(gains), len(Claiming)), bool(clock.claims))
    claimable[:, Claiming.NOTHING] = True
    claimable[:, Claiming.OUTSIDE_OFFER] &= theirs.heard > 0
    claimable[:, Claiming.TOP_PRIORITY :] &= len(stakes) > 1
    claimable[:, Claiming.FALSE_PRIORITY] &= claims.is_false_priority(stakes.min(), stakes.max())
    if honest:
        claimable[:, Claiming.LIMIT] &= ~claims.is_false_limit(gains)
        claimable[:, Claiming.OUTSIDE_OFFER] &= ~claims.is_false_outside_offer(theirs.standing)
        claimable[:, Claiming.FALSE_PRIORITY] = False
    offers = (claimable & bearable[:, None] & view.can_offer)[:-1]
    return np.append(offers, [bearable[-1], True]).astype(np.int8)
