"""Decide what each row is evidence of: a final offer, an opening, a price paid, or nothing."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from socialrl.deal import Points
from socialrl.planner.history.limits import Kind
from socialrl.planner.history.rows import Mask, Rows, firm
from socialrl.planner.sampling import Indices

_KINDS = {"final": Kind.FINAL, "opening": Kind.OPENING, None: Kind.UNSTATED}
_FEW_REFUSALS = 0.05
"""With no more refusals than this, the rows are a record of purchases and not of offers."""
_BARE_REFUSALS = 2
"""Refusals of unstated stage with no acceptance beside them count as this many rows at most."""
_OPENING_CHANCE = 0.3
_MOST_VENDORS = 10


@dataclass(frozen=True)
class Evidence:
    """Every array has an entry for each row that was kept."""

    kinds: Indices
    accepted: Mask
    weights: Points
    unrelated: Mask
    """Rows whose answers do not follow their terms. They have no weight."""
    opening_chance: float


def as_evidence(rows: Rows, places: Points, room: float) -> Evidence:
    history = [past for past, kept in zip(rows.history, rows.kept, strict=True) if kept]
    kinds = np.array([_KINDS[past.stage] for past in history])
    accepted = np.array([past.accepted for past in history], dtype=bool)
    countered = np.array([past.countered for past in history], dtype=bool)
    # An offer that drew a counter was not the last word, whatever its label.
    kinds[countered & (kinds == Kind.FINAL)] = Kind.UNSTATED
    weights, unrelated = rows.weights[rows.kept], np.zeros(len(history), bool)
    for kind in _KINDS.values():
        if not (group := kinds == kind).any():
            continue
        if (~accepted[group]).mean() <= _FEW_REFUSALS:
            kinds[group & accepted] = Kind.PAID
            group &= ~accepted
        if kind is Kind.FINAL or not group.any():
            continue
        if accepted[group].any():
            unrelated[group] = _is_unrelated(places[group], accepted[group], room)
        elif kind is Kind.OPENING or countered[group].all():
            unrelated[group] = True
        else:
            weights[group] *= min(1, _BARE_REFUSALS / weights[group].sum())
    refused = (kinds == Kind.UNSTATED) & ~accepted
    share = countered[refused].mean() if refused.any() else 0
    opening_chance = float(_OPENING_CHANCE + (1 - _OPENING_CHANCE) * share)
    return Evidence(kinds, accepted, weights * ~unrelated, unrelated, opening_chance)


def _is_unrelated(places: Points, accepted: Mask, room: float) -> bool:
    """Apply the Cochran–Armitage test for a trend, asking less of a short table."""
    count = len(places)
    if count < 8 or places.std() < 0.3 * room:
        return False
    return bool(np.corrcoef(places, accepted)[0, 1] * np.sqrt(count) < min(2, count / 15))


@dataclass(frozen=True)
class Vendors:
    names: tuple[str, ...]
    """Those with an effect of their own, numbered from 1."""
    numbers: Indices
    counterpart: int
    """The number of this deal's counterpart, or 0."""


def vendors_of(rows: Rows, weights: Points) -> Vendors:
    typed = [past.vendor for past, kept in zip(rows.history, rows.kept, strict=True) if kept]
    spelled = {firm(name): name for name in reversed(typed)}
    counts = Counter(
        firm(name) for name, weight in zip(typed, weights, strict=True) if name and weight
    )
    mine = _match(rows.deal.counterpart, [spelled[key] for key in counts])
    keys = sorted(counts, key=lambda key: (key != mine, -counts[key]))[:_MOST_VENDORS]
    if len(keys) == 1 and not rows.deal.counterpart:
        keys = []  # A table of one vendor was presumably chosen for this deal.
    numbers = {key: number for number, key in enumerate(keys, start=1)}
    each = np.array([numbers.get(firm(name), 0) for name in typed], dtype=np.intp)
    return Vendors(tuple(spelled[key] for key in keys), each, numbers.get(mine, 0))


def _match(counterpart: str, names: list[str]) -> str:
    """Match the whole name, or else the first words of just one, as Acme does Acme Supplies."""
    wanted = firm(counterpart)
    if not wanted or wanted in map(firm, names):
        return wanted

    def starts(name: str) -> set[str]:
        words = name.split()[:10]
        return {firm(" ".join(words[:count])) for count in range(1, len(words))}

    close = [name for name in names if wanted in starts(name) or firm(name) in starts(counterpart)]
    return firm(close[0]) if len(close) == 1 else wanted
