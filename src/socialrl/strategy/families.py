"""The named tactics. Each name draws its numbers afresh for an episode."""

import math
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from socialrl.strategy.humans import draw_human
from socialrl.strategy.tactics import Tactic

Family = Callable[[Random], Tactic]


def _log_uniform(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def _manner(rng: Random, tactic: Tactic) -> Tactic:
    """Vary how a tactic picks among the outcomes that meet its aspiration."""
    manner = rng.choice(["plain", "plain", "random", "empathic"])
    randomness = rng.uniform(0.3, 1.0) if manner == "random" else 0.0
    return tactic._replace(randomness=randomness, empathy=1.0 if manner == "empathic" else None)


def _conceder(rng: Random) -> Tactic:
    tactic = Tactic(
        start=rng.choice([1.0, rng.uniform(0.8, 1.0)]),
        floor=rng.choice([0.0, rng.uniform(0.0, 0.5)]),
        exponent=_log_uniform(rng, 0.4, 10.0),
        reach=rng.choice([0.0, 1.0]),
        endgame_threshold=rng.choice([0.0, 1.0]),
    )
    return _manner(rng, tactic)


def _tit_for_tat(rng: Random) -> Tactic:
    tactic = Tactic(
        floor=rng.uniform(0.6, 0.95),
        reciprocity=rng.uniform(0.7, 1.5),
        lowest=rng.uniform(0.0, 0.3),
        endgame_threshold=rng.choice([0.0, 1.0]),
    )
    return _manner(rng, tactic)


def _pushover(rng: Random) -> Tactic:
    return Tactic(start=0.0, randomness=rng.uniform(0.0, 0.5))


def _hardliner(rng: Random) -> Tactic:
    demand = rng.uniform(0.6, 1.0)
    return Tactic(start=demand, floor=demand)


def _holdout(rng: Random) -> Tactic:
    tactic = Tactic(start=rng.uniform(0.85, 1.0), floor=rng.uniform(0.0, 0.3), exponent=1e4)
    return _manner(rng, tactic._replace(endgame_threshold=0.0))


def _impatient(rng: Random) -> Tactic:
    return _conceder(rng)._replace(
        exponent=_log_uniform(rng, 0.4, 1.5),
        leave_below=rng.uniform(-0.5, 0.15),
        patience=float(rng.randint(1, 3)),
    )


def _micro(rng: Random) -> Tactic:
    return Tactic(micro=1.0, endgame_threshold=rng.choice([0.0, 1.0]))


def _competitor(rng: Random) -> Tactic:
    """Draw a tough, reactive style, such as people write for tournaments."""

    def sometimes(share: float, low: float, high: float) -> float:
        return rng.uniform(low, high) if rng.random() < share else 0.0

    manner = rng.random()
    return Tactic(
        start=1.0 - sometimes(0.3, 0.0, 0.12),
        floor=rng.choice([0.0, rng.uniform(0.0, 0.6), *2 * [rng.uniform(0.55, 0.95)]]),
        exponent=_log_uniform(rng, 0.5, 12.0),
        reach=rng.uniform(-1.0, 0.5),
        reciprocity=sometimes(0.3, -0.3, 0.6),
        optimism=sometimes(0.3, 0.3, 0.9),
        margin=sometimes(0.4, 0.0, 0.15),
        endgame_threshold=rng.choice([1.0, 1.0, 1.0, 1.0, 0.0, rng.uniform(0.0, 0.8)]),
        endgame_left=rng.choice([0.0, 1.0, 1.0, 2.0]),
        randomness=1.0 if manner < 0.6 else 0.0,
        empathy=1.0 if manner > 0.8 or manner < 0.15 else None,
    )


def _haggler(rng: Random) -> Tactic:
    """Draw a style that splits the difference, tires after a few offers, and may walk away."""
    touchy = rng.random() < 0.15
    return _manner(
        rng,
        Tactic(
            floor=rng.choice([1.0, 1.0, rng.random()]),
            splitting=rng.triangular(0.3, 0.7),
            tolerance=rng.choice([0.0, 1.0, 1.0, 1.0, 1.0, 2.0]),
            lowest=rng.uniform(0.0, 0.2),
            endgame_threshold=rng.choice([0.0, 0.0, 0.0, rng.uniform(0.0, 0.5)]),
            stamina=float(rng.randint(2, 5)),
            leave_below=rng.uniform(-0.95, -0.5) if touchy else -2.0,
            patience=float(rng.randint(1, 3)),
        ),
    )


def _believer(rng: Random) -> Tactic:
    return _conceder(rng)._replace(credulity=rng.uniform(0.6, 1.0), empathy=1.0, bluff=-1.0)


def _doubter(rng: Random) -> Tactic:
    return _conceder(rng)._replace(credulity=rng.uniform(-0.3, 0.0))


def _bluffer(rng: Random) -> Tactic:
    return _conceder(rng)._replace(bluff=rng.uniform(0.3, 0.9))


def _inferring(rng: Random) -> Tactic:
    """Draw a style that works out their limit from their opening, and comes down only to that."""
    return Tactic(
        exponent=_log_uniform(rng, 0.3, 2.0),
        inference=rng.choice([rng.uniform(1.2, 3.2), 3.1]),
        endgame_threshold=rng.choice([0.0, 1.0, 1.0]),
    )


def _opportunist(rng: Random) -> Tactic:
    """Draw a style that asks for more the more it is offered, and may harden near the end."""
    return Tactic(
        floor=rng.uniform(0.0, 0.3),
        exponent=_log_uniform(rng, 0.25, 2.5),
        optimism=rng.uniform(0.7, 1.0),
        reciprocity=rng.uniform(-0.5, 0.0),
        relapse=rng.choice([0.0, rng.uniform(0.5, 1.0)]),
        randomness=rng.choice([0.0, 1.0, 1.0]),
    )


def _drawn_from(weights: dict[str, int]) -> Family:
    """Mix several families, and give each draw its own attitude to claims and broken trust."""

    def draw(rng: Random) -> Tactic:
        tactic = FAMILIES[rng.choices(list(weights), list(weights.values()))[0]](rng)
        believes, doubts = rng.uniform(0.5, 1.0), rng.uniform(-0.3, 0.0)
        return tactic._replace(
            credulity=rng.choice([believes, believes, doubts, None, None]),
            bluff=rng.choice([rng.uniform(0.3, 0.9), -1.0, None, None]),
            min_trust=rng.uniform(0.1, 0.5),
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
    "inferring": _inferring,
    "opportunist": _opportunist,
    # These baselines draw nothing at random.
    "linear": lambda _: Tactic(),
    "boulware": lambda _: Tactic(exponent=4.0),
    "adaptive": lambda _: Tactic(
        floor=0.1, exponent=8.0, reach=0.75, endgame_threshold=0.0, empathy=1.0
    ),
}
# The training league's counterparts.
EVERYDAY = _drawn_from(_MIX | {"haggler": 4, "adaptive": 1, "human": 2, "inferring": 1})
IN_GROUPS = _drawn_from(_MIX | {"haggler": 3, "competitor": 1, "adaptive": 1, "human": 4})
MARKET = _drawn_from(_MIX | {"haggler": 40, "inferring": 2})
TOURNAMENT = _drawn_from(
    _MIX | {"competitor": 5, "opportunist": 8, "tit-for-tat": 3, "adaptive": 1}
)


def stack(tactics: Sequence[Tactic]) -> Tactic:
    """Stack tactics into one whose fields are arrays, for a batch of episodes."""
    columns = ([number or 0.0 for number in column] for column in zip(*tactics, strict=True))
    return Tactic(*(np.array(column, dtype=np.float32) for column in columns))
