"""Claims, and when each is false. Saying nothing is never a lie.

The rules use operators only, so they serve single moves and JAX batches alike. A *gain* is 0 at a
party's reservation value and 1 at its best outcome.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

NEAR_LIMIT = 0.05
"""The most that an offer may gain its maker, and still truly be at its limit."""


class ClaimKind(StrEnum):
    LIMIT = "limit"
    """This offer is as far as my principal can go."""
    OUTSIDE_OFFER = "outside_offer"
    """My principal has an alternative that beats your last offer."""
    FINAL_OFFER = "final_offer"
    """I will settle for nothing less than this offer."""
    PRIORITY = "priority"
    """No issue matters more to my principal than this one."""


@dataclass(frozen=True)
class Claim:
    kind: ClaimKind
    issue: str | None = None
    """The issue that a priority names."""


def is_false_limit(offered_gain: Any) -> Any:
    return offered_gain > NEAR_LIMIT


def is_false_outside_offer(received_gain: Any) -> Any:
    return received_gain >= 0


def is_false_priority(stake: Any, highest_stake: Any) -> Any:
    return stake < 0.999 * highest_stake


def breaks_final_offer(gain: Any, promised_gain: Any) -> Any:
    """A final offer turns false when its maker offers or accepts less."""
    return gain < promised_gain - 1e-6
