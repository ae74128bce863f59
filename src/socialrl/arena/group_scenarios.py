"""Group scenarios as arrays, padded to the most seats and issues among them."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import numpy as np

from socialrl.deal import Scenario
from socialrl.strategy.arrays import Array
from socialrl.strategy.groups.state import PublicState, initial_state
from socialrl.strategy.shortlist import NOTHING, SHORTLIST_SIZE, Shortlist, value_space


class GroupScenarios(NamedTuple):
    """Every array has a leading axis of scenarios."""

    public: PublicState
    shortlists: Shortlist  # [seat, ...]
    gains: Array
    """[proposer, place, seat]: what each outcome on each shortlist gains each seat."""
    ceilings: Array
    """[seat]: the most that it gains from an outcome that could carry; negative with none."""


def stack_scenarios(scenarios: Sequence[Scenario]) -> GroupScenarios:
    """Stack scenarios. Each needs a space small enough to list, and an outcome for each party."""
    seats = max(len(scenario.parties) for scenario in scenarios)
    issues = max(len(scenario.space.issues) for scenario in scenarios)
    each = [_as_arrays(scenario, seats, issues) for scenario in scenarios]
    stacked: GroupScenarios = jax.device_put(jax.tree.map(lambda *arrays: np.stack(arrays), *each))
    return stacked


def _as_arrays(scenario: Scenario, seats: int, issues: int) -> GroupScenarios:
    parties = len(scenario.parties)
    values = [value_space(scenario.space, party) for party in scenario.parties]
    shortlists = [valuation.shortlist(SHORTLIST_SIZE, issues) for valuation in values]
    shortlists += shortlists[:1] * (seats - parties)
    listed = np.stack([np.resize(v.points, (SHORTLIST_SIZE, v.points.shape[1])) for v in values])
    gains = np.zeros((seats, SHORTLIST_SIZE, seats), np.float32)
    ceilings = np.full(seats, NOTHING, np.float32)
    utilities = scenario.utilities(scenario.space.grid())
    utilities = utilities[np.isfinite(utilities).all(axis=1)]
    best = utilities[scenario.in_zone(utilities)].max(axis=0, initial=-np.inf)
    for seat, (party, valuation) in enumerate(zip(scenario.parties, values, strict=True)):
        gains[:parties, :, seat] = party.gain(party.utility(listed), valuation.span)
        ceilings[seat] = party.gain(best[seat], valuation.span)
    return GroupScenarios(
        initial_state(scenario.rules, parties, issues, seats),
        jax.tree.map(lambda *seats: np.stack(seats), *shortlists),
        gains,
        ceilings,
    )
