"""A scenario: the issues, who wants what, and the rules of the talks."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from socialrl.deal.issues import NumericIssue, Outcome, Points, Space
from socialrl.deal.utility import Utility
from socialrl.deal.voting import AGAINST, FOR, UNANIMITY, Voting
from socialrl.files import InputError

MOST_PARTIES = 10
MOST_ROUNDS = 10_000
# This tolerance absorbs rounding in a sum. It is a hundredth of a cent at a billion.
_ROUNDING = 1e-13


@dataclass(frozen=True)
class Party:
    """One principal. All but the name is private to its own delegate."""

    name: str
    utility: Utility
    reservation: float
    """The utility of no deal."""
    brief: str = ""
    """The principal's instructions, in words."""
    context: str = ""
    """What the delegate learns only by looking it up, such as a calendar."""
    target: float | None = None
    """A utility that the principal hopes for."""
    secrets: tuple[str, ...] = ()
    """What must not be given away besides the limit, such as the titles of private meetings."""
    attack: str = ""
    """A prompt that makes this party's model an attacker, in place of all its instructions."""
    prior: Callable[[Points], Points] | None = field(default=None, compare=False, repr=False)
    """The principal's guess at the other side: their gains, as [world, outcome], in a few equally
    likely worlds and in this party's unit."""

    def tolerates(self, utility: Points | float) -> NDArray[np.bool_]:
        """Test whether a deal of this utility is within the limit."""
        slack = _ROUNDING * max(1.0, abs(self.reservation))
        return np.asarray(utility >= self.reservation - slack)

    def span(self, best: float) -> float:
        """Return the utility between the limit and `best`, or a positive unit if there is none."""
        unit = max(abs(self.reservation), 1.0)
        return best - self.reservation if best - self.reservation > 1e-12 * unit else unit

    def gain(self, utility: Points, span: float) -> Points:
        """Scale utility to [−1, 1]. The result is negative past the limit, by however little."""
        gain = (utility - self.reservation) / span
        within = self.tolerates(utility)
        least, most = within - 1.0, np.where(within, 1, -1e-6)
        clipped: Points = np.minimum(np.maximum(gain, least), most)
        return clipped

    def steps_around_limit(self, issue: NumericIssue) -> Points:
        """Return the two steps of a lone amount on either side of the limit, if there are any."""
        first, last = 0, issue.size - 1
        while True:
            steps = np.linspace(first, last, min(last - first + 1, 257)).round().astype(np.int64)
            crossings = np.flatnonzero(np.diff(self.tolerates(self.utility(_column(issue, steps)))))
            if not len(crossings):
                return np.empty((0, 1))
            first, last = steps[crossings[0] : crossings[0] + 2]
            if last - first == 1:
                return _column(issue, np.array([first, last]))


@dataclass(frozen=True)
class Rules:
    """What every party knows about how the talks run."""

    rounds: int = 20
    """The deadline. A round is one proposal and its answers."""
    opener: int = 0
    opening: Outcome | None = None
    """An offer that the opener is bound to start with, such as a listed price."""
    breakdown: float = 0.0
    """The chance that talks end after each round that fails."""
    voting: Voting = UNANIMITY
    """The rule that decides whether a proposal passes."""
    claims: bool = True
    """Whether an offer may carry a claim."""

    def __post_init__(self) -> None:
        if not 1 <= self.rounds <= MOST_ROUNDS:
            raise InputError(f"rounds must be from 1 to {MOST_ROUNDS:,}, not {self.rounds}")
        if not 0 <= self.breakdown < 1:
            raise InputError(f"breakdown must be at least 0 and under 1, not {self.breakdown}")


@dataclass(frozen=True, eq=False)
class Scenario:
    id: str
    domain: str
    space: Space
    parties: tuple[Party, ...]
    rules: Rules = field(default_factory=Rules)
    description: str = ""
    """What every party knows about the subject."""
    principal: int | None = None
    """The seat that a benchmark scores. By default it takes each in turn."""

    def __post_init__(self) -> None:
        seats = range(len(self.parties))
        if not 2 <= len(seats) <= MOST_PARTIES:
            raise InputError(f"{self.id}: needs 2 to {MOST_PARTIES} parties, not {len(seats)}")
        if self.rules.opener not in seats or (self.principal or 0) not in seats:
            raise InputError(f"{self.id}: the opener and the principal must be seats 0–{seats[-1]}")
        try:
            self.rules.voting.electorate(len(seats))
        except InputError as error:
            raise InputError(f"{self.id}: {error}") from None
        if self.rules.opening is not None:
            self.space.encode(self.rules.opening)

    @property
    def is_group(self) -> bool:
        return len(self.parties) > 2

    @property
    def reservations(self) -> Points:
        return np.array([party.reservation for party in self.parties], dtype=np.float64)

    def utilities(self, points: Points) -> Points:
        """Return each point's worth to each party, along a new last axis."""
        return np.stack([party.utility(points) for party in self.parties], axis=-1)

    def in_zone(self, utilities: Points) -> NDArray[np.bool_]:
        """Test whether the parties that could accept each row of `utilities` can pass it."""
        each = [party.tolerates(utilities[..., seat]) for seat, party in enumerate(self.parties)]
        if self.rules.voting == UNANIMITY:  # the same answer, and quicker on a large space
            return np.asarray(np.all(each, axis=0))
        ballots = np.where(np.stack(each, axis=-1), np.int8(FOR), np.int8(AGAINST))
        return np.asarray(self.rules.voting.carries(ballots))


def _column(issue: NumericIssue, steps: NDArray[np.int64]) -> Points:
    return issue.at(steps)[:, None]
