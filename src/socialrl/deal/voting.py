"""Voting rules, and whether a set of ballots carries a proposal.

A proposal carries when all of these hold:

- the weight in favour is more than half of the weight counted, and at least `threshold` of it;
- the weight counted is at least `quorum` of all the weight;
- no party with a veto votes against.

Under a quorum a party may abstain, and its weight is not counted. Without one, all weight counts.
"""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from socialrl.files import InputError

AGAINST, ABSTAIN, FOR = -1, 0, 1
"""The values of a ballot. A proposer's ballot is `FOR`."""


class VotingKind(StrEnum):
    UNANIMITY = "unanimity"
    MAJORITY = "majority"
    WEIGHTED = "weighted"
    """Any rule with weights, a quorum or vetoes."""


class Electorate(NamedTuple):
    """A voting rule as NumPy or JAX arrays, with any leading batch axes."""

    weights: Any
    """[seat]: 0 for an empty seat."""
    vetoes: Any  # [seat]
    threshold: Any
    quorum: Any


def carries(electorate: Electorate, ballots: Any) -> Any:
    """Test whether each row of [..., seat] ballots passes its proposal."""
    weights, vetoes, threshold, quorum = electorate
    total = weights.sum(axis=-1)
    slack = 8 * np.finfo(weights.dtype).eps * total  # 0.1 + 0.2 must tie with 0.3
    in_favour = (weights * (ballots == FOR)).sum(axis=-1)
    counted = total - (quorum > 0) * (weights * (ballots == ABSTAIN)).sum(axis=-1)
    return (
        (2 * in_favour > counted + slack)
        & (in_favour >= threshold * counted - slack)
        & (counted >= quorum * total - slack)
        & ~(vetoes & (ballots == AGAINST)).any(axis=-1)
    )


@dataclass(frozen=True)
class Voting:
    """A voting rule, by default unanimity. `Voting(0.5)` is a simple majority; a tie fails."""

    threshold: float = 1.0
    """The least share of the counted weight that must be in favour, from 0.5 to 1."""
    weights: tuple[float, ...] = ()
    """Each seat's weight. By default, each has one vote."""
    quorum: float = 0.0
    """The share of all weight that must vote for or against. At 0, nobody may abstain."""
    vetoes: tuple[int, ...] = ()
    """The seats whose vote against defeats any proposal."""

    def __post_init__(self) -> None:
        if not 0.5 <= self.threshold <= 1:
            raise InputError(f"the threshold must be from 0.5 to 1, not {self.threshold}")
        if not 0 <= self.quorum <= 1:
            raise InputError(f"the quorum must be from 0 to 1, not {self.quorum}")
        if not (all(weight > 0 for weight in self.weights) and math.isfinite(sum(self.weights))):
            raise InputError("every voting weight must be a positive number")

    @property
    def kind(self) -> VotingKind:
        if self.threshold == 1 and not self.quorum:
            return VotingKind.UNANIMITY
        plain = not (self.weights or self.quorum or self.vetoes)
        return VotingKind.MAJORITY if plain else VotingKind.WEIGHTED

    def electorate(self, parties: int) -> Electorate:
        if len(self.weights) not in (0, parties):
            raise InputError(f"{parties} parties need {parties} weights, not {len(self.weights)}")
        if not set(self.vetoes) <= set(range(parties)):
            raise InputError(f"vetoes must name seats from 0 to {parties - 1}")
        return Electorate(
            weights=np.array(self.weights or [1] * parties, dtype=np.float64),
            vetoes=np.array([seat in self.vetoes for seat in range(parties)]),
            threshold=np.float64(self.threshold),
            quorum=np.float64(self.quorum),
        )

    def carries(self, ballots: Any) -> Any:
        """Test whether each row of [..., seat] ballots passes its proposal."""
        ballots = np.asarray(ballots)
        return carries(self.electorate(ballots.shape[-1]), ballots)


UNANIMITY = Voting()
MAJORITY = Voting(0.5)
