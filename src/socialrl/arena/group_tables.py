"""Group scenarios as arrays, padded to the most seats and issues among them."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import numpy as np

from socialrl.deal import Scenario
from socialrl.strategy.arrays import Array
from socialrl.strategy.groups.floor import Floor, open_floor
from socialrl.strategy.shortlist import NOTHING, SHORTLIST_SIZE, Shortlist, survey


class Tables(NamedTuple):
    """Every array has a leading axis of scenarios."""

    floor: Floor
    shortlists: Shortlist  # [seat, ...]
    gains: Array
    """[proposer, place, seat]: what each outcome on each shortlist gains each seat."""
    ceilings: Array
    """[seat]: the most that it gains from an outcome that could carry; negative with none."""


def tables_of(scenarios: Sequence[Scenario]) -> Tables:
    """Stack scenarios. Each needs a space small enough to list, and an outcome for each party."""
    seats = max(len(scenario.parties) for scenario in scenarios)
    issues = max(len(scenario.space.issues) for scenario in scenarios)
    each = [_table(scenario, seats, issues) for scenario in scenarios]
    tables: Tables = jax.device_put(jax.tree.map(lambda *arrays: np.stack(arrays), *each))
    return tables


def _table(scenario: Scenario, seats: int, issues: int) -> Tables:
    parties = len(scenario.parties)
    outlooks = [survey(scenario.space, party) for party in scenario.parties]
    shortlists = [outlook.shortlist(SHORTLIST_SIZE, issues) for outlook in outlooks]
    shortlists += shortlists[:1] * (seats - parties)
    listed = np.stack([np.resize(o.points, (SHORTLIST_SIZE, o.points.shape[1])) for o in outlooks])
    gains = np.zeros((seats, SHORTLIST_SIZE, seats), np.float32)
    ceilings = np.full(seats, NOTHING, np.float32)
    utilities = scenario.utilities(scenario.space.grid())
    utilities = utilities[np.isfinite(utilities).all(axis=1)]
    best = utilities[scenario.in_zone(utilities)].max(axis=0, initial=-np.inf)
    for seat, (party, outlook) in enumerate(zip(scenario.parties, outlooks, strict=True)):
        gains[:parties, :, seat] = party.gain(party.utility(listed), outlook.span)
        ceilings[seat] = party.gain(best[seat], outlook.span)
    return Tables(
        open_floor(scenario.rules, parties, issues, seats),
        Shortlist(*map(np.stack, zip(*shortlists, strict=True))),
        gains,
        ceilings,
    )
