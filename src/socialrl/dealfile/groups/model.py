"""A group's decision as one member knows it: its own side exactly, and the others by guesses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import AGAINST, FOR, Budget, Outcome, Party, Points, Space, Voting
from socialrl.dealfile.expressions import Unknown
from socialrl.dealfile.model import ME, Guess, Need, Style
from socialrl.dealfile.utilities import TheirGains


@dataclass(frozen=True)
class Motion:
    """A proposal that has been made, with the votes that are known. The proposer's is an aye."""

    seat: int
    terms: Outcome
    ayes: frozenset[int]
    noes: frozenset[int]


@dataclass(frozen=True)
class GroupDeal:
    title: str
    unit: str
    space: Space
    budget: Budget | None
    """Its shares are the last issues, and add up to exactly its total."""
    names: tuple[str, ...]
    """The parties by seat, in the order in which they propose. I am first."""
    voting: Voting
    me: Party
    sides: tuple[TheirGains, ...]
    """Each seat's gains. Mine still hold their guesses, whereas `me` uses their means."""
    styles: tuple[Style, ...]
    turnouts: tuple[float, ...]
    """Each seat's chance of taking part in a vote."""
    rounds: tuple[int, int]
    opener: int
    breakdown: float = 0.0
    talks: tuple[Motion, ...] = ()
    need: Need = "normal"
    """How much I care for a safe result, beyond its average gain."""

    @property
    def weights(self) -> tuple[float, ...]:
        return self.voting.weights or (1.0,) * len(self.names)

    @property
    def guesses(self) -> tuple[Guess, ...]:
        return tuple(unknown.guess for unknown in self._unknowns)

    @property
    def guess_seats(self) -> NDArray[np.bool_]:
        """Return a [guess, seat] mask of which other parties each guess affects."""
        seats = np.zeros((len(self._unknowns), len(self.names)), dtype=np.bool_)
        for seat in range(1, len(self.names)):
            seats[self.guesses_about(seat), seat] = True
        return seats

    def guesses_about(self, seat: int) -> list[int]:
        return [self._unknowns[unknown] for unknown in self.sides[seat].unknowns]

    @property
    def standing(self) -> Motion | None:
        """Return the last proposal, unless the votes against it have already defeated it."""
        if not self.talks:
            return None
        last, seats = self.talks[-1], range(len(self.names))
        at_best = [AGAINST if seat in last.noes else FOR for seat in seats]
        return last if self.voting.carries(at_best) else None

    def proposer(self, round: int) -> int:
        """Return the proposer of a future round, counting rounds from 0."""
        following = self.talks[-1].seat + 1 if self.talks else self.opener
        return (following + round - len(self.talks)) % len(self.names)

    def my_gains(self, points: Points) -> Points:
        utility = self.me.utility(points)
        gains = utility - self.me.reservation
        return np.where(self.me.tolerates(utility), np.maximum(gains, 0), gains)

    def gains(self, quantiles: Points, points: Points) -> NDArray[np.float32]:
        """Map [world, guess] and [outcome, issue] to [seat, world, outcome] gains over no deal."""
        gains = np.empty((len(self.names), len(quantiles), len(points)), dtype=np.float32)
        gains[ME] = self.my_gains(points)
        for seat in range(1, len(self.names)):
            gains[seat] = self.sides[seat](quantiles[:, self.guesses_about(seat)], points)
        return gains

    @cached_property
    def _unknowns(self) -> dict[Unknown, int]:
        distinct = dict.fromkeys(each for side in self.sides[1:] for each in side.unknowns)
        return {unknown: column for column, unknown in enumerate(distinct)}
