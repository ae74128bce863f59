"""How several counterparts for one need compare, as plain data.

Every gain here is over one baseline: taking the best quote now or, if none is good enough, my own
alternative.
"""

from dataclasses import dataclass

from socialrl.deal import Outcome
from socialrl.planner.script import Script


@dataclass(frozen=True)
class Contender:
    name: str
    quote: Outcome | None
    """Its latest quote, if one stands."""
    extra: float
    """What dealing with it is worth to me, beyond the terms."""
    behind: float | None
    """How much worse its quote is than the baseline. None if I cannot take it."""
    action: str | None
    """The advised move, as in `Advice`. None where there is no point in simulating it."""
    offer: Outcome | None
    """What to offer it, or the offer of mine that it has yet to answer."""
    expected_gain: float
    """What pressing it adds to the baseline, on average, with the others to fall back on."""
    leverage: str
    """What I can truthfully tell it."""
    script: Script | None = None


@dataclass(frozen=True)
class Field:
    contenders: tuple[Contender, ...]
    """The one most worth pressing comes first."""
    press: str | None
    """Whom to press first. None if pressing would bring nothing."""
    take: str | None
    """Whose quote to take if nobody moves. None if my own alternative beats them all."""
    alternative: str | None
    """Whose quote I would take on walking away from the main counterpart."""
    agreed: str | None
    """The rival with whom I have already agreed, if there is one."""
    notes: tuple[str, ...]
    """What the comparison assumes."""
