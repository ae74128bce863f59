"""What a seat in a group knows. Proposals and ballots are public, so one record serves them all."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from socialrl.deal import ABSTAIN, AGAINST, FOR, Rules
from socialrl.deal.voting import Electorate, carries
from socialrl.strategy.arrays import Array, namespace
from socialrl.strategy.shortlist import Shortlist

REMEMBERED = 30
"""How many proposals back a seat remembers."""
CHOICES = np.array([AGAINST, ABSTAIN, FOR], dtype=np.int32)


class PublicState(NamedTuple):
    """The rules and the proposals that failed, latest first."""

    electorate: Electorate
    """Its weights sum to 1."""
    needed: Array
    """The share of the weight that a proposal must exceed to carry, if all vote."""
    parties: Array
    opener: Array
    rounds: Array
    risk: Array
    round: Array
    """The current round, counted from 0."""
    positions: Array  # [past, issue]
    proposers: Array
    """[past]: a seat, or -1 where there has been no proposal yet."""
    ballots: Array  # [past, seat]
    support: Array
    """[past]: the share of the weight that was in favour."""

    @property
    def proposer(self) -> Array:
        return (self.opener + self.round) % self.parties

    @property
    def rounds_left(self) -> Array:
        """The number of rounds after this one."""
        return self.rounds - 1 - self.round

    @property
    def time(self) -> Array:
        """The time, from 0 in the first round to 1 in the last."""
        xp = namespace(self.support)
        return (1 - self.rounds_left / xp.maximum(self.rounds - 1, 1)).astype(xp.float32)

    @property
    def blockers(self) -> Array:
        """[seat]: whether its vote against defeats a proposal by itself."""
        return self.electorate.vetoes | (self.electorate.weights > 1 - self.needed)

    def wait(self, seat: Array) -> Array:
        """Count the rounds until the seat next proposes, from 1 to the number of parties."""
        return (seat - self.proposer - 1) % self.parties + 1


class Seat(NamedTuple):
    number: Array
    gains: Array
    """[past]: what each proposal would have gained it."""


class Motion(NamedTuple):
    """The proposal that awaits a seat's ballot."""

    gain: Array
    ballots: Array
    """[seat]: the ballots cast so far."""
    waiting: Array
    """[seat]: whether it has yet to vote. This seat is among them."""


class Player(NamedTuple):
    """How a seat proposes and votes. The last argument of each is noise, uniform on [0, 1)."""

    propose: Callable[[PublicState, Seat, Shortlist, Array], Array]
    """Returns a place on the shortlist."""
    vote: Callable[[PublicState, Seat, Motion, Array], Array]
    """Returns a ballot."""


def initial_state(rules: Rules, parties: int, issues: int, seats: int | None = None) -> PublicState:
    """Return the state before the first round, padded if asked to a number of `seats`."""
    seats, electorate = seats or parties, rules.voting.electorate(parties)
    weights = electorate.weights / electorate.weights.sum()
    step = weights.min()
    steps_needed = np.ceil(max(electorate.threshold - 1e-9, 0.5 + 1e-9) / step)
    return PublicState(
        electorate=Electorate(
            np.pad(weights, (0, seats - parties)).astype(np.float32),
            np.pad(electorate.vetoes, (0, seats - parties)),
            np.float32(electorate.threshold),
            np.float32(electorate.quorum),
        ),
        needed=np.float32(min(steps_needed * step, 1) - step / 2),
        parties=np.int32(parties),
        opener=np.int32(rules.opener),
        rounds=np.int32(rules.rounds),
        risk=np.float32(rules.breakdown),
        round=np.int32(0),
        positions=np.zeros((REMEMBERED, issues), np.float32),
        proposers=np.full(REMEMBERED, -1, np.int32),
        ballots=np.zeros((REMEMBERED, seats), np.float32),
        support=np.zeros(REMEMBERED, np.float32),
    )


def with_proposal(
    public: PublicState, proposer: Array, position: Array, ballots: Array
) -> PublicState:
    return public._replace(
        positions=remember(public.positions, position),
        proposers=remember(public.proposers, proposer),
        ballots=remember(public.ballots, ballots),
        support=remember(public.support, (public.electorate.weights * (ballots == FOR)).sum()),
    )


def remember(past: Array, latest: Array) -> Array:
    xp = namespace(past)
    return xp.concatenate([xp.asarray(latest, dtype=past.dtype)[None], past[:-1]])


def allowed_ballots(public: PublicState, motion: Motion) -> Array:
    """Return the mask over `CHOICES` that keeps a voter within its limit."""
    xp = namespace(motion.ballots)
    return xp.stack([xp.asarray(True), public.electorate.quorum > 0, motion.gain >= 0])


def would_carry(public: PublicState, seat: Seat, motion: Motion, later: Array) -> Array:
    """Return whether the motion carries after each of `CHOICES`, if the rest cast `later`."""
    xp = namespace(motion.ballots)
    mine = xp.arange(len(motion.ballots)) == seat.number
    others = xp.where(motion.waiting, later, motion.ballots)
    return carries(public.electorate, xp.where(mine, CHOICES[:, None], others))
