"""How the other side is assumed to behave."""

from random import Random

import numpy as np

from socialrl.dealfile.model import Style
from socialrl.planner.simulator import take
from socialrl.strategy.families import FAMILIES, Family, stack
from socialrl.strategy.humans import draw_humans
from socialrl.strategy.tactics import Tactic

_DRAWN = 500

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


def draw_tactics(
    style: Style, rng: np.random.Generator, count: int, *, lone_amount: bool
) -> Tactic:
    if style == "human":
        return draw_humans(rng, count, lone_amount=lone_amount)
    chance, picks = Random(int(rng.integers(2**32))), rng.integers(_DRAWN, size=count)
    drawn = stack([_STYLES[style](chance) for _ in range(_DRAWN)])
    return take(drawn, picks)._replace(empathy=None, micro=None)
