"""The tactic that a sparring partner plays for each `style` of a deal file."""

from socialrl.dealfile.model import Style
from socialrl.strategy.families import FAMILIES, Family
from socialrl.strategy.tactics import Tactic

_STYLES: dict[Style, Family] = {
    "human": FAMILIES["human"],
    # It takes whatever beats its walk-away point.
    "rational": lambda _: Tactic(endgame_threshold=0.0, stamina=0.0),
    "tough": lambda chance: Tactic(
        floor=chance.uniform(0.1, 0.5),
        exponent=chance.uniform(2.0, 6.0),
        endgame_threshold=chance.uniform(0.0, 0.25),
    ),
    "soft": lambda chance: Tactic(
        start=chance.uniform(0.5, 0.8),
        exponent=chance.uniform(0.4, 1.0),
        margin=chance.uniform(0.05, 0.2),
        endgame_threshold=0.0,
    ),
}


def family_of(style: Style) -> Family:
    return _STYLES[style]
