"""A group's voting rule as a table, so that millions of votes can be counted by looking them up.

A coalition is a whole number with one bit for each seat.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import ABSTAIN, AGAINST, FOR, Voting

Coalitions = NDArray[np.int16]


class Tally:
    def __init__(self, voting: Voting, seats: int) -> None:
        self.seats, self.bits = seats, (1 << np.arange(seats)).astype(np.int16)
        ballots = np.array([AGAINST, ABSTAIN, FOR])[np.indices([3] * seats).reshape(seats, -1)]
        present, ayes = self.coalition(ballots != ABSTAIN), self.coalition(ballots == FOR)
        self._carries = np.zeros((2**seats, 2**seats), dtype=np.bool_)
        self._carries[present, ayes] = voting.carries(ballots.T)
        self.wins = self._carries[-1]
        """[coalition]: whether it passes a proposal that everyone else votes against."""

    def passes(self, ayes: Coalitions, present: Coalitions) -> NDArray[np.bool_]:
        return np.asarray(self._carries[present, ayes & present])

    def coalition(self, members: NDArray[np.bool_]) -> Coalitions:
        """Pack a [seat, ...] mask into coalitions."""
        coalitions = np.zeros(members.shape[1:], dtype=np.int16)
        for bit, member in zip(self.bits, members, strict=True):
            coalitions |= bit * member
        return coalitions

    def of(self, seats: Iterable[int]) -> int:
        return sum(1 << seat for seat in seats)

    def seats_in(self, coalition: int) -> list[int]:
        return [seat for seat in range(self.seats) if coalition >> seat & 1]
