"""Convert NegMAS's steps and seconds to our rounds."""

import math
from typing import Any

from socialrl.deal import Rules
from socialrl.deal.scenario import MOST_ROUNDS

_STEPS_WITHOUT_LIMIT = 100
_SHARE_OF_TIME_USED = 0.97
"""The pace varies, so aim to finish a little early."""


def read_deadline(nmi: Any, state: Any, seat: int) -> tuple[int, Rules]:
    """Return the rounds opened before this seat's turn, and the rules as they look now."""
    parties = nmi.n_negotiators
    turns_a_step = 1 if nmi.one_offer_per_step else parties
    opened = state.step * turns_a_step + seat % turns_a_step
    # The last turns are too late to open a round: not everyone could answer.
    left = max(_steps(nmi, state) * turns_a_step - (parties - 1) - opened, 0)
    if opened + left > MOST_ROUNDS:
        ratio = (MOST_ROUNDS - 4 * parties) / (opened + left)
        opened, left = (
            parties * math.ceil(n // parties * ratio) + n % parties for n in (opened, left)
        )
    breakdown = 1 - (1 - nmi.pend) ** (1 / turns_a_step)
    return opened, Rules(max(opened + left, 1), breakdown=breakdown, claims=False)


def _steps(nmi: Any, state: Any) -> int:
    """Return the total steps. Under a time limit, estimate them from the pace so far."""
    steps = nmi.n_steps or math.inf
    if nmi.time_limit < math.inf and state.step and state.time:
        steps = min(steps, _SHARE_OF_TIME_USED * state.step * nmi.time_limit / state.time)
    return int(max(steps if steps < math.inf else _STEPS_WITHOUT_LIMIT, state.step + 1))
