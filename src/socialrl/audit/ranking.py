"""Rank things within their own market. A fixed threshold does not carry between markets."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from socialrl.files import InputError
from socialrl.files.columns import plain_name
from socialrl.files.panel import Floats

FEWEST_IN_BASELINE = 10
_SHORTEST, _MOST_STRETCHES = 5, 12


@dataclass(frozen=True)
class Stretch:
    first: str
    last: str
    span: tuple[int, int]
    rank: float
    """The mean rank of its periods or tenders, where 0.5 is usual."""
    evidence: str


def ranks_among(values: Floats, usual: Floats) -> Floats:
    """Return the share of the `usual` values that lie below each value, counting ties as half."""
    usual, values = np.sort(usual.round(12)), values.round(12)
    below = np.searchsorted(usual, values, "left") + np.searchsorted(usual, values, "right")
    return np.asarray(below / (2 * len(usual)))


def stretches(values: Floats) -> list[slice]:
    """Cut a series where its mean changes, by binary segmentation. The highest parts come first."""
    cuts = [0, len(values)]
    penalty = 3 * np.log(len(values)) * np.diff(values).var() / 2 if len(values) > 2 else 0
    while len(cuts) <= _MOST_STRETCHES:
        gain, at = max(_best_cut(values, start, stop) for start, stop in pairwise(cuts))
        if gain <= max(penalty, 1e-12):
            break
        cuts = sorted([*cuts, at])
    parts = [slice(*ends) for ends in pairwise(cuts)] if len(cuts) > 2 else []
    return sorted(parts, key=lambda part: -values[part].mean())


def _best_cut(values: Floats, start: int, stop: int) -> tuple[float, int]:
    part = values[start:stop] - values[start:stop].mean()
    before = np.arange(_SHORTEST, len(part) - _SHORTEST + 1)
    if not len(before):
        return 0.0, start
    gains = np.cumsum(part)[before - 1] ** 2 * len(part) / (before * (len(part) - before))
    return float(gains.max()), start + int(before[gains.argmax()])


def in_range(typed: str, *names: Sequence[str]) -> NDArray[np.bool_]:
    """Mark the range `FIRST..LAST`. An end may be left open, or be the start of a date."""
    ends, count = [plain_name(end) for end in typed.partition("..")[::2]], len(names[0])
    places = []
    for end in ends:
        spelled = [(at, plain_name(name)) for each in names for at, name in enumerate(each)]
        found = [at for at, name in spelled if end in (name, "")]
        if not (found := found or [at for at, name in spelled if name.startswith(f"{end}-")]):
            raise InputError(
                f"--baseline: the table has no {end!r}; it runs from {names[-1][0][:40]} to "
                f"{names[-1][-1][:40]}"
            )
        places.append(found)
    marked = (np.arange(count) >= min(places[0])) & (np.arange(count) <= max(places[1]))
    if not FEWEST_IN_BASELINE <= marked.sum() < count:
        raise InputError(
            f"--baseline {typed}: holds {marked.sum():,} of {count:,}; it needs at least "
            f"{FEWEST_IN_BASELINE}, and must leave some to compare"
        )
    return marked
