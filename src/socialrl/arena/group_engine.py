"""The bargaining game for groups, on arrays. It plays one episode, and `jax.vmap` plays many.

A round is one proposal and then one ballot from each other seat, in the order of
`games.Bargaining`. Nobody walks away, and nobody makes claims.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from socialrl.arena.group_scenarios import GroupScenarios
from socialrl.deal import FOR
from socialrl.deal.voting import carries
from socialrl.strategy.arrays import Array
from socialrl.strategy.groups.state import (
    REMEMBERED,
    Motion,
    PublicState,
    Seat,
    remember,
    with_proposal,
)
from socialrl.strategy.shortlist import Shortlist

Propose = Callable[[PublicState, Seat, Shortlist], tuple[Array, Any]]
Vote = Callable[[PublicState, Seat, Motion], tuple[Array, Any]]
"""Each returns its move, and any extra data that the caller wants to keep."""


class State(NamedTuple):
    scenario: Array
    public: PublicState
    gains: Array  # [past, seat]
    last_round: Array
    """The deadline, or the earlier round after which talks break down."""


class Round(NamedTuple):
    place: Array
    ballots: Array  # [seat]
    gains: Array  # [seat]
    deal: Array
    ended: Array
    optimality: Array
    """[seat]: Outcome Optimality, which is 0 without a deal."""


def begin(scenarios: GroupScenarios, scenario: Array, last_round: Array) -> State:
    public = jax.tree.map(lambda x: x[scenario], scenarios.public)
    return State(scenario, public, jnp.zeros((REMEMBERED, scenarios.ceilings.shape[1])), last_round)


def play_round(
    scenarios: GroupScenarios, state: State, propose: Propose, vote: Vote
) -> tuple[State, Round, Any, Any]:
    """Play a round. The last two results are the proposer's and the voters' extra data."""
    public, proposer, parties = state.public, state.public.proposer, state.public.parties
    seats = jnp.arange(state.gains.shape[1])
    shortlist = jax.tree.map(lambda x: x[state.scenario, proposer], scenarios.shortlists)
    place, proposal = propose(public, Seat(proposer, state.gains[:, proposer]), shortlist)
    gains = scenarios.gains[state.scenario, proposer, place]
    # The next proposer answers last. The proposer itself and the empty seats get no turn.
    turns = jnp.where(seats == proposer, -1, (seats - proposer - 1) % parties - 1)
    turns = jnp.where(seats == (proposer + 1) % parties, parties - 2, turns)
    turns = jnp.where(seats < parties, turns, -1)

    def answer(ballots: Array, turn: Array) -> tuple[Array, Any]:
        seat = jnp.sum(seats * (turns == turn))
        motion = Motion(gains[seat], ballots, waiting=turns >= turn)
        ballot, kept = vote(public, Seat(seat, state.gains[:, seat]), motion)
        return jnp.where(turns == turn, ballot, ballots), kept

    ballots, answers = jax.lax.scan(answer, FOR * (seats == proposer).astype(jnp.int32), seats[:-1])
    deal, ceilings = carries(public.electorate, ballots), scenarios.ceilings[state.scenario]
    share = jnp.where(ceilings > 0, jnp.minimum(gains / jnp.maximum(ceilings, 1e-9), 1), 1)
    optimality = jnp.where(deal & (gains >= 0) & (ceilings >= 0), share, 0)
    public = with_proposal(public, proposer, shortlist.positions[:, place], ballots)
    public = public._replace(round=public.round + 1)
    return (
        state._replace(public=public, gains=remember(state.gains, gains)),
        Round(place, ballots, gains, deal, deal | (public.round >= state.last_round), optimality),
        proposal,
        jax.tree.map(lambda x: x[jnp.maximum(turns, 0)], answers),
    )
