"""The named tactics. Each name draws its numbers afresh for an episode."""

import math
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from socialrl.strategy.humans import draw_human
from socialrl.strategy.tactics import Tactic

Family = Callable[[Random], Tactic]


def _log_uniform(chance: Random, low: float, high: float) -> float:
    return math.exp(chance.uniform(math.log(low), math.log(high)))


def _manner(chance: Random, tactic: Tactic) -> Tactic:
    """Vary how a tactic picks among the outcomes that meet its aspiration."""
    manner = chance.choice(["plain", "plain", "whimsical", "empathic"])
    whim = chance.uniform(0.3, 1.0) if manner == "whimsical" else 0.0
    return tactic._replace(whim=whim, empathy=1.0 if manner == "empathic" else None)


def _conceder(chance: Random) -> Tactic:
    tactic = Tactic(
        start=chance.choice([1.0, chance.uniform(0.8, 1.0)]),
        floor=chance.choice([0.0, chance.uniform(0.0, 0.5)]),
        exponent=_log_uniform(chance, 0.4, 10.0),
        reach=chance.choice([0.0, 1.0]),
        last_call=chance.choice([0.0, 1.0]),
    )
    return _manner(chance, tactic)


def _tit_for_tat(chance: Random) -> Tactic:
    tactic = Tactic(
        floor=chance.uniform(0.6, 0.95),
        reciprocity=chance.uniform(0.7, 1.5),
        lowest=chance.uniform(0.0, 0.3),
        last_call=chance.choice([0.0, 1.0]),
    )
    return _manner(chance, tactic)


def _pushover(chance: Random) -> Tactic:
    return Tactic(start=0.0, whim=chance.uniform(0.0, 0.5))


def _hardliner(chance: Random) -> Tactic:
    demand = chance.uniform(0.6, 1.0)
    return Tactic(start=demand, floor=demand)


def _holdout(chance: Random) -> Tactic:
    tactic = Tactic(start=chance.uniform(0.85, 1.0), floor=chance.uniform(0.0, 0.3), exponent=1e4)
    return _manner(chance, tactic._replace(last_call=0.0))


def _impatient(chance: Random) -> Tactic:
    return _conceder(chance)._replace(
        exponent=_log_uniform(chance, 0.4, 1.5),
        insult=chance.uniform(-0.5, 0.15),
        patience=float(chance.randint(1, 3)),
    )


def _micro(chance: Random) -> Tactic:
    return Tactic(micro=1.0, last_call=chance.choice([0.0, 1.0]))


def _competitor(chance: Random) -> Tactic:
    """Draw a tough, reactive style, such as people write for tournaments."""

    def sometimes(share: float, low: float, high: float) -> float:
        return chance.uniform(low, high) if chance.random() < share else 0.0

    manner = chance.random()
    return Tactic(
        start=1.0 - sometimes(0.3, 0.0, 0.12),
        floor=chance.choice([0.0, chance.uniform(0.0, 0.6), *2 * [chance.uniform(0.55, 0.95)]]),
        exponent=_log_uniform(chance, 0.5, 12.0),
        reach=chance.uniform(-1.0, 0.5),
        reciprocity=sometimes(0.3, -0.3, 0.6),
        optimism=sometimes(0.3, 0.3, 0.9),
        margin=sometimes(0.4, 0.0, 0.15),
        last_call=chance.choice([1.0, 1.0, 1.0, 1.0, 0.0, chance.uniform(0.0, 0.8)]),
        panic=chance.choice([0.0, 1.0, 1.0, 2.0]),
        whim=1.0 if manner < 0.6 else 0.0,
        empathy=1.0 if manner > 0.8 or manner < 0.15 else None,
    )


def _haggler(chance: Random) -> Tactic:
    """Draw a style that splits the difference, tires after a few offers, and may walk away."""
    touchy = chance.random() < 0.15
    return _manner(
        chance,
        Tactic(
            floor=chance.choice([1.0, 1.0, chance.random()]),
            splitting=chance.triangular(0.3, 0.7),
            indulgence=chance.choice([0.0, 1.0, 1.0, 1.0, 1.0, 2.0]),
            lowest=chance.uniform(0.0, 0.2),
            last_call=chance.choice([0.0, 0.0, 0.0, chance.uniform(0.0, 0.5)]),
            stamina=float(chance.randint(2, 5)),
            insult=chance.uniform(-0.95, -0.5) if touchy else -2.0,
            patience=float(chance.randint(1, 3)),
        ),
    )


def _believer(chance: Random) -> Tactic:
    return _conceder(chance)._replace(credulity=chance.uniform(0.6, 1.0), empathy=1.0, bluff=-1.0)


def _doubter(chance: Random) -> Tactic:
    return _conceder(chance)._replace(credulity=chance.uniform(-0.3, 0.0))


def _bluffer(chance: Random) -> Tactic:
    return _conceder(chance)._replace(bluff=chance.uniform(0.3, 0.9))


def _drawn_from(weights: dict[str, int]) -> Family:
    """Mix several families, and give each draw its own attitude to claims and broken trust."""

    def draw(chance: Random) -> Tactic:
        tactic = FAMILIES[chance.choices(list(weights), list(weights.values()))[0]](chance)
        believes, doubts = chance.uniform(0.5, 1.0), chance.uniform(-0.3, 0.0)
        return tactic._replace(
            credulity=chance.choice([believes, believes, doubts, None, None]),
            bluff=chance.choice([chance.uniform(0.3, 0.9), -1.0, None, None]),
            grudge=chance.uniform(0.1, 0.5),
        )

    return draw


_MIX = {
    "conceder": 3,
    "tit-for-tat": 2,
    "micro": 1,
    "pushover": 1,
    "hardliner": 1,
    "holdout": 1,
    "impatient": 1,
}
FAMILIES: dict[str, Family] = {
    "mix": _drawn_from(_MIX),
    "competitor": _competitor,
    "haggler": _haggler,
    "human": draw_human,
    "believer": _believer,
    "doubter": _doubter,
    "bluffer": _bluffer,
    "conceder": _conceder,
    "tit-for-tat": _tit_for_tat,
    "micro": _micro,
    "pushover": _pushover,
    "hardliner": _hardliner,
    "holdout": _holdout,
    "impatient": _impatient,
    # These baselines draw nothing at random.
    "linear": lambda _: Tactic(),
    "boulware": lambda _: Tactic(exponent=4.0),
    "adaptive": lambda _: Tactic(floor=0.1, exponent=8.0, reach=0.75, last_call=0.0, empathy=1.0),
}
# The training league's counterparts.
EVERYDAY = _drawn_from(_MIX | {"haggler": 3, "competitor": 1, "adaptive": 1, "human": 4})
MARKET = _drawn_from(_MIX | {"haggler": 40})
TOURNAMENT = _drawn_from({"competitor": 16, "boulware": 1, "conceder": 1, "micro": 2})


def stack(tactics: Sequence[Tactic]) -> Tactic:
    """Stack tactics into one whose fields are arrays, for a batch of episodes."""
    columns = ([number or 0.0 for number in column] for column in zip(*tactics, strict=True))
    return Tactic(*(np.array(column, dtype=np.float32) for column in columns))
